"""Terzetto: the rulebook, rule by rule, then our rulings and options. Row 1 is drawn lowest."""

from itertools import combinations, permutations

import pytest

from gamelib import CHANCE, Terzetto
from tests.games import referee
from tests.games.diagrams import cells_offered, colours_offered, grid, refusal

STANDARD, TRIO, SOLO = Terzetto(), Terzetto(variant="trio"), Terzetto(variant="solo")
STRAIGHT = "shake:a1,a2,a3"
MISS = (STRAIGHT, "pass")
# After these three turns no straight line fits.
CROSS = ["B@c1,c2,c3", "O@a3,b3,c4", "W@c5,d3,e3"]
CROSS_DRAWN = """
    . . W . .
    . . O . .
    O O B W W
    . . B . .
    . . B . .
"""
FULL = [
    *("B@a1,b1,c1", "O@a2,b2,c2", "W@d1,d2,d3", "N@e1,e2,e3"),
    *("R@c4,d4,e4", "G@c5,d5,e5", "Y@a3,a4,a5", "P@b3,b4,b5"),
]
FULL_DRAWN = """
    Y P G G G
    Y P R R R
    Y P . W N
    O O O W N
    B B B W N
"""


def place(state, *moves):
    """Play each placement after the very shake that it needs."""
    for move in moves:
        cells = [part[-2:] for part in move.split(",")]
        left, bottom = min(ord(cell[0]) for cell in cells), min(int(cell[1]) for cell in cells)
        shaken = [f"{'abc'[ord(column) - left]}{int(row) - bottom + 1}" for column, row in cells]
        state = state.play("shake:" + ",".join(shaken), move)
    return state


def both(moves):
    return [move for move in moves for _ in range(2)]


# Setting up, and a turn


def test_each_player_has_a_board_and_three_marbles_of_eight_colours():
    start = STANDARD.start()
    assert start.boards == ({}, {})
    assert start.supply == (dict.fromkeys("BOWNRGYP", 3),) * 2


def test_a_turn_begins_with_a_shake():
    start = STANDARD.start()
    assert (start.player, start.pattern) == (CHANCE, None)
    assert "shake" in refusal(start, "B@a1,a2,a3")
    assert "shake" in refusal(start, "pass")
    shaken = start.play("shake:a1,a2,b1")
    assert (shaken.player, shaken.pattern) == (0, ("a1", "a2", "b1"))


def test_the_shaker_has_84_equally_likely_arrangements():
    shaker = [column + row for column in "abc" for row in "123"]
    shakes = ["shake:" + ",".join(cells) for cells in combinations(shaker, 3)]
    assert sorted(STANDARD.start().moves()) == shakes
    assert STANDARD.start().chances() == pytest.approx(dict.fromkeys(shakes, 1 / 84))


@pytest.mark.parametrize("shake", ["shake:a1,a2", "shake:a1,a1,a2", "shake:a1,a2,d1"])
def test_a_shake_is_three_different_cells_of_the_shaker(shake):
    assert refusal(STANDARD.start(), shake)


def test_nobody_shakes_twice():
    assert "shake" in refusal(STANDARD.start().play(STRAIGHT), "shake:a1,a2,b1")


def test_a_placement_ends_the_turn_and_the_opponent_shakes_afresh():
    state = place(STANDARD.start(), "R@a1,a2,b1")
    assert state.boards == (grid("R . \n R R"), {})
    assert (state.player, state.pattern, state.scores) == (CHANCE, None, (3, 0))
    assert state.play(STRAIGHT).player == 1


def test_each_player_places_on_their_own_board_from_their_own_marbles():
    state = place(STANDARD.start(), "R@a1,b1,c1", "R@a1,b1,c1")
    assert state.boards == (grid("R R R"), grid("R R R"))


def test_any_colour_that_is_left_may_be_chosen():
    assert colours_offered(STANDARD.start().play(STRAIGHT)) == set("BOWNRGYP")
    state = place(STANDARD.start(), "R@a1,b1,c1", "G@a1,b1,c1").play(STRAIGHT)
    assert colours_offered(state) == set("BOWNGYP")
    assert "red" in refusal(state, "R@a2,b2,c2")


def test_the_three_marbles_are_of_one_colour():
    assert "colour" in refusal(STANDARD.start().play(STRAIGHT), "R@a1,G@a2,B@a3")


