"""The board in real JupyterLab, in Chromium. The tests share one server, page and kernel."""

import contextlib
import json
import os
import re
import subprocess
import sys

import nbclient
import nbconvert
import nbformat
import pytest
from playwright.sync_api import expect

from gamelib import load
from tests.board.lab import PANEL, SCREEN, open_lab

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)

FRIENDS = '["human", "human"]'
NO_PAUSES = "import gamelib._board.jobs; gamelib._board.jobs.PACE = 0"
HOLD = """
import os, threading, time
held = threading.Event()
def hold():
    with board._controller.jobs.lock:
        held.set()
        while not os.path.exists("release"):
            time.sleep(0.02)
threading.Thread(target=hold).start()
held.wait()
"""


@pytest.fixture(scope="module")
def shared_lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def lab(shared_lab):
    """Whatever a test does, the page reports no error and asks nothing of any other host."""
    shared_lab.errors.clear()
    yield shared_lab
    assert shared_lab.errors == []
    assert shared_lab.page.locator(".gl-failure").count() == 0
    local = ("http://127.0.0.1:", "blob:", "data:")
    assert [url for url in shared_lab.requests if not url.startswith(local)] == []


def show(lab, game, players=FRIENDS):
    return lab.run(f"{NO_PAUSES}\nboard = play({game}, {players}); board")


def history(lab, name="board"):
    return lab.ask(f"{name}.state.history")


def cell(board, name):
    return board.locator(f"[data-cell={name}][data-own]")


def button(board, name):
    return board.get_by_role("button", name=name, exact=True)


def reaches(board, ply):
    board.locator(f".gl-page[data-ply='{ply}']").wait_for()


def play_out(board, make_move):
    """Move whenever the board waits, until the game is over."""
    while True:
        board.locator(".gl-page:is([data-waiting], [data-over])").wait_for()
        serial, over = board.locator(".gl-page").evaluate(
            "page => [page.dataset.serial, 'over' in page.dataset]"
        )
        if over:
            return
        make_move()
        board.locator(f".gl-page:not([data-serial='{serial}'])").wait_for()


@pytest.mark.parametrize(
    ("game", "ending"),
    [
        ("Triplets()", "The board is full."),
        ("Terzetto()", ("placed every marble.", "for 2 turns in a row.")),
        ("Tricole(passing=False)", "Every hex is full."),
    ],
)
def test_a_whole_game_by_mouse(lab, game, ending):
    board = show(lab, game, '["human", "random"]')
    play_out(board, board.locator("[data-legal], [data-primary]").first.click)
    assert lab.ask("board.state.over")
    assert board.locator(".gl-guidance").inner_text().endswith(ending)
    assert board.locator(".gl-score").all_inner_texts() == lab.ask(
        "[*map(str, board.state.scores)]"
    )


def test_a_whole_game_by_keyboard(lab):
    board = show(lab, "Terzetto()")
    keys = lab.page.keyboard
    lab.command("notebook:enter-edit-mode")
    keys.press("Escape")
    for _ in range(30):  # from the cell's code to the board
        if not board.locator("[data-cell]:focus").count():
            keys.press("Tab")
    expect(board.locator("[data-cell]:focus")).to_have_count(1)

    def make_move():
        if not board.locator("[data-primary]").count():
            goal = board.locator("[data-legal]").last.get_attribute("data-cell")
            here = lab.page.evaluate("document.activeElement.dataset.cell")
            for axis, (back, forth) in enumerate([("Left", "Right"), ("Down", "Up")]):
                steps = ord(goal[axis]) - ord(here[axis])
                for _ in range(abs(steps)):
                    keys.press("Arrow" + (forth if steps > 0 else back))
            expect(board.locator(".gl-aimed")).to_be_visible()
        keys.press("Enter")

    play_out(board, make_move)
    assert lab.ask("board.state.over")


