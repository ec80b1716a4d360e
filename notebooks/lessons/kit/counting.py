"""Pictures for lesson 1."""

from gamelib import gallery, pattern_picture, tricole_picture

from .charts import Chart


def show_lines(lines, captions=None):
    return gallery([tricole_picture(line) for line in lines], captions)


def show_shapes(shapes, captions=None):
    """Shapes are lists of (x, y), from (0, 0) at the bottom left of the shaker."""
    cells = [[f"{'abc'[x]}{y + 1}" for x, y in shape] for shape in shapes]
    return gallery([pattern_picture(pattern) for pattern in cells], captions, columns=8)


def table_of_ends(colours=6):
    """Every line with a blue middle, by its two ends. The reversed copies are faded."""
    letters, kept = "BRYGOP"[:colours], colours * (colours + 1) // 2
    title = f"{kept} pairs of ends × {colours} middles = {kept * colours} tricoles"
    chart = Chart(title, "colour of the right end", "colour of the left end", size=(7.5, 3.9))
    for row, left in enumerate(letters):
        chart.ax.fill_between([row - 0.5, row + 0.5], row - 0.5, row + 0.5, color="0.88", lw=0)
        for column, right in enumerate(letters):
            alpha = 1 if row <= column else 0.22
            chart.paste(tricole_picture(left + "B" + right), column, row, 0.4, alpha)
    chart.ax.set_xticks(range(colours), letters)
    chart.ax.set_yticks(range(colours), letters)
    chart.ax.set(xlim=(-0.5, colours - 0.5), ylim=(colours - 0.5, -0.5))
    return chart