@pytest.mark.parametrize("move", ["R@a1", "R@a1,a2", "R@a1,a2,a3,a4", "R@a1,a1,a2"])
def test_a_turn_places_exactly_three_marbles(move):
    assert "three" in refusal(STANDARD.start().play(STRAIGHT), move)


# The pattern

KNIGHT = "shake:a1,a2,b3"
KNIGHT_FROM_EACH_SIDE = """
    . X   |   . . .   |   . X   |   . . .
    X .   |   X X .   |   . X   |   X . .
    X .   |   . . X   |   X .   |   . X X
"""
KNIGHT_IN_A_MIRROR = """
    X .   |   . . .   |   X .   |   . . .
    . X   |   . X X   |   X .   |   . . X
    . X   |   X . .   |   . X   |   X X .
"""


def everywhere(side_by_side):
    """Every place on the board for each of the shapes drawn."""
    rows = [row.split("|") for row in side_by_side.strip().splitlines()]
    places = set()
    for shape in zip(*rows, strict=True):
        cells = sorted((ord(column) - ord("a"), int(row)) for column, row in grid("\n".join(shape)))
        for right in range(5 - max(x for x, _ in cells)):
            for up in range(6 - max(y for _, y in cells)):
                places.add(",".join(f"{'abcde'[x + right]}{y + up}" for x, y in cells))
    return places


def test_the_pattern_goes_anywhere_as_seen_from_any_of_the_four_sides():
    assert cells_offered(STANDARD.start().play(KNIGHT)) == everywhere(KNIGHT_FROM_EACH_SIDE)


def test_a_mirror_image_is_refused():
    assert "mirror" in refusal(STANDARD.start().play(KNIGHT), "R@a3,b1,b2")


def test_the_mirror_option_allows_mirror_images_as_well():
    offered = cells_offered(Terzetto(mirror=True).start().play(KNIGHT))
    assert offered == everywhere(KNIGHT_FROM_EACH_SIDE) | everywhere(KNIGHT_IN_A_MIRROR)


def test_another_pattern_is_refused_and_not_called_a_mirror_image():
    assert "mirror" not in refusal(STANDARD.start().play(KNIGHT), "R@a1,a2,a3")


def test_gaps_in_the_pattern_are_kept_and_may_hold_marbles():
    state = place(SOLO.start(), "B@a2,b1,b2").play("shake:a1,a3,c1")
    assert refusal(state, "R@d1,d2,e1")
    assert state.play("R@a1,a3,c1").boards[0] == grid("""
        R . .
        B B .
        R B R
    """)


def test_only_the_three_marbles_need_be_on_the_board_not_the_whole_shaker():
    state = SOLO.start().play("shake:b1,b2,b3")
    assert state.play("R@a1,b1,c1").boards[0] == grid("R R R")
    assert "f1" in refusal(state, "R@d1,e1,f1")


def test_a_gap_does_not_carry_a_pattern_over_the_edge():
    assert refusal(SOLO.start().play("shake:a1,a3,b1"), "R@a5,b1,b5")


def test_a_marble_needs_an_empty_cell():
    state = place(SOLO.start(), "B@a1,b1,c1").play(STRAIGHT)
    assert state.boards[0] == grid("B B B")
    assert "c1" in refusal(state, "R@c1,d1,e1")


# Passing, and the end


def test_nobody_passes_while_the_pattern_fits():
    assert "fit" in refusal(STANDARD.start().play(STRAIGHT), "pass")


def test_a_pattern_that_does_not_fit_forces_a_pass():
    state = place(STANDARD.start(), *both(CROSS)).play(STRAIGHT)
    assert state.boards[0] == grid(CROSS_DRAWN)
    assert (state.player, list(state.moves())) == (0, ["pass"])


def test_a_pass_changes_the_position():
    state = place(Terzetto(variant="solo", misses=2).start(), *CROSS)
    assert state.play(*MISS) != state


def test_a_player_who_passed_shakes_again_and_a_placement_breaks_the_run_of_passes():
    state = place(STANDARD.start(), *both(CROSS)).play(*MISS)
    state = place(state, "R@a1,a2,b1").play(*MISS)
    assert not state.over
    state = place(state, "G@d1,e1,e2", "R@a4,a5,b5")
    assert (state.over, state.scores) == (False, (12, 15))


