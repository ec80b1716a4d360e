"""The colours of pieces, which never change, and the inks of boards, which follow the theme."""

from typing import NamedTuple


class Colour(NamedTuple):
    name: str
    fill: str
    rim: str
    letter: str  # the paint that reads best on the fill


# Spread in lightness as well as hue, so that they stay apart under colour blindness.
COLOURS = {
    "B": Colour("blue", "#55a8fb", "#2b74c4", "#0b2545"),
    "O": Colour("orange", "#f28a1a", "#b95f06", "#3d1e00"),
    "W": Colour("white", "#fdfcf9", "#a39d90", "#45413a"),
    "N": Colour("navy", "#1b2a5c", "#6f83c8", "#ffffff"),
    "R": Colour("red", "#d4322f", "#961b1b", "#ffffff"),
    "G": Colour("green", "#38a564", "#1b724a", "#04210f"),
    "Y": Colour("yellow", "#fbe04a", "#bd9c0c", "#423500"),
    "P": Colour("purple", "#8445b8", "#582785", "#ffffff"),
    "Br": Colour("brown", "#4d321e", "#7d5a3c", "#f3e6d8"),
}

# name: (on a light page, on a dark one)
INKS = {
    "paper": ("#ffffff", "#1c1f24"),
    "ink": ("#23272e", "#e9ebee"),
    "muted": ("#676d76", "#a2a9b4"),
    "faint": ("#e4e2dc", "#383d46"),
    "board": ("#eadfc8", "#3d444f"),
    "edge": ("#cdbd9b", "#59626f"),
    "well": ("#dccdad", "#2c323b"),
    "tile": ("#faf6ec", "#535c69"),
    "accent": ("#0f766e", "#5ed6c6"),
    "glow": ("#ffc233", "#ffcf57"),
    "alarm": ("#b4281e", "#ff9187"),
    # One for each side, in charts.
    "side0": ("#1f6fc0", "#74b6fb"),
    "side1": ("#c25a00", "#ffab5c"),
    "side2": ("#23272e", "#e9ebee"),
    "side3": ("#9a4fc9", "#d3a4f5"),
}


def on_paper(paint: str) -> str:
    """A paint as it looks on a light page."""
    return INKS[paint][0] if paint in INKS else paint