def test_letters_reach_the_board_and_not_the_notebook(lab):
    board = show(lab, "Tricole()")
    cell(board, "a1").focus()
    keys = lab.page.keyboard
    for key in "b", "r", "ArrowRight", "ArrowRight", "ArrowLeft", "Enter":  # b would add a cell
        keys.press(key)
    reaches(board, 1)
    keys.press("x")  # and x would cut this one
    reaches(board, 2)
    assert history(lab) == ["R@b2", "pass"]
    keys.press("u")
    reaches(board, 1)
    board.locator(".gl-status").click()
    for key in "r", "Control+Enter", "m", "i":  # r would make it raw text
        keys.press(key)
    reaches(board, 2)
    button(board, "Save, open").click()
    board.locator("textarea").click()
    for key in "Control+End", "Shift+Enter", "#", "Alt+Enter", "Escape":
        keys.press(key)
    expect(board.locator("[data-cell]:focus")).to_have_count(1)
    button(board, "Save, open").click()
    expect(board.locator("textarea")).to_have_value(re.compile(r"pass\n#"))
    assert history(lab) == ["R@b2", "pass"]
    assert lab.page.evaluate(f"[...{PANEL}.model.cells].map(cell => cell.type)") == ["code"]


def test_hovering_previews_a_move_and_its_points(lab):
    board = show(lab, 'Tricole().start().play("B@c1", "B@c2")')
    expect(board.locator("[data-preview]")).to_be_empty()
    cell(board, "c3").hover()
    expect(board.locator(".gl-aimed")).to_contain_text("+1")
    cell(board, "c2").click()
    expect(board.locator(".gl-refusal")).to_have_text("c2 already has a blue marker.")
    cell(board, "c3").click()
    expect(board.locator(".gl-card").first).to_contain_text("1 of 126")


def test_a_move_shows_before_a_busy_kernel_answers(lab):
    board = show(lab, "Triplets()")
    with board_held(lab):
        cell(board, "a5").click()  # illegal
        expect(board.locator(".gl-placed")).to_have_count(0)
        cell(board, "a1").click()
        cell(board, "b1").click()
        expect(board.locator(".gl-placed")).to_have_attribute("data-preview", "B@a1")
        expect(board.locator(".gl-page")).to_have_attribute("data-ply", "0")
    reaches(board, 1)
    expect(board.locator(".gl-placed")).to_have_count(0)
    assert history(lab) == ["B@a1"]


@contextlib.contextmanager
def board_held(lab):
    """A thread in the kernel keeps the board's lock until a file appears."""
    lab.ask(f"exec({HOLD!r})")
    try:
        yield
    finally:
        (lab.folder / "release").touch()


def test_a_whole_game_by_touch(lab):
    board = show(lab, 'Terzetto(variant="solo")', '["human"]')

    def make_move():
        target = board.locator("[data-legal], [data-primary]").first
        lab.page.wait_for_timeout(400)  # any sooner on the same spot would be a double tap
        if target.get_attribute("data-cell"):
            before = history(lab)
            lab.tap(target)
            expect(board.locator(".gl-aimed")).to_be_visible()
            assert history(lab) == before
        lab.tap(target)

    play_out(board, make_move)
    expect(board.locator(".gl-totals")).to_contain_text("Record")


def test_double_and_rapid_clicks_play_once(lab):
    board = show(lab, 'Triplets(placement="gravity")')
    cell(board, "a8").dblclick(delay=150)  # slow enough for a repaint between the two
    reaches(board, 1)
    cell(board, "b8").evaluate(
        "cell => [1, 2, 3].map(() => cell.dispatchEvent(new MouseEvent('click', {bubbles: true})))"
    )
    button(board, "Rules").click()
    expect(board.get_by_role("dialog")).to_be_visible()  # so every click has been answered
    assert history(lab) == ["B@a1", "R@b1"]