def test_two_passes_in_succession_end_the_game_and_more_marbles_win():
    state = place(place(STANDARD.start(), *both(CROSS)).play(*MISS), "R@a1,a2,b1")
    state = state.play(*MISS, STRAIGHT)
    assert not state.over  # the game ends on the pass, not on the shake
    end = state.play("pass")
    assert (end.over, end.scores, end.winners) == (True, (9, 12), (1,))


def test_equal_marbles_tie():
    end = place(STANDARD.start(), *both(CROSS)).play(*MISS, *MISS)
    assert end.boards == (grid(CROSS_DRAWN),) * 2
    assert (end.over, end.scores, end.winners) == (True, (9, 9), ())


def test_the_first_to_place_every_marble_wins_at_once():
    end = place(STANDARD.start(), *both(FULL)[:-1])
    assert end.boards[0] == grid(FULL_DRAWN)
    assert (end.over, end.scores, end.winners) == (True, (24, 21), (0,))


def test_the_second_player_wins_at_once_too():
    state = place(STANDARD.start(), *both(FULL[:-1])).play("shake:a1,a3,c1", "pass")
    end = place(state, FULL[-1])
    assert end.boards[1] == grid(FULL_DRAWN)
    assert (end.over, end.scores, end.winners) == (True, (21, 24), (1,))


@pytest.mark.parametrize("misses", [1, 2, 3, 5])
def test_misses_is_the_number_of_passes_that_end_the_game(misses):
    state = place(Terzetto(misses=misses).start(), *both(CROSS)).play(*MISS * (misses - 1))
    assert not state.over
    assert state.play(*MISS).over


def test_with_equal_turns_the_second_player_may_fill_too_and_tie():
    state = place(Terzetto(equal_turns=True).start(), *both(FULL)[:-1])
    assert not state.over
    tie = place(state, FULL[-1])
    assert (tie.over, tie.scores, tie.winners) == (True, (24, 24), ())
    assert state.play("shake:a1,a3,c1", "pass").winners == (0,)


def test_with_equal_turns_passes_end_the_game_only_as_a_round_ends():
    state = place(Terzetto(equal_turns=True).start(), *both(CROSS), "R@a1,a2,b1")
    state = state.play(*MISS, *MISS)
    assert not state.over
    assert state.play(*MISS).over
    assert not place(state, "R@a1,a2,b1").over


def test_a_shared_shake_serves_both_players_for_one_round():
    state = Terzetto(shared_shake=True).start().play(STRAIGHT, "R@a1,a2,a3")
    assert (state.player, state.pattern) == (1, ("a1", "a2", "a3"))
    assert state.play("G@a1,b1,c1").player == CHANCE


# Trio


def test_trio_takes_three_different_colours_in_any_arrangement():
    state = TRIO.start().play(STRAIGHT)
    here = {move for move in state.moves() if move.count("@a1") and move.count("@a3")}
    assert here == {f"{x}@a1,{y}@a2,{z}@a3" for x, y, z in permutations("BOWNRGYP", 3)}
    assert "different" in refusal(state, "R@a1,a2,a3")
    assert "different" in refusal(state, "R@a1,G@a2,R@a3")


def test_trio_follows_the_shaker_too():
    assert "mirror" in refusal(TRIO.start().play(KNIGHT), "R@a3,G@b1,B@b2")


def trios(diagram):
    """The score of a board with three each of red, green and blue, laid out in three turns."""
    board = grid(diagram)
    reds, greens, blues = ([f"{c}@{cell}" for cell in board if board[cell] == c] for c in "RGB")
    turns = [",".join(marbles) for marbles in zip(reds, greens, blues, strict=True)]
    state = place(TRIO.start(), *both(turns)[:-1])
    assert state.boards[0] == board
    return state.scores[0]


def test_trios_count_across_and_upwards():
    across = """
        B B B
        G G G
        R R R
    """
    upwards = """
        R G B
        R G B
        R G B
    """
    assert trios(across) == trios(upwards) == 3


def test_trios_count_on_both_diagonals_short_ones_included():
    rising = """
        . . R . .
        . R G B .
        R G B . .
        G B . . .
        . . . . .
    """
    falling = """
        R G B . .
        . R G B .
        . . R G B
    """
    assert trios(rising) == trios(falling) == 3


