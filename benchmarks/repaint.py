"""From a click on a board to the next frame that shows its move, in JupyterLab in Chromium.

    python benchmarks/repaint.py

The target is a median under 50 ms. The page shows a placed piece by itself. Scores, shakes and the
next turn need the kernel, so they are timed apart, beside a widget that only echoes a counter:
that is the floor which Jupyter sets.
"""

import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.board.lab import open_lab

TARGET = 50
CLICKS = 60
GAMES = ["Triplets()", "Tricole(passing=False)", 'Terzetto(variant="trio")']
ECHO = """
import anywidget, traitlets
class Echo(anywidget.AnyWidget):
    count = traitlets.Int().tag(sync=True)
    _esm = '''export default {render({model, el}) {
        el.innerHTML = `<div class="gl-root"><p class="gl-page" data-legal>click</p></div>`;
        el.onclick = () => model.send({});
        model.on("change:count", () => el.querySelector("p").dataset.serial = model.get("count"));
    }}'''
echo = Echo()
echo.on_msg(lambda *_: setattr(echo, "count", echo.count + 1))
echo
"""
# A task queued from an animation frame runs once that frame has been laid out and painted.
STOPWATCH = """root => {
    const painted = () => new Promise(resolve => requestAnimationFrame(
        () => setTimeout(() => resolve(performance.now() - root.clicked))
    ));
    root.addEventListener("click", event => { root.clicked = event.timeStamp }, true);
    root.addEventListener("click", () => {
        root.piece = root.querySelector(".gl-placed") && painted();
    });
    new MutationObserver(() => root.stopped(Promise.all([root.piece, painted()])))
        .observe(root, {subtree: true, attributeFilter: ["data-serial"]});
}"""


def time_clicks(lab, code):
    board, times = lab.run(code), []
    board.evaluate(STOPWATCH)
    for _ in range(CLICKS):
        lab.page.wait_for_timeout(250)  # nobody clicks faster
        board.evaluate("root => { root.time = new Promise(resolve => root.stopped = resolve) }")
        board.locator("[data-legal], [data-primary], [data-do=rematch]").first.click()
        times.append(board.evaluate("root => root.time"))
    return times


def quartiles(times):
    return "{1:.0f} ms ({0:.0f}–{2:.0f})".format(*statistics.quantiles(times)) if times else ""


def main():
    with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder)) as lab:
        times = {"echo widget": time_clicks(lab, ECHO)}
        times |= {game: time_clicks(lab, f'play({game}, ["human", "human"])') for game in GAMES}
    floor, met = statistics.median(whole for _, whole in times["echo widget"]), True
    print(f"{f'{CLICKS} clicks each':26}{'the piece':>18}{'the whole board':>22}  × echo")
    for name, sample in times.items():
        pieces, wholes = [piece for piece, _ in sample if piece], [whole for _, whole in sample]
        ratio = statistics.median(wholes) / floor
        print(f"{name:26}{quartiles(pieces):>18}{quartiles(wholes):>22}{ratio:8.1f}")
        met &= name not in GAMES or statistics.median(pieces) < TARGET
    print(f"target of {TARGET} ms for the piece: {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
