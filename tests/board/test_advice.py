"""Hints, the overlay of ratings, and the review."""

import re

import pytest

from gamelib import CHANCE, Terzetto, Tricole, Triplets, solve
from tests.board.driver import Driver, wait_for_bots
from tests.variants import TIC_TAC_TOE


def test_a_hint_finds_the_win():
    you = Driver(TIC_TAC_TOE.start().play("B@a1", "O@a3", "B@b1", "O@b3"))
    you.press("Hint")
    assert you.says("guidance").startswith("Try B@c1")


@pytest.mark.parametrize(
    "state",
    [
        Triplets().start(),
        Tricole().start().play("Y@c1", "Y@c2"),
        Terzetto(mirror=True).start().play("shake:a1,a3,b1"),
        Terzetto(variant="trio").start().play("shake:a1,a3,b1"),
    ],
    ids=repr,
)
def test_a_hint_is_one_click_from_being_played(state):
    you = Driver(state)
    you.press("Hint")
    (cell,) = you.page.having("data-hinted")
    hint = cell["data-move"]
    assert you.says("guidance").startswith(f"Try {hint}.")
    you.click(cell)
    assert you.state == state.play(hint)
    assert not you.page.having("data-hinted")


def test_ratings_rate_each_cell_and_follows_the_game():
    you = Driver(TIC_TAC_TOE.start().play("B@a1", "O@b2", "B@c3"))
    you.press("Ratings")
    assert you.says("best").startswith("Best moves, solved")
    # In reading order: the two free corners lose, and the four sides draw.
    assert you.says("ratings") == "0%50%50%50%50%0%"
    you.do("cell", "a3")
    assert you.says("ratings").count("100%") == 1
    you.press("Ratings")
    assert you.says("ratings") == ""


@pytest.mark.parametrize(
    ("state", "colour"),
    [
        (Triplets().start(), "Navy"),
        (Tricole().start(), "Yellow"),
        (Terzetto().start().play("shake:a1,a3,b1"), "Purple"),
    ],
    ids=repr,
)
def test_ratings_serve_whichever_colour_is_in_hand(state, colour):
    you = Driver(state)
    you.press(colour, "Ratings")
    badges = re.findall(r"\d+%|low", you.says("ratings"))
    marked = you.page.having("data-legal")
    shown = [int(share.text[:-1]) for share in you.page.root.iterfind(".//*[@data-do='show']/b")]
    assert shown and shown == sorted(shown, reverse=True)
    assert "Player 1’s chances" in you.says("best")
    assert re.search(f"cells are rated for ({colour.lower()}|the pattern)", you.says("best"))
    assert len(marked) / 2 < len(badges) <= len(marked)  # a hurried search may skip a few


def test_a_bots_ratings_are_not_offered_to_be_played():
    you = Driver(TIC_TAC_TOE.start().play("B@a1", "O@b2"), ["human", "random"])
    you.press("Back one move", "Ratings")
    assert "Random bot’s chances" in you.says("best")
    assert you.page.texts("rated")[0] == "O@b250%"
    assert not [control for control in you.page.having("data-do") if control["data-do"] == "show"]


def test_the_review_marks_the_losing_move():
    moves = "B@a1", "O@b2", "B@c3", "O@a3", "B@c1", "O@b1", "B@c2"
    you = Driver(TIC_TAC_TOE.start().play(*moves))
    you.press("Review the game")
    (entry,) = you.page.texts("entry")
    assert re.fullmatch("1Player 2: O@a3better: O@(a2|b1|b3|c2)−50.0%", entry)
    you.press(entry)
    assert you.state.history == moves[:3]
    (better,) = you.page.having("data-hinted")
    assert you.says("guidance") == f"Player 2 chose O@a3. {better['data-move']} was better."
    you.do("cell", "a2")
    assert "Review" not in you.page.buttons()  # it was the review of another game


def test_solo_splits_the_result_into_luck_and_play():
    you = Driver(Terzetto(variant="solo"))
    you.play_out()
    you.press("Review the game")
    moves = you.state.history
    values = [solve(you.state.game.start().play(*moves[:n])).value for n in range(len(moves) + 1)]
    play = sum(values[2::2]) - sum(values[1::2])
    luck = len(you.state.winners) - values[0] - play
    ledger = you.says("ledger").replace("−", "-")
    assert f"Chance at the start{values[0]:.1%}" in ledger
    assert f"luck{luck:+.1%}Mistakes{play:+.1%}" in ledger
    assert "exact" in you.says("empty")


def test_a_perfect_solo_game_is_called_perfect():
    state = Terzetto(variant="solo").start()
    while not state.over:
        chance = state.player == CHANCE
        state = state.play("shake:a1,b2,c3" if chance else solve(state).best_moves[0])
    you = Driver(state)
    you.press("Review the game")
    assert "Perfect play" in you.says("ledger") and not you.page.texts("entry")


def test_a_hint_that_fails_stops_looking():
    class Fragile(Tricole):
        def apply(self, position, move):
            if position.player == 1 and move != self.move("pass"):
                raise KeyError("oops")
            super().apply(position, move)

    you = Driver(Fragile(passing=False), patient=False)
    you.press("Hint")
    wait_for_bots()
    assert "oops" in you.says("failure") and "Looking" not in you.says("guidance")


def test_the_best_moves_in_solo_are_three_different_places():
    you = Driver(Terzetto(variant="solo").start().play("shake:a1,a2,b1"), ["human"])
    you.press("Ratings")
    moves = [chip.get("data-value") for chip in you.page.root.iterfind(".//*[@data-do='show']")]
    assert len({move.partition("@")[2] for move in moves}) == 3