def test_undo_while_a_bot_thinks(lab):
    board = lab.run(
        "import threading\n"
        "asked, gate = threading.Event(), threading.Event()\n"
        "def slow(state, rng): asked.set(); gate.wait(60); return 'Y@a1'\n"
        "board = play(Tricole(), ['human', slow]); board"
    )
    cell(board, "c3").click()
    expect(board.locator(".gl-headline")).to_have_text("slow is thinking")
    assert lab.ask("asked.wait(60)")
    button(board, "Undo").click()
    reaches(board, 0)
    lab.ask("[gate.set(), *(t.join() for t in threading.enumerate() if 'board' in t.name)]")
    assert history(lab) == []
    expect(board.locator(".gl-move")).to_have_text(["B@c3"])


def test_two_boards_leave_each_other_alone(lab):
    code = f"one, two = play(Tricole(), {FRIENDS}), play(Tricole(), {FRIENDS}); display(one, two)"
    one, two = lab.run(code, boards=2)
    button(two, "Red").click()
    cell(one, "a1").click()
    cell(two, "e1").click()
    reaches(one, 1)
    reaches(two, 1)
    assert (history(lab, "one"), history(lab, "two")) == (["B@a1"], ["R@e1"])


def test_set_up_save_and_open(lab, tmp_path):
    board = show(lab, "Triplets()")
    name = "<img src=x onerror=f()>"
    button(board, "New game").click()
    button(board, "Use gravity").click()
    expect(board.get_by_label("Placement")).to_have_value("gravity")
    board.get_by_label("Name of player 1").fill(name)
    expect(button(board, name)).to_be_visible()
    board.get_by_label("Name of player 2").press_sequentially("Bo ")
    expect(button(board, "Bo")).to_be_visible()
    button(board, "Picked in turn").click(delay=300)
    button(board, "red").dblclick(delay=150)
    expect(board.locator(".gl-hand")).to_have_text([f"{name}R", "Bo"])
    button(board, "Dealt").click()
    button(board, "Start").click()
    expect(board.locator(".gl-headline")).to_have_text(f"{name}, your turn")
    cell(board, "c8").click()
    button(board, "Save, open").click()
    with lab.page.expect_download() as download:
        button(board, "Download").click()
    assert load(download.value.path()).history == ("B@c1",)

    typed = tmp_path / "typed.txt"
    typed.write_text("game: tricole\nnames: Zoë, Bo\n1. b@c1", encoding="utf-16")
    board.locator("[type=file]").set_input_files(typed)
    expect(board.locator(".gl-headline")).to_have_text("Bo, your turn")
    expect(board.locator(".gl-event")).to_have_text("Zoë added blue to c1.")


def test_a_bot_prints_as_it_thinks_and_leaves_typed_text_alone(lab):
    board = lab.run(
        "import threading\n"
        "gate = threading.Event()\n"
        "def slow(state, rng): print('let me see'); gate.wait(90); return 'Y@a1'\n"
        "board = play(Tricole(), [slow, 'human']); board"
    )
    expect(board.locator(".gl-printed")).to_contain_text("let me see")
    button(board, "Save, open").click()
    board.locator("textarea").fill("game: Triplets")
    lab.ask("gate.set()")
    reaches(board, 1)
    with lab.page.expect_download() as download:
        button(board, "Download the text").click()
    assert download.value.path().read_text() == "game: Triplets"


def kept_moves(lab):
    games = lab.page.evaluate(
        "Object.entries(localStorage).filter(([key]) => /^gamelib/.test(key))"
    )
    return sorted(json.loads(value)["moves"].strip() for _, value in games)


def play_cells(board, names):
    for name in names:
        ply = int(board.locator(".gl-page").get_attribute("data-ply"))
        cell(board, name).click()
        reaches(board, ply + 1)


def reopen(lab):
    page, path = lab.page, lab.page.evaluate(f"{PANEL}.context.path")
    page.reload()
    page.wait_for_function("window.jupyterapp")
    page.evaluate("jupyterapp.restored.then(() => null)")
    lab.command("docmanager:open", path=path)


