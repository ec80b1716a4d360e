import pytest

from tests.site.get_pyodide import PYODIDE


@pytest.fixture(scope="session")
def pyodide():
    if not PYODIDE.is_dir():
        pytest.skip("needs the extra `site`, Node.js, and `python -m tests.site.get_pyodide`")
    return PYODIDE
