"""No verdict, chart or mean says more than the games do."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from gamelib import (
    MCTS,
    Game,
    Tricole,
    Triplets,
    bot,
    compare,
    playtests,
    replay,
    report,
    simulate,
    sweep,
    win_rates,
)
from tests.house_rules import HeadStart, Misere
from tests.variants import TIC_TAC_TOE


def table_of(*wins, games):
    """Games that each seat won by a point so many times. The others were drawn 1-1."""
    winner = np.repeat([*range(len(wins)), -1], [*wins, games - sum(wins)])
    scores = {f"score_{seat}": 1 + (winner == seat) for seat in range(len(wins))}
    table = pd.DataFrame({"winner": pd.Series(winner).where(winner >= 0), **scores, "turns": 9})
    table.attrs = {"seats": len(wins), "sides": len(wins), "same_players": True}
    return table


def title(found, *measure):
    return " ".join(found.plot(*measure, ax=Figure().subplots()).get_title("left").split())


def first_move(state, rng):
    return state.moves()[0]


def any_move(state, rng):
    return rng.choice(state.moves())


@pytest.mark.parametrize(
    ("wins", "verdict"),
    [
        ((4000, 3900), "fair"),
        ((8, 7), "no contest"),
        ((0, 0), "no contest"),
        ((900, 500), "unfair"),
        ((540, 450, 380, 300), "unfair"),
        ((2300, 2250, 2200, 2250), "fair"),
    ],
)
def test_a_gap_is_judged_by_how_many_games_are_won(wins, verdict):
    assert report(table_of(*wins, games=10_000)).verdicts.verdict[0] == verdict


def test_a_few_drawn_games_ask_only_for_enough_to_show_no_contest():
    verdict = report(table_of(0, 0, games=20)).verdicts.iloc[0]
    assert verdict.verdict == "undecided"
    assert "have no winner" in verdict.text
    assert verdict.more_games < 200
    assert report(table_of(0, 0, games=20 + verdict.more_games)).verdicts.verdict[0] == "no contest"


def test_a_rough_gap_near_the_tolerance_does_not_ask_for_the_earth():
    assert 1000 < report(table_of(10, 9, games=24)).verdicts.more_games[0] < 5000


def test_a_sweep_owns_up_to_a_best_that_is_mostly_drawn():
    assert "have no winner" in repr(sweep(Triplets(), {"line": [4]}, games=200, seed=1))


@pytest.mark.parametrize("games", [4, 100])
def test_a_game_that_nobody_wins_is_not_crowned(games):
    found = sweep(TIC_TAC_TOE, {"line": [4, 3]}, games=games, seed=1)
    assert found.best.line == 3
    assert "line=4 (no contest)" in repr(found)
    assert title(sweep(TIC_TAC_TOE, {"line": [4]}, games=100, seed=1)).startswith("No contest")


@pytest.mark.parametrize(("before", "after"), [((92, 2), (2, 92)), ((30, 60, 5), (30, 5, 60))])
def test_an_advantage_that_changes_hands_is_a_change(before, after):
    found = compare({"box": table_of(*before, games=100), "rule": table_of(*after, games=100)})
    assert title(found).endswith("with rule")


def test_a_better_bot_does_not_make_a_game_unfair():
    found = compare([Tricole(), Tricole(passing=False)], ["random", "greedy"], 100, seed=1)
    for verdicts in found.verdicts, report(found.tables["Tricole()"]).verdicts:
        assert set(verdicts.verdict) == {"undecided"}
        assert verdicts.text.str.contains("different players").all()
    assert "not a fair game" in " ".join(
        repr(sweep(Tricole(), {"passing": [True]}, bots=["random", "greedy"], games=10)).split()
    )


def test_tricoles_stall_is_reported_with_its_shape():
    levels = {"strong": MCTS(simulations=1000), "greedy": "greedy"}
    found = report(Tricole(), levels, [20, 100], skill=False, seed=1)
    assert "Play stalls" in " ".join(found.warnings.query("bots == 'strong'").text)
    assert found.warnings.query("bots == 'greedy'").empty
    assert len(found.plot("points", ax=Figure().subplots()).patches) == len(levels)


def test_weak_play_that_scores_little_is_no_stall():
    found = report(Triplets(), ["greedy", "random"], 100, skill=False, seed=1)
    assert "stalls" not in repr(found)


def test_people_who_score_less_than_random_play_have_stalled():
    passed = Tricole().start().play("pass", "pass")
    quiet = [Tricole().start().play(f"B@c{n}", "pass", "pass") for n in range(1, 6)]
    levels = {"Friday": playtests([passed, *quiet]), "random": "random"}
    assert "Play stalls" in report(Tricole(), levels, 100, skill=False, seed=1).warnings.text[0]


@pytest.mark.parametrize(
    ("values", "misleads"),
    [
        (np.repeat([3, 5, 11, 20, 45], [80, 92, 7, 32, 39]), True),
        (np.repeat([10, 50], 100), True),
        (np.random.default_rng(1).poisson(40, 200), False),
        (np.repeat([0, 1], [150, 50]), False),
        (np.full(50, 64), False),
    ],
)
def test_which_means_mislead(values, misleads):
    table = table_of(len(values), 0, games=len(values)).assign(turns=values)
    assert ("length" in set(report(table).warnings.measure)) == misleads


def test_one_game_played_over_and_over_counts_once(capsys):
    found = report(TIC_TAC_TOE, first_move, 60, skill=False, seed=1)
    assert set(found.measures.games) == {1}
    assert found.verdicts.verdict[0] == "undecided"
    assert "60 games hold only 1 distinct game" in found.verdicts.text[0]
    assert found.plot("length", ax=Figure().subplots())
    assert win_rates(found.tables["first_move"]).low["player 1"] < 0.25
    assert "1 distinct game" in capsys.readouterr().err
    grid = {"line": [2, 3]}
    found = compare([TIC_TAC_TOE.replace(line=2), TIC_TAC_TOE], first_move, 30)
    assert set(found.differences.games) == {1}
    for goal in "fairest", lambda games: games.turns.mean():
        swept = " ".join(repr(sweep(TIC_TAC_TOE, grid, goal, first_move, 30, seed=1)).split())
        assert "cannot separate" in swept
        assert "games hold only 1 distinct game" in swept


def test_a_run_joined_to_itself_counts_once():
    first, second = (simulate(Triplets(), games=100, seed=seed) for seed in (1, 2))
    assert win_rates(pd.concat([first] * 5)).round(9).equals(win_rates(first).round(9))
    assert "only 100 distinct games" in report(pd.concat([first] * 5)).verdicts.text[0]
    assert report(pd.concat([first, second])).measures.games[0] == 200


def test_games_that_repeat_by_chance_all_count():
    found = report(
        TIC_TAC_TOE.start().play("B@a1", "O@b2", "B@c3", "O@a2"), any_move, 300, skill=False
    )
    assert found.tables["any_move"].moves.nunique() < 100
    assert found.summary.games["any_move"] == "300"


@pytest.mark.parametrize(
    "altered",
    [
        lambda t: t.assign(winner=t.winner + 1),
        lambda t: t.assign(winner=t.winner - 1),
        lambda t: t.assign(winner=t.winner + 1)[t.winner.fillna(1) == 0],
        lambda t: t.assign(winner=t.winner.fillna(0)),
        lambda t: t.assign(winner=t.winner.map({0: "Ann", 1: "Bo"})),
        lambda t: t.assign(winner=t.winner == 0),
        lambda t: t.assign(winner=t.winner / 2),
        lambda t: t.assign(score_1=t.score_1 + 3),
        lambda t: t.assign(score_0=t.score_0.astype(str)),
    ],
)
@pytest.mark.parametrize("read", [win_rates, report])
def test_an_altered_table_is_refused(altered, read):
    with pytest.raises(ValueError, match="altered"):
        read(altered(simulate(Triplets(), games=100, seed=1)))


@pytest.mark.parametrize(("rule", "read"), [(HeadStart(points=0.5), win_rates), (Misere(), report)])
def test_a_house_rules_winners_cannot_be_swapped(rule, read):
    table = simulate(rule, games=50, seed=1)
    read(table)
    with pytest.raises(ValueError, match="altered"):
        read(table.assign(winner=1 - table.winner))


def test_a_table_that_only_changed_its_form_is_read(tmp_path):
    table = simulate(Triplets(), games=100, seed=1)
    table.to_csv(tmp_path / "games.csv")
    same = [
        pd.read_csv(tmp_path / "games.csv"),
        table.assign(winner=table.winner.fillna(-1)),
        table.astype({"winner": "category"}),
        table[["winner"]],
    ]
    assert all(win_rates(other).equals(win_rates(table)) for other in same)


def test_nothing_is_unfair_when_the_table_no_longer_says_who_played(tmp_path):
    runs = [simulate(Triplets(), ["greedy", "random"], games=200, seed=seed) for seed in (1, 2)]
    runs[0].to_csv(tmp_path / "games.csv")
    for table in pd.concat(runs), pd.read_csv(tmp_path / "games.csv"):
        assert report(table).verdicts.verdict[0] == "undecided"
        table.attrs["same_players"] = True  # the remedy that the verdict names
        assert report(table).verdicts.verdict[0] == "unfair"


def test_two_bots_of_one_name_are_different_players():
    bots = [lambda state, rng: bot("greedy")(state, rng), lambda state, rng: state.moves()[0]]
    table = simulate(TIC_TAC_TOE, bots, 60, seed=1, workers=1)
    assert "different players" in report(table).verdicts.text[0]


@pytest.mark.parametrize("game", [Triplets(), HeadStart(), Misere()], ids=repr)
def test_whatever_is_measured_from_csv_is_right(game, tmp_path):
    table = simulate(game, games=200, seed=1)
    table.to_csv(tmp_path / "games.csv")
    right = report(table).measures.set_index("measure")
    read = report(pd.read_csv(tmp_path / "games.csv")).measures.set_index("measure")
    assert "lead" in read.index
    assert read.drop(columns="bots").equals(right.loc[read.index].drop(columns="bots"))


def test_tables_that_cannot_be_measured_rightly_are_refused():
    two, three = (simulate(Triplets(players=n), games=50, seed=1) for n in (2, 3))
    teams = simulate(Triplets(players=4, teams=True), games=50, seed=1)
    teams.attrs = {}
    for table, reason in [
        (pd.concat([two, three]), "different numbers of players"),
        (pd.concat([two, two], ignore_index=True), "there twice"),
        (teams, "teams"),
    ]:
        with pytest.raises(ValueError, match=reason):
            win_rates(table)


def test_a_run_joined_to_a_longer_one_of_the_same_seed_counts_each_game_once():
    short, long = (simulate(Triplets(), games=games, seed=1) for games in (50, 200))
    assert win_rates(pd.concat([short, long])).equals(win_rates(long))


def test_joined_playtests_are_measured_as_if_read_together():
    table = simulate(TIC_TAC_TOE, games=20, seed=1)
    ends = [replay(table, number) for number in range(20)]
    joined = pd.concat([playtests(ends[:10]), playtests(ends[10:])])
    joined.attrs = playtests(ends).attrs
    assert report(joined).measures.equals(report(playtests(ends)).measures)


def test_overtaking_a_head_start_is_no_comeback():
    class Race(Game):
        """Player 1 scores on every turn, and passes player 2's head start."""

        named_moves = ("left", "right")

        def set_up(self, position):
            position.scores[1] = 3

        def apply(self, position, move):
            position.scores[0] += position.player == 0
            position.over = position.scores[0] == 6
            self.give_turn(position, 1 - position.player)

    found = report(Race(), "random", 30, skill=False, seed=1).measures.set_index("measure")
    assert found.estimate[["player 1 wins", "comebacks", "lead changes"]].tolist() == [1, 0, 0]