def reload(lab):
    """Reload the page, and wait for its live board.

    ipywidgets looks for a widget every 0.1 s for 2 s, and does not look again after its last sleep.
    If the widgets arrive during that sleep, it says "model not found" although the model is there.
    Drawing the outputs again then finds it.
    """
    reopen(lab)
    lab.page.locator(".gl-page, :text('model not found')").first.wait_for(state="attached")
    if not lab.page.locator(".gl-page").count():
        cells = f"[...{PANEL}.model.cells]"
        lab.page.evaluate(f"{cells}.forEach(({{outputs}}) => outputs?.fromJSON(outputs.toJSON()))")
        lab.errors[:] = [error for error in lab.errors if "widget model not found" not in error]


def test_an_old_board_that_returns_after_a_reload_loses_no_game(lab):
    code = f"board = play(Tricole(), {FRIENDS}); board"
    play_cells(lab.run(code), ["a1", "a2"])
    lab.page.evaluate(f"{PANEL}.context.save()")
    board = lab.run(code, afresh=False)
    button(board, "Bring back").click()
    reaches(board, 2)
    play_cells(board, ["b1", "b2"])
    reload(lab)
    reaches(board, 2)
    expect(board.locator(".gl-sign")).to_contain_text("4 moves")
    play_cells(board, ["e1"])
    assert kept_moves(lab) == ["B@a1 B@a2 B@b1 B@b2", "B@a1 B@a2 B@e1"]
    button(board, "Save, open").click()
    board.locator(".gl-history").get_by_text("4 moves").click()
    reaches(board, 4)
    lab.wait_for_kernel()


def test_the_game_that_version_1_kept_is_offered(lab):
    kept = json.dumps({"record": "game: Tricole\n1. B@c3", "ply": 1})
    lab.page.evaluate(
        "kept => { localStorage.clear(); localStorage['gamelib 1|a|b|c'] = kept }", kept
    )
    board = lab.run("play(Tricole(), ['human'] * 2)", afresh=False)
    button(board, "Bring back").click()
    reaches(board, 1)
    assert kept_moves(lab) == ["B@c3"]


def test_the_warning_about_passing_waits_until_the_player_reaches_for_pass(lab):
    board = show(lab, 'Tricole().start().play("B@c1", "B@c2", "B@c3")')
    warning = board.locator(".gl-warning")
    expect(warning).to_be_hidden()
    button(board, "Pass").hover()
    expect(warning).to_be_visible()
    board.locator(".gl-status").click()
    expect(warning).to_be_hidden()
    lab.page.keyboard.press("x")
    expect(warning).to_be_visible()
    assert len(history(lab)) == 3
    lab.page.keyboard.press("x")
    reaches(board, 4)


def test_a_pattern_that_no_longer_fits_does_not_ask_for_a_second_tap(lab):
    board = show(lab, 'Terzetto(variant="solo").start().play("shake:a1,a2,a3")', '["human"]')
    lab.tap(cell(board, "a3"))
    expect(board).to_have_class(re.compile("gl-confirming"))
    lab.tap(button(board, "Turn"))
    expect(board).not_to_have_class(re.compile("gl-confirming"))


@pytest.mark.parametrize("size", [(1366, 768), (1280, 720)])
def test_every_game_and_form_fits_the_screen(lab, size):
    lab.page.set_viewport_size(dict(zip(["width", "height"], size, strict=True)))
    try:
        board = show(lab, "Terzetto()")
        for labels in ["Solo", "Start", "Shake"], ["Triplets", "Four players", "Picked in turn"]:
            for label in "New game", *labels:
                expect(button(board, label)).to_be_in_viewport(ratio=0.99)
                button(board, label).click()
        expect(button(board, "Deal the rest and start")).to_be_in_viewport(ratio=0.99)
        solo = "play(Terzetto(variant='solo'))"
        board = lab.run(f"import ipywidgets as w\nw.Box([{solo}], layout={{'width': '600px'}})")
        assert board.bounding_box()["height"] <= 500
    finally:
        lab.page.set_viewport_size(SCREEN)


