"""A lesson's sliders in real JupyterLab, before and after their kernel goes."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.board.lab import PANEL, open_lab

CELL = """
import matplotlib.pyplot as plt
from gamelib import lesson

def draw(size=2):
    plt.figure(figsize=(3, 1)).subplots().set_title(f"One in {size} is {1 / size}")

lesson.sliders(draw, size=[0, 1, 2, 4])
"""


@pytest.mark.browser
def test_sliders_redraw_and_leave_their_last_picture(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    with open_lab(tmp_path) as lab:
        page, patience = lab.page, 90_000

        def open_lesson():
            lab.command("docmanager:open", path="lesson.ipynb")
            lab.wait_for_kernel()

        open_lesson()
        lab.command("notebook:run-all-cells")
        slider = page.locator(".gl-sliders input")
        slider.press("Home")
        page.locator(".gl-sliders").get_by_text("ZeroDivisionError").wait_for()
        slider.press("End")
        last = page.locator("img[alt='One in 4 is 0.25']")
        expect(last).to_have_count(2, timeout=patience)  # the live one, and the hidden one to keep
        expect(last.locator("visible=true")).to_have_count(1)

        page.evaluate(f"{PANEL}.context.save()")
        page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        page.evaluate(f"{PANEL}.dispose()")
        open_lesson()
        page.get_by_text("Run the cell again to use its sliders").wait_for()
        expect(last).to_be_visible()
        expect(page.get_by_text("model not found")).to_be_hidden()
