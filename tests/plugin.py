"""Settings for the whole suite. A plugin, since a conftest.py here would not reach the doctests."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
NO_BROWSER = (
    "the browser tests need Chromium or Chrome: install one (on Debian, `apt install chromium`), "
    "or set GAMELIB_BROWSER to its path"
)

os.environ["MPLBACKEND"] = "Agg"  # no test opens a window
settings.register_profile(
    "gamelib",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("gamelib")


def find_browser():
    """The path of a Chromium-based browser, or None."""
    chosen = os.environ.get("GAMELIB_BROWSER")
    return next(filter(None, map(shutil.which, [chosen] if chosen else BROWSERS)), None)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("browser") and not find_browser():
        if os.environ.get("CI"):
            pytest.fail(NO_BROWSER, pytrace=False)
        pytest.skip(NO_BROWSER)


@pytest.fixture(autouse=True)
def doctests_run_in_an_empty_folder(request):
    """Examples save records and pictures, which must not land in the checkout."""
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path")
        request.getfixturevalue("monkeypatch").chdir(folder)
