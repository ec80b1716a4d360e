"""From a click on a board to the next frame that shows its move, in JupyterLab in Chromium.

    python benchmarks/repaint.py

The target is a median under 50 ms. The same click on a widget that only echoes a counter gives the
floor that Jupyter itself sets, measured in the same run.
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
    root.addEventListener("click", event => { root.clicked = event.timeStamp }, true);
    const stop = () => root.stopped(performance.now() - root.clicked);
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(stop)))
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


def main():
    with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder)) as lab:
        times = {"echo widget": time_clicks(lab, ECHO)}
        times |= {game: time_clicks(lab, f'play({game}, ["human", "human"])') for game in GAMES}
    medians = {name: statistics.median(sample) for name, sample in times.items()}
    print(f"{f'{CLICKS} clicks each':26}median   quartiles   × echo")
    for name, sample in times.items():
        low, median, high = statistics.quantiles(sample)
        ratio = median / medians["echo widget"]
        print(f"{name:26}{median:3.0f} ms  {low:3.0f}–{high:3.0f} ms   {ratio:5.1f}")
    met = all(medians[game] < TARGET for game in GAMES)
    print(f"target of {TARGET} ms: {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