def test_running_a_cell_again_stops_its_stuck_bot(lab):
    lab.run(
        "import threading, time\n"
        "asked, ended = threading.Event(), threading.Event()\n"
        "def stuck(state, rng):\n"
        "    try:\n"
        "        while True: asked.set(); time.sleep(0.01)\n"
        "    finally: ended.set()\n"
        "import ipywidgets; ipywidgets.HBox([play(Tricole(), [stuck, 'human'])])"
    )
    assert lab.ask("asked.wait(60)")
    show(lab, "Tricole()")
    assert lab.ask("ended.wait(60)")


def test_in_a_box_the_board_keeps_its_width_and_its_own_styles(lab):
    board = lab.run("import ipywidgets as w\nw.HBox([play(Tricole()), w.Label('beside')])")
    assert board.bounding_box()["width"] > 700
    expect(lab.page.get_by_text("beside", exact=True)).to_be_in_viewport()
    button(board, "Rules").click()
    expect(board.locator("dt").first).to_have_css("float", "none")
    expect(board.locator("kbd").first).to_have_css("box-shadow", "none")


def test_on_a_phone_the_holes_are_large_and_the_view_follows_the_keyboard(lab):
    lab.page.set_viewport_size({"width": 390, "height": 500})
    try:
        board = show(lab, 'Terzetto().start().play("shake:a1,a2,b1", "B@a1,a2,b1")')
        for target in cell(board, "a1"), board.locator(".gl-move"), board.get_by_role("slider"):
            assert min(target.bounding_box()[side] for side in ("width", "height")) >= 24
        cell(board, "a5").focus()
        for key in ["ArrowDown"] * 4 + ["ArrowLeft"] * 5:
            lab.page.keyboard.press(key)
            expect(board.locator("[data-cell]:focus")).to_be_in_viewport(ratio=0.9)
    finally:
        lab.page.set_viewport_size(SCREEN)


def pictures_in_export(lab, notebook):
    """The text in each picture that an exported notebook shows, with no network."""
    html, _ = nbconvert.HTMLExporter().from_notebook_node(notebook)
    with lab.page.context.browser.new_context() as context:
        context.route("**/*", lambda route: route.abort())
        page = context.new_page()
        page.set_content(html)
        return page.locator(".jp-OutputArea :is(img, svg):visible").all_text_contents()


def test_a_notebook_that_is_merely_executed_exports_each_board_once(lab):
    code = "import gamelib as g\ndisplay(g.play(g.Tricole()))\ng.play(g.Triplets())"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbclient.execute(notebook, timeout=120)
    assert len(set(shown := pictures_in_export(lab, notebook))) == len(shown) == 2


@pytest.fixture
def shipped(lab):
    """The Triplets notebook as it is shipped, open in JupyterLab."""
    copy = [sys.executable, "-m", "gamelib", "notebooks", lab.folder / "copy"]
    subprocess.run(
        copy, check=True, env=os.environ | {"JUPYTER_DATA_DIR": str(lab.folder / ".data")}
    )
    home = lab.page.evaluate(f"{PANEL}.context.path")
    lab.command("notebook:clear-all-cell-outputs")
    lab.page.evaluate(f"{PANEL}.context.save()")
    lab.command("docmanager:open", path="copy/play/triplets.ipynb")
    yield
    lab.page.evaluate(f"{PANEL}.dispose()")
    lab.command("docmanager:open", path=home)
    lab.wait_for_kernel()


def run_first_cell(lab):
    lab.wait_for_kernel()
    lab.page.locator(".jp-CodeCell .cm-content:visible").first.click()
    lab.page.keyboard.press("Shift+Enter")


