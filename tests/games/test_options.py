"""Games as values: their options, what they refuse, equality and repr."""

import pickle

import pytest

from gamelib import Terzetto, Tricole, Triplets
from tests.variants import VARIANTS


@pytest.mark.parametrize(
    ("rules", "options", "words"),
    [
        (Triplets, {"players": 1}, "players 2 4"),
        (Triplets, {"players": 5}, "players 2 4"),
        (Triplets, {"players": "2"}, "players"),
        (Triplets, {"teams": True}, "teams 4"),
        (Triplets, {"teams": True, "players": 3}, "teams 4"),
        (Triplets, {"quick": "no"}, "quick True False"),
        (Triplets, {"placement": "drop"}, "placement rows gravity free"),
        (Triplets, {"columns": 1}, "columns 2 16"),
        (Triplets, {"columns": 17}, "columns 2 16"),
        (Triplets, {"columns": 7.5}, "columns"),
        (Triplets, {"rows": 1}, "rows 2 16"),
        (Triplets, {"rows": 17}, "rows 2 16"),
        (Triplets, {"line": 1}, "line 2"),
        (Triplets, {"colours": 0}, "colours"),
        (Triplets, {"colours": 5}, "colours"),
        (Triplets, {"colours": 3, "players": 3}, "colours"),
        (Triplets, {"pieces": 0}, "pieces"),
        (Triplets, {"pieces": 1}, "starting"),
        (Triplets, {"draft": ("BOWN",)}, "draft"),
        (Triplets, {"draft": ("BOW", "NRGYP")}, "draft"),
        (Triplets, {"draft": ("BOWN", "BGYP")}, "draft"),
        (Triplets, {"draft": ("BOWN", "RGYX")}, "draft"),
        (Triplets, {"draft": 3}, "draft"),
        (Terzetto, {"variant": "duo"}, "variant standard trio solo"),
        (Terzetto, {"misses": 0}, "misses"),
        (Terzetto, {"mirror": "yes"}, "mirror"),
        (Tricole, {"scoresheet": "both"}, "scoresheet own shared"),
        (Tricole, {"passing": None}, "passing"),
    ],
)
def test_a_wrong_option_is_named_with_what_is_allowed(rules, options, words):
    with pytest.raises(ValueError) as caught:
        rules(**options)
    assert [word for word in words.split() if word not in str(caught.value)] == []


@pytest.mark.parametrize(
    ("rules", "valid"), [(Triplets, "placement"), (Terzetto, "mirror"), (Tricole, "scoresheet")]
)
def test_an_unknown_option_is_named_with_the_valid_ones(rules, valid):
    with pytest.raises(TypeError, match=f"(?s)speed.*{valid}"):
        rules(speed=1)


def test_options_are_given_by_name():
    with pytest.raises(TypeError):
        Triplets(3)


@pytest.mark.parametrize(
    ("options", "resolved"),
    [
        ({}, (8, 4, 8)),
        ({"players": 3}, (6, 2, 8)),
        ({"players": 4}, (8, 2, 8)),
        ({"columns": 3, "rows": 3, "colours": 1}, (3, 1, 5)),  # rounded up
        ({"columns": 16, "rows": 16}, (16, 4, 32)),
    ],
)
def test_rows_colours_and_pieces_follow_from_the_other_options(options, resolved):
    game = Triplets(**options)
    assert (game.rows, game.colours, game.pieces) == resolved


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Triplets(), Triplets(rows=8, colours=4, pieces=8, draft=("BOWN", "RGYP"))),
        (Triplets(players=3), Triplets(players=3, rows=6)),
        (Triplets(draft=("BRGY", "OWNP")), Triplets(draft=["BRGY", "OWNP"])),
        (Terzetto(), Terzetto(misses=2)),
        (Terzetto(variant="solo"), Terzetto(variant="solo", misses=1)),
        (Tricole(), Tricole(scoresheet="own")),
    ],
    ids=repr,
)
def test_games_with_the_same_rules_are_equal(one, other):
    assert (one, hash(one), one.start()) == (other, hash(other), other.start())


def test_games_with_different_rules_differ():
    assert len(set(VARIANTS)) == len({game.start() for game in VARIANTS}) == len(VARIANTS)


@pytest.mark.parametrize("game", VARIANTS, ids=repr)
def test_a_game_survives_its_repr_and_pickling(game):
    assert eval(repr(game), {type(game).__name__: type(game)}) == game
    assert pickle.loads(pickle.dumps(game)) == game


def test_a_game_cannot_be_changed():
    game = Tricole()
    with pytest.raises(AttributeError):
        game.passing = False
    assert game.replace(passing=False) == Tricole(passing=False) != game
