"""Our games against DeepMind's OpenSpiel, an independent implementation."""

import random

import pytest

from gamelib import CHANCE, Tricole, Triplets
from tests.house_rules import Hex, Reversi
from tests.variants import CLASSIC, TIC_TAC_TOE, VARIANTS

pyspiel = pytest.importorskip("pyspiel", reason="open_spiel has no wheel for this machine")


def returns(state):
    """Each seat's result as OpenSpiel counts it: 1 to win, -1 to lose, 0 for no winner."""
    seats = range(state.game.seats)
    return [(1.0 if seat in state.winners else -1.0) if state.winners else 0.0 for seat in seats]


def play_both(ours, theirs, action_of, games):
    """Play the same random moves in both programs, and return the results that came up."""
    rng, results = random.Random(1), set()
    for _ in range(games):
        state, twin = ours.start(), theirs.new_initial_state()
        while not twin.is_terminal():
            assert state.player == twin.current_player()
            assert sorted(map(action_of, state.moves())) == twin.legal_actions()
            move = rng.choice(state.moves())
            state = state.play(move)
            twin.apply_action(action_of(move))
        assert (state.over, returns(state)) == (True, twin.returns())
        results.add(state.winners)
    return results


def column(move):
    return ord(move[2]) - ord("a")


@pytest.mark.parametrize(
    ("columns", "rows", "line"),
    [(7, 6, 4), (4, 4, 4), (5, 4, 4), (4, 5, 3), (8, 8, 5), (9, 7, 4), (5, 12, 4), (16, 16, 6)],
)
def test_connect_four_move_for_move(columns, rows, line):
    ours = Triplets(columns=columns, rows=rows, line=line, placement="gravity", **CLASSIC)
    theirs = pyspiel.load_game("connect_four", {"columns": columns, "rows": rows, "x_in_row": line})
    assert play_both(ours, theirs, column, games=200) >= {(0,), (1,)}


def test_tic_tac_toe_move_for_move():
    def square(move):
        return 3 * (int(move[3]) - 1) + column(move)

    theirs = pyspiel.load_game("tic_tac_toe")
    assert play_both(TIC_TAC_TOE, theirs, square, games=500) == {(0,), (1,), ()}


@pytest.mark.parametrize("size", [2, 3, 7, 11, 16])
def test_hex_move_for_move(size):
    def square(move):
        return size * (int(move[3:]) - 1) + column(move)

    theirs = pyspiel.load_game("hex", {"board_size": size})
    assert play_both(Hex(size=size), theirs, square, games=200 // size) == {(0,), (1,)}


def test_reversi_move_for_move():
    def square(move):
        return 64 if move == "pass" else 8 * (int(move[3]) - 1) + column(move)

    assert play_both(Reversi(), pyspiel.load_game("othello"), square, games=40) >= {(0,), (1,)}


class Adapter(pyspiel.Game):
    """One of our games as an OpenSpiel game. A move gets its number when it is first listed."""

    def __init__(self, game):
        kinds, shakes = pyspiel.GameType, len(game.start().chances())
        kind = kinds(
            short_name="gamelib",
            long_name=repr(game),
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC
            if shakes
            else kinds.ChanceMode.DETERMINISTIC,
            information=kinds.Information.PERFECT_INFORMATION,
            utility=kinds.Utility.ZERO_SUM if game.seats == 2 else kinds.Utility.GENERAL_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=game.seats,
            min_num_players=game.seats,
            provides_information_state_string=False,
            provides_information_state_tensor=False,
            provides_observation_string=False,
            provides_observation_tensor=False,
        )
        limits = pyspiel.GameInfo(
            num_distinct_actions=300_000 if getattr(game, "variant", "") == "trio" else 8000,
            max_chance_outcomes=shakes,
            num_players=game.seats,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if game.seats == 2 else None,
            max_game_length=256,
        )
        super().__init__(kind, limits, {})
        self.rules = game
        self.moves = []
        self.numbers = {}
        self.ends = set()

    def number(self, move):
        if move not in self.numbers:
            self.numbers[move] = len(self.moves)
            self.moves.append(move)
        return self.numbers[move]

    def new_initial_state(self):
        return AdaptedState(self)


class AdaptedState(pyspiel.State):
    def __init__(self, adapter):
        super().__init__(adapter)
        self.ours = adapter.rules.start()

    def current_player(self):
        special = {None: pyspiel.PlayerId.TERMINAL, CHANCE: pyspiel.PlayerId.CHANCE}
        return special.get(self.ours.player, self.ours.player)

    def _legal_actions(self, player):
        return sorted(map(self.get_game().number, self.ours.moves()))

    def chance_outcomes(self):
        number = self.get_game().number
        return sorted((number(move), chance) for move, chance in self.ours.chances().items())

    def _apply_action(self, action):
        self.ours = self.ours.play(self.get_game().moves[action])
        if self.ours.over:
            self.get_game().ends.add(self.ours)

    def _action_to_string(self, player, action):
        return self.get_game().moves[action]

    def is_terminal(self):
        return self.ours.over

    def returns(self):
        return returns(self.ours)

    def __str__(self):
        return str(self.ours)


@pytest.mark.parametrize("game", VARIANTS, ids=repr)
def test_open_spiels_own_check_of_a_game(game):
    adapter = Adapter(game)
    pyspiel.random_sim_test(adapter, num_sims=1, serialize=False, verbose=False)
    assert adapter.ends


def test_that_check_notices_a_broken_game():
    class Stutter(Tricole):
        def list_moves(self, position, moves):
            super().list_moves(position, moves)
            moves.add(self.move("pass"))

    with pytest.raises(pyspiel.SpielError):
        pyspiel.random_sim_test(Adapter(Stutter()), num_sims=1, serialize=False, verbose=False)
