"""Tricole: the rulebook, rule by rule, then our rulings and options."""

from itertools import combinations

import pytest

from gamelib import Tricole
from tests.games.diagrams import cells_offered, hexes, refusal
from tests.games.referee import HEX_LINES, HEXES


def after(moves, **options):
    return Tricole(**options).start().play(*moves.split())


def every_marker():
    return [f"{marker}@{cell}" for marker in "BRY" for cell in HEXES]


def test_the_board_is_19_hexes_in_columns_of_3_4_5_4_3():
    start = Tricole().start()
    heights = dict(zip("abcde", (3, 4, 5, 4, 3), strict=True))
    board = {f"{column}{n + 1}" for column, height in heights.items() for n in range(height)}
    assert cells_offered(start) - {""} == board
    assert "a4" in refusal(start, "B@a4")


def test_either_player_may_place_any_of_the_three_markers():
    assert set(Tricole().start().moves()) == {*every_marker(), "pass"}
    assert set(after("pass").moves()) == {*every_marker(), "pass"}
    assert "mixing" in refusal(Tricole().start(), "G@c3")


def test_players_take_turns_even_after_scoring():
    moves = ["B@c1", "B@c2", "B@c3", "pass"]
    assert [after(" ".join(moves[:n])).player for n in range(5)] == [0, 1, 0, 1, 0]


def test_markers_on_one_hex_mix_like_paint():
    moves = "B@a1 R@a2 Y@a3  B@c1 Y@c1  R@c2 Y@c2  B@c3 R@c3  Y@e2 R@e2 B@e2"
    assert after(moves).board == hexes("""
                .
            .       .
        Y       .       .
            .       .
        R       P       Br
            .       .
        B       O       .
            .       .
                G
    """)


def test_a_hex_takes_no_second_marker_of_a_colour():
    reason = refusal(after("B@c3 Y@c3"), "B@c3")
    assert "c3" in reason
    assert "blue" in reason


def test_three_occupied_hexes_in_a_line_score_for_whoever_completes_them():
    state = after("B@a1 R@b2")
    assert state.scores == (0, 0)
    state = state.play("Y@c3")
    assert state.board == hexes("""
                .
            .       .
        .       .       .
            .       .
        .       Y       .
            R       .
        B       .       .
            .       .
                .
    """)
    assert (state.scores, state.sheets) == ((1, 0), ({"BRY"}, set()))


def test_the_27_straight_lines_score_and_no_other_three_hexes_do():
    start = Tricole().start()
    scoring = {
        frozenset(cells)
        for cells in combinations(HEXES, 3)
        if start.play(*(f"B@{cell}" for cell in cells)).scores == (1, 0)
    }
    assert scoring == set(map(frozenset, HEX_LINES))
    assert len(scoring) == 27
    assert {frozenset({"b2", "c3", "d3"}), frozenset({"c3", "d3", "e3"})} < scoring


def test_a_tricole_equals_its_reverse():
    state = after("B@a1 Y@a1 B@e3 Y@e3 B@a2 B@e2 B@a3 pass B@e1")
    assert state.board == hexes("""
                .
            .       .
        B       .       G
            .       .
        B       .       B
            .       .
        G       .       B
            .       .
                .
    """)
    assert (state.scores, state.sheets[0]) == ((1, 0), {"BBG"})


def test_the_middle_hex_matters():
    state = after("B@a1 Y@a1 B@e2 Y@e2 B@a2 B@e3 B@a3 pass B@e1")
    assert state.board == hexes("""
                .
            .       .
        B       .       B
            .       .
        B       .       G
            .       .
        G       .       B
            .       .
                .
    """)
    assert (state.scores, state.sheets[0]) == ((2, 0), {"BBG", "BGB"})


def test_one_marker_may_score_many_tricoles():
    state = after("B@c2 B@c4 R@b2 R@d3 Y@b3 R@d2")
    assert state.scores == (0, 0)
    state = state.play("B@c3")
    assert state.board == hexes("""
                .
            .       .
        .       B       .
            Y       R
        .       B       .
            R       R
        .       B       .
            .       .
                .
    """)
    assert (state.scores, state.sheets[0]) == ((3, 0), {"BBB", "RBR", "RBY"})


def test_the_same_tricole_twice_in_one_move_is_one_point():
    state = after("R@c1 R@c2 R@c4 R@c5 B@c3")
    assert state.board == hexes("""
                R
            .       .
        .       R       .
            .       .
        .       B       .
            .       .
        .       R       .
            .       .
                R
    """)
    assert (state.scores, state.sheets[0]) == ((2, 0), {"BRR", "RBR"})


def test_changing_a_hexs_colour_forms_a_new_tricole():
    state = after("B@c1 B@c2 B@c3 Y@c2")  # BBB becomes BGB
    assert state.sheets == ({"BBB"}, {"BGB"})


def test_only_lines_through_the_hex_just_played_score():
    assert after("B@c1 B@c2 B@c3 R@e1").scores == (1, 0)


TWO_LINES = "B@a1 B@a2 B@a3 B@e1 B@e2 B@e3"  # columns a and e, one finished by each player


def test_each_player_has_their_own_sheet():
    state = after(TWO_LINES)
    assert (state.scores, state.sheets) == ((1, 1), ({"BBB"}, {"BBB"}))


def test_with_a_shared_sheet_a_tricole_scores_only_for_the_first_to_make_it():
    assert after(TWO_LINES, scoresheet="shared").scores == (1, 0)
    assert after("pass " + TWO_LINES, scoresheet="shared").scores == (0, 1)


def test_a_line_with_a_brown_hex_scores_nothing_and_takes_nothing_back():
    before = after("B@c2 Y@c2 B@c1 B@c3")
    state = before.play("R@c2", "R@c1")
    assert state.board == hexes("""
                .
            .       .
        .       .       .
            .       .
        .       B       .
            .       .
        .       Br      .
            .       .
                P
    """)
    assert before.scores == state.scores == (0, 1)


@pytest.mark.parametrize("brown", ["c1", "c2", "c3"])
def test_brown_spoils_a_line_wherever_it_lies(brown):
    blues = [f"B@{cell}" for cell in ("c1", "c2", "c3") if cell != brown]
    assert after(f"B@{brown} R@{brown} Y@{brown}").play(*blues).scores == (0, 0)


def test_the_game_ends_when_no_marker_can_be_placed():
    *most, last = every_marker()
    assert not Tricole().start().play(*most).over
    end = Tricole().start().play(*most, last)
    assert end.over
    assert (len(end.history), set(end.board.values())) == (57, {"Br"})


def test_two_passes_in_succession_end_the_game_and_the_higher_score_wins():
    assert not after("pass B@c1 pass B@c2 pass").over
    end = after("pass B@c1 B@c2 B@c3 pass pass")
    assert (end.over, end.scores, end.winners) == (True, (0, 1), (1,))
    assert "over" in refusal(end, "B@a1")


def test_equal_scores_tie():
    end = after(TWO_LINES + " pass pass")
    assert (end.over, end.winners) == (True, ())


@pytest.mark.parametrize("moves", ["", "B@c3"])
def test_passing_can_be_forbidden(moves):
    assert "pass" in refusal(after(moves, passing=False), "pass")
