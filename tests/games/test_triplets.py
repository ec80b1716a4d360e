"""Triplets: the rulebook, rule by rule, then our rulings and options. Row 1 is drawn lowest."""

from itertools import cycle

import pytest

from gamelib import Triplets
from tests.games.diagrams import cells_offered, colours_offered, grid, refusal

ANYWHERE = Triplets(placement="free", starting_rule=False)
FIRST_ROW = "B@a1 R@b1 O@c1 G@d1 W@e1 Y@f1 N@g1 P@h1"
SECOND_ROW = "B@a2 R@b2 O@c2 G@d2 W@e2 Y@f2 N@g2 P@h2"


def after(moves, game=None):
    return (game or Triplets()).start().play(*moves.split())


def points_for_the_star(diagram):
    """What the first player gains by blue on the star. The opponent idles in the top row."""
    pieces = grid(diagram)
    star = next(cell for cell, letter in pieces.items() if letter == "*")
    idle = (f"{colour}@{column}16" for colour, column in zip(cycle("RGYP"), "abcdefghijklmnop"))
    state = ANYWHERE.replace(columns=16, rows=16).start()
    for cell, colour in pieces.items():
        if cell != star:
            state = state.play(f"{colour}@{cell}", next(idle))
    scored = state.play(f"B@{star}")
    assert scored.scores[1] == 0
    return scored.scores[0] - state.scores[0]


def fill(game):
    """Play the first move offered to the very end."""
    state = game.start()
    while not state.over:
        state = state.play(state.moves()[0])
    return state


# Preparation


def test_two_players_share_out_the_eight_colours_with_eight_pieces_of_each():
    assert Triplets().start().supply == (dict.fromkeys("BOWN", 8), dict.fromkeys("RGYP", 8))


def test_the_draft_says_who_holds_which_colours():
    start = Triplets(draft=("BRGY", "OWNP")).start()
    assert colours_offered(start) == set("BRGY")
    assert colours_offered(start.play("R@a1")) == set("OWNP")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_first_seat_opens_and_turns_go_round_one_piece_at_a_time(players):
    state = Triplets(players=players).start()
    for turn in range(10):
        assert (state.player, len(state.board)) == (turn % players, turn)
        state = state.play(state.moves()[0])


def test_a_piece_comes_out_of_its_owners_case():
    assert after("O@a1").supply == ({"B": 8, "O": 7, "W": 8, "N": 8}, dict.fromkeys("RGYP", 8))


def test_nobody_plays_another_players_colour():
    assert "red" in refusal(Triplets().start(), "R@a1")


def test_a_colour_runs_out():
    state = after("B@a1 R@b1 B@c1 R@d1", ANYWHERE.replace(pieces=2))
    assert state.board == grid("B R B R")
    assert colours_offered(state) == set("OWN")
    assert "blue" in refusal(state, "B@e1")


def test_nobody_passes():
    assert "pass" in refusal(Triplets().start(), "pass")


# The starting rule


def test_the_first_round_uses_each_colour_once_in_any_order():
    assert colours_offered(Triplets().start()) == set("BOWN")
    state = after("W@a1 R@b1 B@c1 G@d1")
    assert state.board == grid("W R B G")
    assert colours_offered(state) == set("ON")
    assert "starting rule" in refusal(state, "W@e1")


@pytest.mark.parametrize("order", ["BOWN", "NBWO"])
def test_the_second_round_repeats_each_players_own_order(order):
    state = Triplets().start()
    turns = [colour for pair in zip(order, "YRPG", strict=True) for colour in pair]
    for colour, column in zip(turns, "abcdefgh", strict=True):
        state = state.play(f"{colour}@{column}1")
    for colour, column in zip(turns, "abcdefgh", strict=True):
        assert colours_offered(state) == {colour}
        state = state.play(f"{colour}@{column}2")


def test_a_colour_out_of_order_is_told_which_is_due():
    state = after(FIRST_ROW + " B@a2 R@b2")
    assert state.board == grid("""
        B R . . . . . .
        B R O G W Y N P
    """)
    reason = refusal(state, "W@c2")
    assert "starting rule" in reason
    assert "orange" in reason


def test_after_eight_moves_each_the_colours_are_free():
    state = after(f"{FIRST_ROW} {SECOND_ROW}")
    assert state.board == grid("""
        B R O G W Y N P
        B R O G W Y N P
    """)
    assert colours_offered(state) == set("BOWN")
    assert colours_offered(state.play("N@a3")) == set("RGYP")
    assert colours_offered(state.play("N@a3", "R@c3")) == set("BOWN")


@pytest.mark.parametrize("options", [{"players": 3}, {"players": 4}, {"players": 4, "teams": True}])
def test_the_starting_rule_holds_for_three_and_four_players(options):
    state = Triplets(**options).start()
    offered = []
    for _ in range(5 * state.game.seats):
        if state.player == 0:
            offered.append(colours_offered(state))
        state = state.play(max(state.moves()))
    assert offered == [{"B", "O"}, {"B"}, {"O"}, {"B"}, {"B", "O"}]