def test_a_shipped_notebook_fits_the_screen_and_survives_reloads(lab, shipped):
    run_first_cell(lab)
    board = lab.page.locator(".gl-root")
    for part in ".gl-status", "[data-legal]", ".gl-tray", ".gl-actions":
        expect(board.locator(part).last).to_be_in_viewport(ratio=0.99)
    expect(board.get_by_text("Keys go to the notebook")).to_be_visible()
    cells = f"[...{PANEL}.model.cells].map(cell => cell.type)"
    before, keys = lab.page.evaluate(cells), lab.page.keyboard
    for key in "rxo":  # R would change the next cell, which is off the screen, and X would cut it
        keys.press(key)
    expect(button(board, "Orange")).to_have_attribute("aria-pressed", "true")
    expect(board.get_by_text("Keys go to the board")).to_be_visible()
    assert lab.page.evaluate(cells) == before
    keys.press("Escape")
    expect(board.get_by_text("Keys go to the notebook")).to_be_visible()
    board.locator(".gl-status").click()
    for index in 2, 3:  # it goes on through the notebook, and leaves the game alone
        keys.press("Shift+Enter")
        lab.page.wait_for_function(f"{PANEL}.content.activeCellIndex === {index}")
    board.scroll_into_view_if_needed()
    cell(board, "a1").click()
    reaches(board, 2)

    # Before the first save, a reload leaves only the shipped picture. The game is still kept.
    reopen(lab)
    expect(lab.page.locator(".jp-OutputArea img:visible").first).to_be_visible()
    expect(board).to_have_count(0)
    run_first_cell(lab)
    button(board, "Bring back").click()
    expect(board.locator(".gl-move").first).to_have_text("O@a1")

    # After a save, the live board returns as it was.
    button(board, "White").click()
    expect(button(board, "White")).to_have_attribute("aria-pressed", "true")
    lab.page.evaluate(f"{PANEL}.context.save()")
    reload(lab)
    expect(button(board, "White")).to_have_attribute("aria-pressed", "true")
    button(board, "Navy").click()
    expect(button(board, "Navy")).to_have_attribute("aria-pressed", "true")


def test_the_board_follows_the_theme(lab):
    board = show(lab, "Tricole()")
    expect(board).to_have_css("background-color", "rgb(255, 255, 255)")
    lab.set_theme("Dark")
    expect(board).to_have_css("background-color", "rgb(28, 31, 36)")


def test_after_a_kernel_restart(lab):
    """This one comes last, since it leaves no kernel."""
    board = show(lab, "Tricole()")
    cell(board, "c3").click()
    reaches(board, 1)
    expect(lab.page.locator(".gl-fallback svg")).to_contain_text("c3B")
    expect(lab.page.locator(".gl-fallback")).to_be_hidden()
    lab.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    expect(board.get_by_role("alert")).to_contain_text("Run the cell again")

    # Saved and reopened, the notebook shows the position as it was left.
    path = lab.page.evaluate(f"{PANEL}.context.save().then(() => {PANEL}.context.path)")
    shown, _ = json.loads((lab.folder / path).read_text())["cells"][0]["outputs"]
    assert "image/png" in shown["data"]  # for viewers that run nothing
    exported = pictures_in_export(lab, nbformat.read(lab.folder / path, 4))
    assert len(exported) == 1 and "c3B" in exported[0]
    lab.page.evaluate(f"{PANEL}.dispose()")
    lab.command("docmanager:open", path=path)
    expect(lab.page.locator(".gl-fallback svg")).to_be_visible()
    name = lab.page.locator(".gl-fallback text", has_text="Player 1")
    expect(name).to_have_css("fill", "rgb(233, 235, 238)")  # the theme is dark by now
    missing = lab.page.get_by_text("model not found")
    expect(missing).to_be_attached()
    expect(missing).to_be_hidden()
    # JupyterLab's own complaints about a kernel that has gone.
    expected = ("widget model not found", "debugger state", "Canceled future")
    lab.errors[:] = [error for error in lab.errors if not any(text in error for text in expected)]

    lab.wait_for_kernel()
    board = lab.run("play(Tricole())", afresh=False)
    button(board, "Bring back").click()
    reaches(board, 1)
    lab.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    expect(board.get_by_role("alert")).to_contain_text("Run the cell again")
