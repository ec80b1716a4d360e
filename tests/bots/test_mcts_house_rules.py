"""MCTS follows a house rule or a new game, and never answers for the old rule.

Most of these run interpreted: each class of rules would otherwise be compiled afresh.
"""

import numpy as np
import pytest

from gamelib import CHANCE, MCTS, Game, Terzetto, bot
from gamelib._bots.advice import outlook
from gamelib._bots.mcts import Search
from gamelib.games.strategies import strategy_of
from tests.bots.helpers import random_states
from tests.house_rules import HOUSE_RULES, LoadedShaker, Nim

SHAKE = "shake:a1,a2,b1"


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")


@pytest.mark.parametrize("game", HOUSE_RULES, ids=repr)
def test_every_candidate_is_legal(game):
    states = random_states(game, games=1)
    for state in states[1], states[-2]:
        assert set(MCTS(simulations=10).analyse(state, seed=1).index) <= set(state.moves())
        assert bot("easy")(state, np.random.default_rng(1)) in state.moves()


def test_a_fourth_game_is_played_well_and_alike_when_compiled(monkeypatch):
    tables = [MCTS(simulations=300).analyse(Nim(stones=n), seed=1) for n in (7, 8, 9)]
    assert [table.index[0] for table in tables[:2]] == ["one", "two"]
    assert [table.value.iloc[0] for table in tables] == [1, 1, 0]
    monkeypatch.delenv("GAMELIB_INTERPRET")
    assert tables[1].equals(MCTS(simulations=300).analyse(Nim(stones=8), seed=1))


def test_a_seat_that_moves_twice_plays_for_itself_both_times():
    class Again(Nim):
        """Whoever takes one stone takes again."""

        def apply(self, position, move):
            seat = position.player
            super().apply(position, move)
            if move == self.move("one"):
                self.give_turn(position, seat)

    best = MCTS(simulations=200).analyse(Again(stones=3), seed=1)
    assert best.value.to_dict() == {"one": 1, "two": 0}


class NoBlue(Terzetto):
    def allows(self, position, move):
        return not any(self.colour_of(move, n) == self.colour("B") for n in range(3))


class PurpleCentreWins(Terzetto):
    def apply(self, position, move):
        seat = position.player
        super().apply(position, move)
        if seat != CHANCE and self.colour_at(position, self.cell("c3"), seat) == self.colour("P"):
            position.scores[seat] = 100
            position.over = True


@pytest.mark.parametrize("variant", ["standard", "trio"])
def test_colours_are_not_taken_to_be_alike(variant):
    state = PurpleCentreWins(variant=variant).start().play("shake:a1,b2,c3")
    assert state.play(MCTS(simulations=1)(state)).winners == (0,)


@pytest.mark.parametrize("variant", ["standard", "trio"])
def test_a_suggestion_that_is_forbidden_is_not_played(variant):
    state = NoBlue(variant=variant).start().play("shake:a1,a3,c3")
    assert not any("B" in move for move in MCTS(simulations=3).analyse(state, seed=1).index)


class OneColourTrio(Terzetto):
    """Lines score as in Trio, but a turn's marbles are all of one colour."""

    variant: str = "trio"

    def list_moves(self, position, moves):
        if position.player == CHANCE:
            super().list_moves(position, moves)
            return
        board = self.board_in(position, position.player)
        colours = position.colours_in_well_of[position.player]
        for shape in self.shaker_in_use.shapes_for[position.shake_on_show]:
            moves.add_placings(board.room_for(shape), colours, shape)
        if not len(moves):
            moves.add(self.move("pass"))


def test_a_suggestion_that_is_not_on_offer_is_not_played():
    state = OneColourTrio().start().play("shake:a1,a3,c3")
    assert set(MCTS(simulations=3).analyse(state, seed=1).index) <= set(state.moves())


def test_shakes_are_merged_only_under_the_shipped_rules():
    def outcomes(game):
        return Search(game.start(), 1, 1).run()._nodes[0].count

    assert outcomes(Terzetto()) == 13
    assert outcomes(LoadedShaker()) == 84


def test_the_hard_level_does_not_consult_solo_under_a_house_rule():
    assert strategy_of(Terzetto()).shortlist(Terzetto().start().play(SHAKE))
    assert strategy_of(LoadedShaker()).shortlist(LoadedShaker().start().play(SHAKE)) == ()


class Gamble(Game):
    """Settle for a draw, or toss a loaded coin for the game."""

    heads: int = 1
    named_moves = ("settle", "toss", "heads", "tails")

    def allows(self, position, move):
        return (position.player == CHANCE) == (move in (self.move("heads"), self.move("tails")))

    def weight(self, position, move):
        return self.heads if move == self.move("heads") else 2

    def apply(self, position, move):
        position.scores[0] = int(move == self.move("heads"))
        position.scores[1] = int(move == self.move("tails"))
        position.player = CHANCE
        position.over = move != self.move("toss")


def test_chance_is_weighed_and_never_proved_away():
    assert MCTS(simulations=500)(Gamble(heads=1).start(), 1) == "settle"
    table = MCTS(simulations=1000).analyse(Gamble(heads=6), seed=1)
    assert list(table.index) == ["toss", "settle"]
    assert list(table.proved) == [False, True]
    assert table.value["toss"] == pytest.approx(0.75, abs=0.05)
    assert not outlook(Gamble(heads=6).start().play("toss"), seconds=0.01).exact


def test_rules_that_stick_give_an_error_only_when_they_do():
    class Stuck(Nim):
        def allows(self, position, move):
            return position.left > 5

    assert MCTS(simulations=20)(Stuck().start()) in ("one", "two")
    with pytest.raises(ValueError, match=r"no legal move in Stuck\(stones=5\)"):
        MCTS(simulations=20)(Stuck(stones=5).start())