def test_without_the_starting_rule_a_colour_may_repeat_at_once():
    assert colours_offered(after("B@a1 R@b1", Triplets(starting_rule=False))) == set("BOWN")


# Where a piece may go


def test_by_rows_a_piece_goes_anywhere_in_the_lowest_unfinished_row():
    state = after("B@a1 R@e1 O@h1")
    assert state.board == grid("B . . . R . . O")
    assert cells_offered(state) == {"b1", "c1", "d1", "f1", "g1"}
    assert "row" in refusal(state, "G@a2")


def test_by_rows_the_next_row_opens_when_one_is_full():
    assert cells_offered(after(FIRST_ROW)) == {f"{column}2" for column in "abcdefgh"}


def test_by_gravity_a_piece_goes_on_the_lowest_free_cell_of_any_column():
    state = after("B@a1 R@a2 O@a3 G@c1", Triplets(placement="gravity", columns=4, rows=3, pieces=2))
    assert state.board == grid("""
        O . . .
        R . . .
        B . G .
    """)
    assert cells_offered(state) == {"b1", "c2", "d1"}
    assert "b1" in refusal(state, "W@b2")


def test_free_placement_allows_any_empty_cell():
    state = after("B@b2", ANYWHERE.replace(columns=2, rows=2))
    assert state.board == grid("""
        . B
        . .
    """)
    assert cells_offered(state) == {"a1", "a2", "b1"}


@pytest.mark.parametrize("placement", ["rows", "gravity", "free"])
def test_a_piece_needs_an_empty_cell_on_the_board(placement):
    state = after("B@a1", Triplets(placement=placement))
    assert "a1" in refusal(state, "R@a1")
    assert "i1" in refusal(state, "R@i1")
    assert "a9" in refusal(state, "R@a9")


# The score


def test_three_in_a_row_score_across():
    assert points_for_the_star("B B *") == points_for_the_star("B * B") == 1


def test_three_in_a_row_score_upwards():
    diagram = """
        *
        B
        B
    """
    assert points_for_the_star(diagram) == 1


def test_three_in_a_row_score_on_both_diagonals():
    rising = """
        . . B
        . * .
        B . .
    """
    falling = """
        * . .
        . B .
        . . B
    """
    assert points_for_the_star(rising) == points_for_the_star(falling) == 1


@pytest.mark.parametrize(
    ("diagram", "points"),
    [
        ("B *", 0),
        ("B B . *", 0),
        ("B O *", 0),  # a player's different colours never combine
        ("B B B *", 0),  # four and five add nothing
        ("B B B B *", 0),
        ("B B * B", 1),
        ("B B * B B", 1),
        ("B B B B B *", 1),  # six is a second triplet
        ("B B B * B B", 1),
        ("B B B * B B B", 0),  # two triplets before, and a run of seven is two
        ("B B B B B B B *", 0),
        ("B B B B B B B B *", 1),  # only on a larger board
        ("B B B O B B *", 1),
    ],
)
def test_a_run_is_worth_a_point_for_each_whole_three(diagram, points):
    assert points_for_the_star(diagram) == points


def test_triplets_made_in_one_turn_all_count():
    diagram = """
        B B B
        B * B
        B B B
    """
    assert points_for_the_star(diagram) == 4


def test_a_bent_line_is_no_triplet():
    diagram = """
        . *
        B B
    """
    assert points_for_the_star(diagram) == 0


@pytest.mark.parametrize("side", [4, 8, 16])
def test_a_line_does_not_wrap_round_the_edge(side):
    game = ANYWHERE.replace(columns=side, rows=side, pieces=8)
    *_, before_last, last = "abcdefghijklmnop"[:side]
    across = f"B@{before_last}1 R@b3 B@{last}1 G@c3 B@a2"
    upwards = f"B@a{side - 1} R@c3 B@a{side} G@c2 B@b1"
    assert after(across, game).scores == after(upwards, game).scores == (0, 0)


def test_line_sets_the_length_that_scores():
    state = after("B@a1 R@a2 B@b1 R@c2 B@c1 R@e2 B@d1", ANYWHERE.replace(line=2))
    assert state.board == grid("""
        R . R . R
        B B B B .
    """)
    assert state.scores == (2, 0)


def test_a_players_score_adds_up_their_colours():
    state = after("B@a1 R@a3 B@b1 R@b3 B@c1 G@c3 O@a2 G@d3 O@b2 Y@d2 O@c2", ANYWHERE)
    assert state.board == grid("""
        R R G G
        O O O Y
        B B B .
    """)
    assert (state.scores, state.over) == ((2, 0), False)


# The end


@pytest.mark.parametrize(("players", "pieces"), [(2, 64), (3, 48), (4, 64)])
def test_the_game_ends_with_the_last_piece(players, pieces):
    end = fill(Triplets(players=players))
    assert len(end.board) == len(end.history) == pieces
    assert not any(left for case in end.supply for left in case.values())


