"""What `import gamelib` offers, and what it costs."""

import re
import subprocess
import sys
from pathlib import Path

import gamelib


def test_type_checkers_see_each_public_name_in_the_module_that_it_comes_from():
    source = Path(gamelib.__file__).read_text("utf-8")
    imports = re.findall(r"from (gamelib\S+) import (\w+) as \2\n", source)
    assert sorted(name for _, name in imports) == sorted(gamelib.__all__)
    for module, name in imports:
        assert getattr(gamelib, name) is getattr(sys.modules[module], name)


def test_importing_the_package_imports_no_large_library():
    script = "import sys, gamelib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"ipywidgets", "llvmlite", "matplotlib", "numpy", "pandas"}.isdisjoint(loaded)