def test_a_trio_is_three_adjacent_marbles_of_one_colour_in_a_straight_line():
    diagram = """
        B B . B .
        . G G . .
        R G R . R
    """
    assert trios(diagram) == 0


def test_exactly_48_sets_of_three_cells_are_a_trio():
    board = [referee.name(x, y) for x in range(5) for y in range(5)]
    blocks = [
        [referee.name(x + dx, y + dy) for dx in range(3) for dy in range(3)]
        for x in range(3)
        for y in range(3)
    ]
    scoring = set()
    for reds in combinations(board, 3):
        state, taken = TRIO.start(), set(reds)
        for red, (one, other) in zip(reds, ("BO", "WN", "GY"), strict=True):
            room = (
                [cell for cell in block if cell not in taken] for block in blocks if red in block
            )
            a, b, *_ = max(room, key=len)
            taken |= {a, b}
            state = place(state, *[f"R@{red},{one}@{a},{other}@{b}"] * 2)
        if state.scores[0]:
            scoring.add(reds)
    assert len(scoring) == 48  # 15 across, 15 upwards and 9 on each diagonal
    for cells in scoring:
        assert ("R", 3) in referee.runs(dict.fromkeys(map(referee.point, cells), "R"))


CROSS_OF_THREE = ["R@c1,G@c2,B@c3", "R@a3,G@b3,B@c4", "B@c5,G@d3,R@e3"]  # blue on c3, c4, c5
CROSS_OF_NONE = ["B@c1,G@c2,R@c3", "R@a3,G@b3,B@c4", "B@c5,G@d3,R@e3"]


def test_trio_ends_when_both_pass_and_most_trios_wins():
    turns = [move for pair in zip(CROSS_OF_NONE, CROSS_OF_THREE, strict=True) for move in pair]
    state = place(TRIO.start(), *turns).play(*MISS)
    assert state.boards[1] == grid("""
        . . B . .
        . . B . .
        R G B G R
        . . G . .
        . . R . .
    """)
    assert not state.over
    assert (state.play(*MISS).scores, state.play(*MISS).winners) == ((0, 1), (1,))


def recolour(placements, colours):
    return [
        ",".join(
            f"{colour}@{cell}" for colour, cell in zip(three, move[2:].split(","), strict=True)
        )
        for move, three in zip(placements, colours.split(), strict=True)
    ]


def test_in_trio_fewer_than_three_colours_left_force_a_pass():
    turns = recolour(FULL[:6], "BOW BOW BOW NRG NRG NRG")
    state = place(TRIO.start(), *both(turns)).play(STRAIGHT)  # which would fit columns a and b
    assert {colour for colour, left in state.supply[0].items() if left} == set("YP")
    assert list(state.moves()) == ["pass"]


def test_in_trio_a_colour_runs_out():
    state = place(TRIO.start(), *both(recolour(FULL[:3], "BOW BNR BGY"))).play(STRAIGHT)
    assert "blue" in refusal(state, "P@e1,B@e2,O@e3")


def test_in_trio_a_full_board_ends_nothing_and_its_owner_still_shakes():
    state = place(TRIO.start(), *both(recolour(FULL, "BOW NRG YPB OWN RGY PBO WNR GYP")))
    assert [len(board) for board in state.boards] == [24, 24]
    assert state.player == CHANCE
    assert not state.play(*MISS).over
    assert state.play(*MISS, *MISS).over


# Solo


def test_solo_has_one_board_and_is_won_with_all_24_marbles():
    end = place(SOLO.start(), *FULL)
    assert end.boards == (grid(FULL_DRAWN),)
    assert (SOLO.seats, end.over, end.scores, end.winners) == (1, True, (24,), (0,))


def test_solo_is_lost_on_the_first_pass():
    state = place(SOLO.start(), *CROSS).play(STRAIGHT)
    assert state.boards == (grid(CROSS_DRAWN),)
    assert not state.over
    end = state.play("pass")
    assert (end.over, end.scores, end.winners) == (True, (9,), ())


def test_solo_is_lost_even_one_set_short():
    end = place(SOLO.start(), *FULL[:-1]).play("shake:a1,a3,c1", "pass")
    assert (end.over, end.scores, end.winners) == (True, (21,), ())


def test_solo_with_two_misses_forgives_one():
    state = place(Terzetto(variant="solo", misses=2).start(), *CROSS).play(*MISS)
    assert not state.over
    assert state.play(*MISS).over
