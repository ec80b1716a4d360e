import pytest

from gamelib import (
    CHANCE,
    Game,
    IllegalMove,
    Terzetto,
    Tricole,
    Triplets,
    move_table,
    replay,
    simulate,
    win_rates,
)
from tests.house_rules import (
    HOUSE_RULES,
    BlockedCell,
    BrownPenalty,
    ExtraTurn,
    LoadedShaker,
    Nim,
    OneReshake,
    PieRule,
)


def test_extra_turn_after_scoring():
    state = ExtraTurn().start().play("B@c1", "B@c2", "B@c3")
    assert (state.scores, state.player) == ((1, 0), 0)
    assert state.play("R@a1").player == 1


@pytest.mark.parametrize("placement", ["rows", "gravity", "free"])
def test_a_blocked_cell_stays_empty_and_the_rest_fills(placement):
    end = replay(simulate(BlockedCell(placement=placement), games=1, seed=1), 0)
    assert end.blocked == {"d4"}
    assert len(end.board) == 63
    assert "d4" not in end.board


def test_a_blocked_cell_is_refused_by_name():
    with pytest.raises(IllegalMove, match="b1 is blocked"):
        BlockedCell(blocked="b1").start().play("B@b1")


def test_brown_costs_what_the_option_says():
    moves = "B@c3", "R@c3", "Y@c3", "pass"
    assert BrownPenalty().start().play(*moves).scores == (-1, 0)
    assert BrownPenalty(penalty=5).start().play(*moves).scores == (-5, 0)


def test_greedy_avoids_the_penalty():
    turns = move_table(simulate(BrownPenalty(penalty=10), "greedy", games=20, seed=1))
    assert turns.points.min() == 0


def test_the_pie_rule_hands_over_the_first_move():
    opened = PieRule().start().play("B@d1")
    swapped = opened.play("SWAP")
    assert "swap" in opened.moves()
    assert "swap" not in swapped.moves()
    assert (swapped.player, swapped.supply[1]["B"], swapped.supply[0]["R"]) == (0, 7, 8)
    with pytest.raises(IllegalMove, match="swap is not on offer"):
        swapped.play("swap")


def test_one_reshake_for_each_player():
    state = OneReshake().start().play("shake:a1,a2,a3", "reshake")
    assert (state.player, state.memory["reshakes"]) == (CHANCE, (0, 1))
    state = state.play("shake:a1,a2,b1")
    assert state.player == 0
    assert "reshake" not in state.moves()
    assert "reshake" in state.play("B@a1,a2,b1", "shake:a1,a2,a3").moves()


class LoadedLater(Terzetto):
    def weight(self, position, move):
        return 3 if position.scores[0] >= 0 and self.covers(move, self.cell("b2")) else 1


@pytest.mark.parametrize("game", [LoadedShaker(), LoadedLater()], ids=repr)
@pytest.mark.parametrize("bot", ["random", lambda state, rng: state.moves()[0]])
def test_a_loaded_shaker_is_loaded_in_simulations(game, bot, monkeypatch):
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")
    exact = sum(p for move, p in game.start().chances().items() if "b2" in move)
    assert exact == pytest.approx(28 * 3 / (28 * 3 + 56))
    turns = move_table(simulate(game, bot, games=70, seed=1))
    assert turns.shake.str.contains("b2").mean() == pytest.approx(exact, abs=0.06)


@pytest.mark.parametrize("game", [*HOUSE_RULES, Nim()], ids=repr)
def test_compiles_and_plays_as_it_does_interpreted(game, monkeypatch):
    bots = ["greedy", "random"]
    compiled = simulate(game, bots, games=6, seed=3)
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")
    interpreted = simulate(game, bots, games=6, seed=3)
    assert compiled.equals(interpreted)
    assert replay(interpreted, 5).over
    pytest.importorskip("llvmlite")
    assert (compiled.attrs["engine"], interpreted.attrs["engine"]) == ("compiled", "interpreted")


def test_a_fourth_game_has_the_win_rate_that_arithmetic_gives():
    wins = [0.0, 1.0]  # the mover's chance with n stones left, at random
    for n in range(2, 11):
        wins.append(1 - (wins[n - 1] + wins[n - 2]) / 2)
    first = win_rates(simulate(Nim(), games=20_000, seed=1)).loc["player 1"]
    assert first.low < wins[10] < first.high


class NoCorners(Terzetto):
    """No marble may go in a corner."""

    def allows(self, position, move):
        corners = [self.cell(name) for name in ("a1", "a5", "e1", "e5")]
        return position.player == CHANCE or not any(self.covers(move, c) for c in corners)


def test_a_forbidden_move_is_never_played_and_forces_a_pass():
    with pytest.raises(IllegalMove, match="No marble may go in a corner"):
        NoCorners().start().play("shake:a1,a2,a3", "B@a1,a2,a3")
    results = simulate(NoCorners(), games=10, seed=1)
    for number in results.index:
        assert not any({"a1", "a5", "e1", "e5"} & set(b) for b in replay(results, number).boards)


def test_a_house_rule_is_not_the_game_that_it_changes():
    assert ExtraTurn() != Tricole()
    assert ExtraTurn().start() != Tricole().start()
    assert repr(BrownPenalty(penalty=2, passing=False)) == "BrownPenalty(passing=False, penalty=2)"


def test_a_misspelt_hook_is_pointed_out():
    with pytest.warns(UserWarning, match="did you mean allows"):

        class Mistake(Triplets):
            def allow(self, position, move):
                return False


def test_a_misspelt_field_is_an_error():
    class Mistake(Tricole):
        memory = {"count": 0}

        def apply(self, position, move):
            position.cuont = 1

    with pytest.raises(AttributeError, match="cuont"):
        Mistake().start().play("pass")


@pytest.mark.parametrize(
    "body",
    [
        {"memory": {"player": 0}},
        {"memory": {"x": 0.5}},
        {"named_moves": "swap"},
        {"named_moves": ("a b",)},
    ],
)
def test_bad_declarations_are_refused_at_once(body):
    with pytest.raises(ValueError, match=next(iter(body))):
        type("Bad", (Tricole,), body)


class Stuck(Game):
    named_moves = ("go",)
    memory = {"steps": 0}
    limit: int = 2

    def allows(self, position, move):
        return position.steps < self.limit

    def apply(self, position, move):
        position.steps += 1


@pytest.mark.parametrize("bot", ["random", lambda state, rng: "go"])
def test_faulty_rules_are_reported_with_their_moves(bot):
    with pytest.raises(ValueError, match=r"no legal move.*Stuck\(\).start\(\).play\('go', 'go'\)"):
        simulate(Stuck(), bot, games=3)
    with pytest.raises(ValueError, match="did not end within 10,000 moves"):
        simulate(Stuck(limit=10**6), bot, games=3)


def test_a_rule_with_options_is_not_accused_of_changing_its_local_variables(capsys):
    class CatchUp(Tricole):
        points: int = 1

        def apply(self, position, move):
            behind = position.scores[0] < position.scores[1]
            super().apply(position, move)
            position.scores[0] += self.points * behind

    simulate(CatchUp(), games=2, seed=1)
    assert capsys.readouterr().err == ""