def test_a_search_that_loses_to_random_play_gives_no_verdict(monkeypatch):
    def worst_move(self, state, rng=None):
        seat = state.player
        return min(state.moves(), key=lambda move: state.play(move).scores[seat])

    monkeypatch.setattr(MCTS, "__call__", worst_move)
    levels = {"random": "random", "search": MCTS(simulations=2)}
    found = report(TIC_TAC_TOE, levels, 150, skill=[2], seed=1, workers=1)
    assert list(found.verdicts.verdict) == ["unfair", *["no verdict"] * 3]
    assert "cannot play this game" in " ".join(repr(found).split())


def test_wins_and_ties_are_stacked_bars():
    ax = report(table_of(50, 20, games=100)).plot(ax=Figure().subplots())
    bars = [number for bar in ax.patches for number in (bar.get_x(), bar.get_width())]
    assert bars == pytest.approx([0, 0.5, 0.5, 0.3, 0.8, 0.2])


def test_the_title_of_a_comparison_names_the_fair_variants():
    even, uneven = table_of(4000, 4000, games=10_000), table_of(90, 5, games=100)
    assert title(compare({"box": uneven, "rule": even}), "wins") == "Fair: rule"
    assert title(compare({"box": uneven, "rule": uneven}), "wins").startswith("No variant")


def test_a_users_bot_is_not_taken_for_ours_because_of_its_name(monkeypatch, tmp_path):
    def worst_move(self, state, rng=None):
        return min(state.moves(), key=lambda move: state.play(move).scores[state.player])

    def easy(state, rng):
        return rng.choice(state.moves())

    def greedy(state, rng):
        return rng.choice(state.moves())

    monkeypatch.setattr(MCTS, "__call__", worst_move)
    found = report(TIC_TAC_TOE, [easy, greedy], 60, skill=[2], seed=1, workers=1)
    assert list(found.verdicts.verdict == "no verdict") == [False, False, True, True]
    found.save(tmp_path / "page.html")
    assert "In every seat, greedy." in (tmp_path / "page.html").read_text(encoding="utf-8")
