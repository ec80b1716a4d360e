"""Setting up a game, and saving and opening one, without code."""

import base64

import pytest

from gamelib import Terzetto, Tricole, Triplets, load
from tests.board.driver import Driver
from tests.variants import CONNECT_FOUR


def setting_up(game, players=None):
    you = Driver(game, players)
    you.press("New game")
    return you


@pytest.mark.parametrize(
    ("labels", "game"),
    [
        (["Connect Four"], CONNECT_FOUR),
        (["Teams", "Use gravity"], Triplets(players=4, teams=True, placement="gravity")),
        (["Terzetto", "Solo"], Terzetto(variant="solo")),
        (["Tricole", "Shared sheet"], Tricole(scoresheet="shared")),
    ],
)
def test_a_variant_is_a_click_or_two(labels, game):
    you = setting_up(Triplets())
    you.press(*labels, "Start")
    assert you.state == game.start()


def test_only_placing_by_rows_draws_a_warning():
    you = setting_up(Triplets())
    assert "favours the first player" in you.says("advice")
    you.do("setup", ["option", "placement", "free"])
    assert you.says("advice") == ""


def test_impossible_options_are_explained_and_can_be_mended():
    you = setting_up(Triplets())
    you.do("setup", ["option", "teams", True])
    assert "needs players=4" in you.says("problem")
    you.do("start")
    assert you.state.game == Triplets()
    you.do("setup", ["option", "players", "4"])
    you.press("Start")
    assert you.state.game == Triplets(players=4, teams=True)


def test_names_levels_and_who_starts():
    you = setting_up(Tricole())
    you.do("setup", ["name", "0", " Ann "])
    you.do("setup", ["mind", "1", "1"])
    you.press("Random bot", "Start")
    assert you.board.session.names == ["Random bot", "Ann"]
    assert (len(you.state.history), you.says("headline")) == (1, "Your turn")


def test_colours_are_drafted_in_turn_and_kept_for_the_rematch():
    you = setting_up(Triplets())
    you.press("Drafted in turn", "purple")
    assert "Player 2 picks" in you.says("draft")
    assert "purple" not in you.page.buttons()
    you.press("blue", "red", "Start")  # the rest are dealt
    assert you.state.game == Triplets(draft=("PRWG", "BONY"))
    you.do("rematch")
    assert you.state.game == Triplets(draft=("BONY", "PRWG"))


def test_a_bot_drafts_for_itself():
    you = setting_up(Triplets(), ["human", "random"])
    you.press("Drafted in turn", "purple")
    assert len(you.board.setup.picks) == 2


def test_saving_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    you = Driver(Tricole())
    for cell in "a1", "a2":
        you.do("cell", cell)
        you.press("Save, open", "Save beside the notebook", "Close")
    assert [len(load(path).history) for path in sorted(tmp_path.iterdir())] == [1, 2]


def test_a_saved_game_resumes_with_its_names_and_its_bot():
    you = setting_up(Tricole(), ["human", "random"])
    you.do("setup", ["name", "0", "Ann, #1"])
    you.press("Start")
    you.do("cell", "c3")
    later = Driver(Terzetto(variant="solo"))
    later.do("open", you.do("download", ".txt")["base64"])
    assert later.state.history == you.state.history
    assert later.board.session.players == you.board.session.players


@pytest.mark.parametrize(("suffix", "start"), [(".svg", b"<svg"), (".png", b"\x89PNG")])
def test_the_position_downloads_as_a_picture(suffix, start):
    file = Driver(Tricole()).do("download", suffix)
    assert file["name"] == f"tricole{suffix}"
    assert base64.b64decode(file["base64"]).startswith(start)


def test_a_bad_record_names_its_line_and_loses_nothing():
    state, text = Tricole().start().play("B@a1"), "game: Tricole\nB@c3\nB@c3"
    you = Driver(state)
    you.press("Save, open")
    you.do("load", text)
    assert "Line 3" in you.says("problem")
    assert text in you.says("record")
    assert you.state == state


def test_a_house_rule_opens_its_own_records_and_the_usual_ones():
    class Same(Tricole):
        pass

    you = Driver(Same().start().play("B@a1"))
    record = you.board.record()
    you.do("undo")
    you.do("load", record)
    assert you.state == Same().start().play("B@a1")
    you.do("load", "game: Terzetto")
    assert you.state == Terzetto().start()


def test_names_stay_text_everywhere():
    name = '"><script>x</script>'
    you = setting_up(Terzetto())
    you.do("setup", ["name", "0", name])
    pages = [you.page]
    you.press("Start", "Shake", "Save, open")
    pages.append(you.page)
    assert all(page.root.find(".//script") is None for page in pages)
    assert name in you.says("stage") and name in you.says("headline")
    assert b"<script" not in base64.b64decode(you.do("download", ".svg")["base64"])
