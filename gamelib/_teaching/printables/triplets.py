"""Triplets on paper."""

from collections.abc import Iterator

from gamelib._teaching.printables.page import MARGIN, MIDDLE, WIDTH, Page, key_to

_CREDIT = "Published as “8” by Skillmill. Designed by Max Hareiter and Ute Leonhartsberger."
_RULES = {
    "The aim": "Make more triplets than your opponent. A triplet is three pieces of one colour "
    "side by side: across, upwards or diagonally.",
    "Set up": "One player takes the four colours of round pieces, and the other the four colours "
    "of square ones. Agree who starts.",
    "Your turn": "Put one piece on any free cell of the lowest row that is not yet full. Nobody "
    "may pass.",
    "Starting rule": "On your first four turns, play each of your colours once, in any order. On "
    "your next four, repeat that order: write it down. After that, play any colour that you have "
    "left.",
    "Scoring": "Mark a point for each triplet as you make it. Four or five in a line are still "
    "one triplet, and six, seven or eight are two. Lines that cross count separately. Different "
    "colours never combine, even if both are yours.",
    "The end": "When the board is full, the higher score wins. Equal scores are a draw.",
    "Three or four": "Each player takes two colours, so the starting rule lasts four turns each. "
    "Three players cover the top two rows. Four may play as two teams: partners sit opposite each "
    "other, and add up their points.",
    "Other ways": "In the quick game, the first triplet wins. With gravity, a piece may go on the "
    "lowest free cell of any column. We suggest gravity for the quick game.",
}
_EXAMPLES = {
    "Three in a line:\none point": ("..B..", "YBONR", "BRGWP"),
    "Five in a line:\nstill one point": (".W.O.", "RRRRR", "BYNGO"),
    "Two lines that cross:\ntwo points": ("..N..", "ONNNG", "GPNRY"),
}


def pages() -> Iterator[Page]:
    rounds, squares = "BOWN", "RGYP"

    page = Page("Triplets", _CREDIT)
    page.paragraphs(40, _RULES)
    for n, (caption, rows) in enumerate(_EXAMPLES.items()):
        middle = MIDDLE + 62 * (n - 1)
        place = page.grid(middle, 220, 5, 3, 10)
        for row, colours in zip("321", rows, strict=True):
            for column, colour in zip("abcde", colours, strict=True):
                if colour != ".":
                    page.piece(*place(column + row), 7.6, colour, colour in squares)
        page.text(middle, 254, caption, va="top")
    yield page

    page = Page("Triplets: the board", "Fill it from the bottom. Three players cover rows 7 and 8.")
    page.grid(MIDDLE, 36, 8, 8, 22, named=True)
    page.text(MARGIN + 4, 222, "Name", ha="left", weight="bold")
    page.text(MARGIN + 54, 222, "Order of colours", ha="left", weight="bold")
    page.text(MARGIN + 104, 222, "Triplets", ha="left", weight="bold")
    page.ax.hlines([234, 244, 254, 264], MARGIN + 4, WIDTH - MARGIN - 4, "black", lw=0.5)
    yield page

    page = Page("Triplets: the pieces", f"Cut along the lines. {key_to(rounds + squares)}")
    page.cut_out(40, [colour * 8 for colour in rounds + squares], 20, squares)
    yield page
