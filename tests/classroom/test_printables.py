import re
from collections import Counter

import pytest

from gamelib import IllegalMove, Terzetto, Tricole
from gamelib.__main__ import _main
from gamelib._teaching.printables import _SHAKE, _TERZETTO_EXAMPLES, GAMES

A4, LETTER = (595.28, 841.89), (612, 792)


@pytest.fixture(scope="module")
def pages():
    return {page.ax.texts[0].get_text(): page for make in GAMES.values() for page in make()}


def words(page):
    return [text.get_text() for text in page.ax.texts[2:]]


def test_the_command_writes_a_pdf_for_each_game_that_fits_both_papers(tmp_path):
    _main(["printables", str(tmp_path / "paper")])
    for name, count in {"triplets": 3, "terzetto": 4, "tricole": 4}.items():
        pdf = (tmp_path / "paper" / f"{name}.pdf").read_bytes()
        sizes = re.findall(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+) \]", pdf)
        assert len(sizes) == count
        assert all(float(width) <= A4[0] and float(height) <= LETTER[1] for width, height in sizes)


def test_nothing_is_drawn_within_a_centimetre_of_the_edge(pages):
    for title, page in pages.items():
        inside = page.figure.bbox.padded(-page.figure.dpi * 10 / 25.4)
        long_texts = [text for text in page.ax.texts if len(text.get_text()) > 2]
        boxes = [text.get_window_extent() for text in long_texts]
        for box in [*boxes, page.ax.dataLim.transformed(page.ax.transData)]:
            assert all(inside.contains(*corner) for corner in box.get_points()), title


@pytest.mark.parametrize(
    ("title", "colours", "each"),
    [
        ("Triplets: the pieces", "BOWNRGYP", 8),
        ("Terzetto: the marbles", "BOWNRGYP", 6),
        ("Tricole: the markers", "BRY", 19),
    ],
)
def test_every_piece_is_there_and_carries_its_letter(pages, title, colours, each):
    letters = Counter(word for word in words(pages[title]) if len(word) == 1)
    assert letters == dict.fromkeys(colours, each)


def test_the_sheet_lists_each_tricole_once(pages):
    letters = "".join(word for word in words(pages["Tricole: the score sheet"]) if len(word) == 1)
    assert sorted(re.findall("...", letters)) == sorted(Tricole.tricoles)


def occupied(rows):
    rows = enumerate(reversed(rows), 1)
    return ",".join(
        f"{x}{y}" for y, row in rows for x, cell in zip("abcde", row, strict=False) if cell != "."
    )


def test_the_rules_are_complete_and_end_above_the_examples(pages):
    for title in GAMES:
        page = pages[title]
        lines = [text for text in page.ax.texts[2:] if text.get_horizontalalignment() == "left"]
        assert {"Set up", "The aim", "Your turn", "The end"} <= {line.get_text() for line in lines}
        assert max(line.get_position()[1] for line in lines) < page.ax.dataLim.ymin - 2


def test_the_rules_agree_with_terzettos_examples():
    shaken = Terzetto().start().play("shake:" + occupied(_SHAKE))
    fell, turned, flipped = ("R@" + occupied(rows) for rows in _TERZETTO_EXAMPLES.values())
    assert shaken.play(fell).scores == shaken.play(turned).scores == (3, 0)
    with pytest.raises(IllegalMove):
        shaken.play(flipped)
    assert Terzetto(mirror=True).start().play(*shaken.history, flipped).scores == (3, 0)