def test_too_few_pieces_end_the_game_early_and_too_many_stay_in_the_case():
    assert len(fill(Triplets(pieces=2)).board) == 16
    assert len(fill(Triplets(columns=3, rows=3, pieces=8)).board) == 9


SMALL = ANYWHERE.replace(columns=3, rows=2, colours=1)


def test_most_triplets_wins():
    end = after("B@a1 O@a2 B@b1 O@b2 B@c1", SMALL.replace(columns=4)).play("O@d1", "B@c2", "O@d2")
    assert end.board == grid("""
        O O B O
        B B B O
    """)
    assert (end.over, end.scores, end.winners) == (True, (1, 0), (0,))


def test_equal_scores_are_a_draw():
    end = after("B@a1 O@a2 B@b1 O@b2 B@c1 O@c2", SMALL)
    assert end.board == grid("""
        O O O
        B B B
    """)
    assert (end.over, end.scores, end.winners) == (True, (1, 1), ())


def test_no_triplets_at_all_is_a_draw():
    end = after("B@a1 O@b1 B@c1 O@a2 B@b2 O@c2", SMALL)
    assert end.board == grid("""
        O B O
        B O B
    """)
    assert (end.over, end.scores, end.winners) == (True, (0, 0), ())


def test_a_line_too_long_to_make_is_legal_and_draws():
    assert fill(SMALL.replace(line=5)).winners == ()


def test_the_quick_game_ends_at_the_first_triplet_whoever_makes_it():
    state = after("B@a1 R@a2 B@b1 R@b2 O@c1", ANYWHERE.replace(quick=True))
    assert not state.over
    end = state.play("R@c2")
    assert end.board == grid("""
        R R R
        B B O
    """)
    assert (end.over, end.winners) == (True, (1,))
    assert "over" in refusal(end, "B@d1")


# Three and four players


def test_three_players_have_two_colours_each_and_leave_two_aside():
    supply = Triplets(players=3).start().supply
    assert supply == tuple(dict.fromkeys(pair, 8) for pair in ("BO", "WN", "RG"))


def test_three_players_cover_the_top_two_rows():
    start = ANYWHERE.replace(players=3).start()
    assert cells_offered(start) == {f"{c}{row}" for c in "abcdefgh" for row in range(1, 7)}
    assert "a7" in refusal(start, "B@a7")


def test_four_players_have_two_colours_each():
    supply = Triplets(players=4).start().supply
    assert supply == tuple(dict.fromkeys(pair, 8) for pair in ("BO", "WN", "RG", "YP"))


def test_two_of_three_players_can_share_the_win():
    moves = "B@a1 O@a2 W@a3 B@b1 O@b2 W@b3 B@c1 O@c2 W@d1 B@c3 O@d3 W@d2"
    end = after(moves, SMALL.replace(players=3, columns=4, rows=3))
    assert end.board == grid("""
        W W B O
        O O O W
        B B B W
    """)
    assert (end.scores, end.winners) == ((1, 1, 0), (0, 1))


FOUR = ANYWHERE.replace(players=4, columns=4, rows=4, colours=1, pieces=3)


@pytest.mark.parametrize(("teams", "winners"), [(False, (0, 1, 2)), (True, (0, 2))])
def test_teams_sit_opposite_and_add_their_scores(teams, winners):
    moves = "B@a1 O@a2 W@a3 N@a4 B@b1 O@b2 W@b3 N@b4 B@c1 O@c2 W@c3 N@d4"
    end = after(moves, FOUR.replace(teams=teams))
    assert end.board == grid("""
        N N . N
        W W W .
        O O O .
        B B B .
    """)
    assert (end.scores, end.winners) == ((1, 1, 1, 0), winners)


def test_teams_with_equal_totals_draw():
    moves = "B@a1 O@a2 W@a3 N@a4 B@b1 O@b2 W@b3 N@b4 B@c1 O@c2 W@d3 N@d4"
    end = after(moves, FOUR.replace(teams=True))
    assert end.board == grid("""
        N N . N
        W W . W
        O O O .
        B B B .
    """)
    assert (end.over, end.scores, end.winners) == (True, (1, 1, 0, 0), ())


def test_partners_colours_do_not_combine():
    state = after("B@a1 O@a2 W@b1 N@b2 B@c1", FOUR.replace(teams=True))
    assert state.board == grid("""
        O N .
        B W B
    """)
    assert state.scores == (0, 0, 0, 0)


def test_a_quick_team_game_is_won_for_both_partners():
    moves = "B@a1 O@a2 W@a3 N@a4 B@b1 O@b2 W@b3 N@b4 B@d1 O@c2"
    end = after(moves, FOUR.replace(teams=True, quick=True))
    assert end.board == grid("""
        N N . .
        W W . .
        O O O .
        B B . B
    """)
    assert end.winners == (1, 3)
