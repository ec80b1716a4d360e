"""Terzetto on paper, with cards or a die in place of the shaker."""

from collections.abc import Iterator

from gamelib._teaching.printables.page import FAINT, MIDDLE, Page, key_to

_CREDIT = "Designed by Theora Design. Published by Gamewright."
_RULES = {
    "The aim": "Fit more marbles on your board than your opponent fits on theirs.",
    "Set up": "Each player takes a board and 24 marbles, three of each colour. Agree who starts.",
    "Your turn": "Shake: three balls land in a 3×3 grid, and make a pattern. Put three marbles "
    "of one colour on empty cells of your own board, in that pattern. It may go anywhere, and "
    "you may turn it, but not flip it over. Keep its gaps: other marbles may lie in them.",
    "Passing": "If the pattern fits nowhere, you pass. If it fits, you must place it. After a "
    "pass you are still in the game, and shake again on your next turn.",
    "The end": "The first to place all 24 marbles wins at once. If the two players pass one after "
    "the other, whoever has placed more wins. Equal numbers are a tie.",
    "Trio": "Place three different colours each turn, and pass if you have fewer than three "
    "colours left. Play until the two players pass one after the other. Each line of three "
    "marbles of one colour, side by side, is a point: across, upwards or diagonally. The higher "
    "score wins.",
    "Solo": "Play alone. You win by placing all 24, and lose at your first pass. Count the games "
    "that it takes to win, then try to beat your record.",
}
_SHAKE = ("a1", "a2", "c1")
_EXAMPLES = {
    "As it fell": ("b2", "b3", "d2"),
    "Turned: allowed": ("b2", "b4", "c4"),
    "Flipped: not allowed": ("b2", "d2", "d3"),
}
_SHAKING = {
    "With cards": "Use the nine cards below, or the ace to nine from a pack. Shuffle all "
    "nine, turn up three, and put a ball on each cell.",
    "With a die": "Roll once for the column and once for the row, and put a ball there. If that "
    "cell is taken, roll both again. Stop at three balls.",
}


def pages() -> Iterator[Page]:
    yield _rules()

    page = Page("Terzetto: the boards", "Cut them apart: one for each player.")
    for top in (36, 156):
        page.grid(MIDDLE, top, 5, 5, 22, named=True)
    page.ax.hlines(151, 20, 190, FAINT, "dashed", lw=0.6)
    yield page

    colours = "BOWNRGYP"
    page = Page("Terzetto: the marbles", f"Cut along the lines. {key_to(colours)}")
    for top, owner in ((48, "One player's"), (130, "The other player's")):
        page.text(MIDDLE, top - 5, owner)
        page.cut_out(top, [colours] * 3, 20)
    page.text(MIDDLE, 207, "The shaker's three balls")
    for x in (MIDDLE - 20, MIDDLE, MIDDLE + 20):
        page.box(x, 222, 20, 20, ec=FAINT, lw=0.4)
        page.disc(x, 222, 15.6, fc="black")
    yield page

    yield _shaker()


def _rules() -> Page:
    page = Page("Terzetto", _CREDIT)
    page.paragraphs(40, _RULES)
    place = page.grid(MIDDLE - 72, 208, 3, 3, 8)
    for cell in _SHAKE:
        page.disc(*place(cell), 6, fc="black")
    page.text(MIDDLE - 72, 246, "The shake")
    for n, (caption, cells) in enumerate(_EXAMPLES.items()):
        middle = MIDDLE + 48 * n - 27
        place = page.grid(middle, 200, 5, 5, 8)
        for cell in cells:
            page.piece(*place(cell), 6.6, "R")
        page.text(middle, 246, caption)
    return page


def _shaker() -> Page:
    page = Page("Terzetto: the shaker", "Either way, all 84 shakes are equally likely.")
    page.paragraphs(40, _SHAKING)
    cells = [column + row for row in "321" for column in "abc"]
    place = page.grid(MIDDLE, 82, 3, 3, 24)
    for number, cell in enumerate(cells, 1):
        page.text(*place(cell), str(number), 9, color=FAINT)
    page.text(MIDDLE, 71, "First roll", weight="bold")
    page.text(MIDDLE - 54, 118, "Second roll", ha="right", weight="bold")
    for n, roll in enumerate(("1 or 2", "3 or 4", "5 or 6")):
        page.text(MIDDLE + 24 * (n - 1), 78, roll)
        page.text(MIDDLE - 38, 94 + 24 * n, roll, ha="right")
    for n, cell in enumerate(cells):
        x, y = MIDDLE + 35 * (n % 5 - 2), 191 + 49 * (n // 5)
        page.box(x, y, 35, 49, ec=FAINT, lw=0.4)
        page.text(x, y - 13, str(n + 1), 10, weight="bold")
        page.disc(*page.grid(x, y - 3, 3, 3, 7)(cell), 5, fc="black")
    return page
