"""A person who does things at random, and what the board promises them whatever they do."""

import json
import random
from collections import Counter

import pytest

from gamelib import Terzetto, Tricole, Triplets
from gamelib._board import coach
from gamelib._bots import advice
from tests.board.driver import Driver, wait_for_bots
from tests.variants import TIC_TAC_TOE

STEPS = 130
NAMES = ["", "Ann", "Robo", "Player 1", "Easy bot", 'a, "b" #c', "<i>"]
#: How much likelier than any other control each of these is to be chosen.
WEIGHTS = {"cell": 8, "roll": 12, "undo": 3, "setup": 8, "start": 4, "load": 4, "rematch": 4}
NOT_FOR_THE_KERNEL = {"expand", "choose-file"}
REPLACING = {"start", "rematch", "load", "cell", "move", "resume"}


def any_move(state, rng):
    moves = state.moves()
    return moves[rng.integers(len(moves))]


@pytest.fixture(autouse=True)
def thoughtless(monkeypatch, tmp_path):
    """The promises are the board's, so searches give way to guesses, and nothing is compiled."""

    def rate(state, seconds):
        return [
            advice.Rating(m, len(m) * n % 7 / 7, 50, False) for n, m in enumerate(state.moves()[:9])
        ]

    def outlook(state, seconds):
        return advice.Outlook((len(state.history) % 3 / 2,) * state.game.seats, False)

    monkeypatch.setattr(advice, "bot_for_board", lambda bot, game: (any_move, None))
    monkeypatch.setattr(advice, "move_in_python", lambda bot, state, rng: any_move(state, rng))
    monkeypatch.setattr(advice, "compile_bot", lambda bot, game: None)
    monkeypatch.setattr(advice, "rate_moves", rate)
    monkeypatch.setattr(advice, "outlook", outlook)
    monkeypatch.setattr(coach, "RATING_SECONDS", 0)
    monkeypatch.chdir(tmp_path)


def choose(you, rng):
    """A click, a key or some typing that the page allows, as the message that it sends."""
    page = you.page
    covered = {id(e) for body in page.root.iterfind(".//*[@inert]") for e in body.iter()}
    elements = [e for e in page.root.iter() if id(e) not in covered]
    fields = [e for e in elements if e.get("data-change") or e.get("data-input")]
    if fields and rng.random() < (0.3 if you.board._controller.dialog else 0.04):
        return fill_in(rng.choice(fields), you, rng)
    controls = [e.attrib for e in elements if e.get("data-do") and e.get("aria-disabled") != "true"]
    keyed = [control for control in controls if control.get("data-key")]
    assert max(Counter(control["data-key"] for control in keyed).values(), default=1) == 1
    if keyed and rng.random() < 0.15:
        return you.message(rng.choice(keyed))
    kinds = sorted({control["data-do"] for control in controls} - NOT_FOR_THE_KERNEL)
    (kind,) = rng.choices(kinds, [WEIGHTS.get(kind, 1) for kind in kinds])
    controls = [control for control in controls if control["data-do"] == kind]
    legal = [control for control in controls if "data-legal" in control]
    return you.message(rng.choice(legal if legal and rng.random() < 0.9 else controls))


def fill_in(field, you, rng):
    action = field.get("data-change") or field.get("data-input")
    if field.tag == "textarea":
        return action, rng.choice([you.box + "# a note\n", "game: Tricole\nB@c3", "nonsense"])
    if field.get("type") == "range":
        return action, rng.randint(0, int(field.get("max")))
    values = {"text": NAMES, "number": ["", "1", "3"], "checkbox": [True, False]}
    choices = values.get(field.get("type")) or [option.get("value") for option in field][:6]
    return action, [*field.get("data-field").split("|"), rng.choice(choices)]


def people(you):
    """Each person's name, agent, team and colours, as the board shows them."""
    session, page = you.board._controller.session, you.page
    teams = [name[-6:] * ("team" in name) for name in page.texts("name")[: session.game.seats]]
    colours = getattr(session.game, "draft", [""] * session.game.seats)
    agents = [player.agent for player in session.players]
    return list(zip(session.names, agents, teams, colours, strict=True))


def the_page_tells_the_truth(you):
    session, page = you.board._controller.session, you.page
    assert ("An earlier position" in page.texts("sign")[0]) == (not session.at_latest)
    assert session.awaits_person or you.state.over or session.paused or not session.at_latest
    marked = {cell["data-move"] for cell in page.having("data-legal")}
    assert all(you.state.play(move) for move in marked) and (
        you.board._controller.choosing or not marked
    )
    guidance = page.texts("guidance")[0]
    if "to play it" in guidance:
        assert [cell["data-move"] for cell in page.having("data-hinted")] == [
            you.board._controller.hint
        ]
    if "not fit this way round" in guidance:
        assert not marked and "pass" not in you.state.moves()
    assert "=" not in " ".join(page.texts("variant") + page.texts("problem"))


def it_reopens_the_same(you, own_bots):
    later = Driver(Tricole(), ["human", own_bots[0]] if own_bots else None, patient=False)
    with later.board._controller.jobs.lock:  # no bot moves while we look
        later.do("type", you.board._controller.record("position"))
        later.do("load")
        assert (later.state.game, later.state.history) == (you.state.game, you.state.history)
        assert people(later) == people(you)
        later.board.close()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("game", "players"),
    [
        (Tricole(), ["human", any_move]),
        (Terzetto(), ["human", "easy"]),
        (Terzetto(variant="solo"), ["human"]),
        (TIC_TAC_TOE, ["human", "human"]),
        (Triplets(players=4, teams=True, columns=4, rows=4), ["human", "hard", "human", "human"]),
    ],
    ids=lambda value: repr(value) if not isinstance(value, list) else "",
)
def test_the_board_keeps_its_promises(game, players, seed):
    rng, you = random.Random(f"{game} {seed}"), Driver(game, players)
    board, played = you.board._controller, set()
    for _ in range(STEPS):
        action, value = choose(you, rng)
        session, state, line = board.session, you.state, list(board.session.line)
        typed, form, seated = board.typed, board.setup, people(you)
        you.do(action, value)
        the_page_tells_the_truth(you)

        if action not in ("type", "load") and board.typed != typed:  # it has become notes
            assert board.typed is None and ("# a note" not in typed or "# a note" in board.record())
        if action == "dialog" and form:
            assert board.setup is form
        if action == "rematch":
            assert people(you) == seated[1:] + seated[:1]
        if action in ("save", "download", "undo", "start", "rematch"):
            it_reopens_the_same(you, [bot for bot in players if callable(bot)])
        if action in REPLACING and board.session is not session and len(line) > 1:
            undo_brings_it_back(you, state, line)

        last = board.session.line[-1]
        played |= {(repr(last.game), last.history)} if last.history and board._played_at else set()
        kept = [json.loads(value) for value in you.storage.values()]
        for rules, moves in played:
            alike = [game["moves"].split() for game in kept if game["attempt"]["rules"] == rules]
            assert moves in [tuple(other[: len(moves)]) for other in alike]
    assert len(played) > 2


def undo_brings_it_back(you, state, line):
    replacement, shown = you.board._controller.session, you.state
    assert "kept" in you.says("sign") or not replacement.people or not replacement.at_latest
    with you.board._controller.jobs.lock:
        you.board._controller.handle({"do": "undo" if replacement.people else "bring_back"})
        assert you.state.history == state.history and you.board._controller.session.line == line
        you.board._controller.handle({"do": "redo"})
        assert you.state.history == shown.history
    wait_for_bots()
