"""A record kept in a spreadsheet and saved as CSV reads like a clean one."""

import csv
import io

import pytest

from gamelib import Terzetto, Triplets
from gamelib._records import RecordError, read_record, write_record

NAMES = ("Zoë #1", 'Bo "B", Jr')
DUEL = Terzetto(mirror=True).start().play(*["shake:a1,a2,b1", "R@b2,b3,c2"] * 2, "shake:a1,a2,a3")
DRAFT = Triplets(draft=("BRGY", "OWNP")).start().play("B@a1", "O@b1", "R@c1")


def one_line_a_cell(state):
    return [[line] for line in write_record(state, NAMES).splitlines()]


def one_value_a_cell(state):
    """With a title, headings, a note, and a margin to the left."""
    options = [
        [key, *(value if isinstance(value, tuple) else [str(value).upper()])]
        for key, value in state.game.options.items()
    ]
    moves = [[n // 2 + 1, *state.history[n : n + 2]] for n in range(0, len(state.history), 2)]
    moves[0].append("# good, I think")
    rows = [["Friday, 3 May"], [], ["Game:", type(state.game).__name__], *options]
    rows += [["names", *NAMES], [], ["Round", "Player 1", "Player 2"], *moves]
    return [["", *row] for row in rows]


@pytest.mark.parametrize("layout", [one_line_a_cell, one_value_a_cell])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("state", [DUEL, DRAFT], ids=["duel", "draft"])
def test_any_layout_separator_and_quoting(state, separator, quoting, layout):
    file = io.StringIO()
    rows = [row + [""] * (6 - len(row)) for row in [*layout(state), [], []]]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    for data in (file.getvalue().encode("cp1252"), f"sep={separator}\n{file.getvalue()}"):
        record = read_record(data)
        assert (record.state, record.state.history, record.names) == (state, state.history, NAMES)


@pytest.mark.parametrize(
    "moves", ["1,B@c1,\n1,,B@c2\n2,B@c3,", "1,B@c1,,B@c2\n2,B@c3,,", "B@c1,,\nB@c2,,\nB@c3,,"]
)
def test_empty_cells_that_are_no_turn(moves):
    assert read_record("game: Tricole,,\n" + moves).state.history == ("B@c1", "B@c2", "B@c3")


@pytest.mark.parametrize("corner", ["", "Runde"])
def test_the_players_names_may_head_their_columns(corner):
    record = read_record(f"game,Tricole\nnames,Zoë,Bo\n{corner},Zoë,Bo\n1,B@c1,B@c2")
    assert record.state.history == ("B@c1", "B@c2")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,B@c1,B@c2\n2,B@c3,\n3,B@c4,B@c5", "line 3: .*empty.*pass"),
        ("1,,B@c2\n2,B@c3,B@c4", "line 2: .*empty.*pass"),
        ("1,-,B@c2", "line 2: .*write pass"),
        ("1,B@c1,# good,B@c2", "line 2: .*hides the moves"),
        ("#REF!,B@c1,B@c2", "line 2: #REF! is a spreadsheet's error"),
        ("scoreshet,shared,\n1,B@c1,B@c2", "line 2: .*'scoresheet: value'"),
        ("Round,Bc1,Bc2\n1,B@c3,B@c4", "line 2: cannot play"),
        ("No,passing,\n1,B@c1,B@c2", "line 2: .*'passing: value'"),
    ],
)
def test_a_cell_that_may_change_the_game_is_refused_by_its_row(rows, message):
    with pytest.raises(RecordError, match=message):
        read_record("game,Tricole,\n" + rows)
