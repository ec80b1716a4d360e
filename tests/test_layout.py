"""The package's imports run one way, and its map is complete."""

import ast
import graphlib
import re
from collections import Counter
from pathlib import Path

import gamelib

PACKAGE = Path(gamelib.__file__).parent
MAP = (Path(__file__).parents[1] / "docs" / "code.md").read_text(encoding="utf-8")
FOLDERS = re.findall(r"^\| `(\w+)/` \|", MAP, re.MULTILINE)
TREES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): (
        ast.parse(path.read_text(encoding="utf-8"))
    )
    for folder in FOLDERS
    for path in (PACKAGE / folder).rglob("*.py")
}
#: A state can save, show and compile itself. These imports are inside the methods that do so.
UPWARD = {
    "gamelib._model.state": {"gamelib._records", "gamelib._pictures"},
    "gamelib._model.game": {"gamelib._compiler.stepping"},
}


def folder_of(module):
    return module.split(".")[1]


def imports_in(tree):
    """Those inside functions count, but not those that only the type checker reads."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("gamelib."):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in TREES else node.module
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            yield from imports_in(node)


IMPORTS = {name: set(imports_in(tree)) - UPWARD.get(name, set()) for name, tree in TREES.items()}


def test_the_map_has_every_folder():
    folders = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert sorted(FOLDERS) == sorted(folders)


def test_each_folder_imports_only_from_those_above_it_on_the_map():
    wrong = [
        (module, other)
        for module, others in IMPORTS.items()
        for other in others
        if FOLDERS.index(folder_of(other)) > FOLDERS.index(folder_of(module))
    ]
    assert wrong == []


def test_no_modules_import_each_other():
    graph = {module: others - {module} for module, others in IMPORTS.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(TREES)


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []
