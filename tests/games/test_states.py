"""States as values: equality, immutability, and how moves may be spelt."""

import copy
import pickle

import pytest

from gamelib import IllegalMove, Terzetto, Tricole, Triplets

ROW_1 = "B@a1 R@b1 O@c1 G@d1 W@e1 Y@f1 N@g1 P@h1"
ROW_1_IN_ANOTHER_ORDER = "O@c1 R@b1 B@a1 G@d1 W@e1 Y@f1 N@g1 P@h1"
ROW_2 = ROW_1.replace("1", "2")
LINE = "shake:a1,a2,a3"


def after(game, moves):
    return game.start().play(*moves.split())


@pytest.mark.parametrize(
    ("game", "one_way", "another"),
    [
        (Tricole(), "B@a1 R@c3 Y@c3", "Y@c3 B@a1 R@c3"),
        (Tricole(), "B@a1 R@c3", "pass B@a1 pass R@c3"),
        (Triplets(starting_rule=False), "B@a1 R@b1 O@c1", "O@c1 R@b1 B@a1"),
        (Triplets(starting_rule=False), "B@a1 R@b1 B@h1 R@c1", "B@h1 R@c1 B@a1 R@b1"),
        (  # a starting order that is spent no longer counts
            Triplets(),
            f"{ROW_1} {ROW_2}",
            f"{ROW_1_IN_ANOTHER_ORDER} {ROW_1_IN_ANOTHER_ORDER.replace('1', '2')}",
        ),
        (  # nor does a shake that has been used
            Terzetto(variant="solo"),
            f"{LINE} R@a1,a2,a3 shake:a1,a2,b1 G@d1,d2,e1",
            "shake:b2,b3,c2 G@d1,d2,e1 shake:a2,b2,c2 R@a1,a2,a3",
        ),
    ],
)
def test_the_same_position_is_equal_however_it_was_reached(game, one_way, another):
    one, other = after(game, one_way), after(game, another)
    assert one.history != other.history
    assert (one, hash(one), one.moves()) == (other, hash(other), other.moves())


@pytest.mark.parametrize(
    ("game", "one_way", "another"),
    [
        (Triplets(), ROW_1, ROW_1_IN_ANOTHER_ORDER),  # the order is still to be repeated
        (Tricole(), "B@a1 R@c3", "pass B@a1 R@c3"),  # whose turn it is
        (Tricole(), "B@a1 pass", "pass B@a1"),  # whether a pass would end the game
        (Tricole(), "B@c1 B@c2 B@c3 R@e1", "R@e1 B@c1 B@c2 B@c3"),  # who scored
        (Terzetto(), LINE, "shake:a1,a2,b1"),
        (Terzetto(), f"{LINE} R@a1,a2,a3", f"{LINE} G@a1,a2,a3"),
    ],
)
def test_positions_that_only_look_alike_differ(game, one_way, another):
    assert after(game, one_way) != after(game, another)


@pytest.mark.parametrize(
    ("game", "typed", "spelt"),
    [
        (Tricole(), [" b @ C3 ", "PASS"], ("B@c3", "pass")),
        (Triplets(), ["o@A1"], ("O@a1",)),
        (Terzetto(), ["Shake: B1, a2, a1", "r@C2, b3,b2"], ("shake:a1,a2,b1", "R@b2,b3,c2")),
        (
            Terzetto(variant="trio"),
            ["shake:a1,a2,b1", "b@c2, r@b2, g@b3"],
            ("shake:a1,a2,b1", "R@b2,G@b3,B@c2"),
        ),
    ],
)
def test_play_takes_any_case_spacing_and_order_and_history_has_one_spelling(game, typed, spelt):
    assert game.start().play(*typed).history == spelt


@pytest.mark.parametrize("move", ["", "c3", "B@", "@c3", "B@c0", "X@c1", "B@c1 R@c2", "resign"])
@pytest.mark.parametrize("game", [Triplets(), Tricole()], ids=repr)
def test_nonsense_is_an_illegal_move_and_a_value_error(game, move):
    with pytest.raises(IllegalMove) as caught:
        game.start().play(move)
    assert isinstance(caught.value, ValueError)
    assert move in str(caught.value)


def test_an_illegal_move_among_several_changes_nothing():
    state = after(Tricole(), "B@c1")
    with pytest.raises(IllegalMove, match="B@c1"):
        state.play("R@c2", "B@c1")
    assert (state.board, state.history) == ({"c1": "B"}, ("B@c1",))


def test_a_state_cannot_be_changed():
    state = after(Triplets(), "B@a1")
    with pytest.raises(TypeError):
        state.board["b1"] = "R"
    with pytest.raises(AttributeError):
        state.scores = (9, 0)
    assert state == after(Triplets(), "B@a1")


@pytest.mark.parametrize(
    ("game", "moves"), [(Triplets(), ROW_1), (Terzetto(), LINE), (Tricole(), "B@c1 B@c2 B@c3")]
)
def test_a_state_survives_copying_and_pickling(game, moves):
    state = after(game, moves)
    for twin in (copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert (twin, twin.history) == (state, state.history)
