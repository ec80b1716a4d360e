"""Hints and ratings while playing, and the review afterwards. `_bots.advice` does the thinking."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from gamelib._board.html import Content, Html, button, drawn, tag
from gamelib._board.jobs import Jobs
from gamelib._model import CHANCE, State, listing
from gamelib._pictures import Picture
from gamelib._pictures.geometry import FORMS, outline
from gamelib._pictures.shapes import Box, Circle, Line, Point, Shape, Text
from gamelib._pictures.view import View

RATING_SECONDS = 0.8
REVIEW_SECONDS = 0.2  # for each position
_FEW_VISITS = 40
_NOISE = 0.08  # an estimate may drop this much after a good move
_TINY = 0.0005  # anything smaller would be shown as 0.0%
_MOST_MISTAKES = 3
_LEFT, _TOP, _WIDTH, _HEIGHT = 34, 10, 224, 92  # of the review's chart


class RatedMove(NamedTuple):
    move: str
    value: float  # the mover's chance of winning
    exact: bool
    vague: bool  # the search tried it too seldom for its value to be shown


def rate(state: State) -> list[RatedMove]:
    """The moves that the search tried, best first. It is slow, so call it in a job."""
    from gamelib._bots.advice import rate_moves

    found = rate_moves(state, seconds=RATING_SECONDS)
    enough = min(_FEW_VISITS, max((rating.visits for rating in found), default=0) / 10)
    rated = [RatedMove(r.move, r.value, r.exact, not r.exact and r.visits < enough) for r in found]
    return sorted(rated, key=lambda rating: (rating.vague, -rating.value))


class Mistake(NamedTuple):
    ply: int  # of the state in which the choice was made
    seat: int
    cost: float
    played: str
    better: str = ""


class Review:
    """Each seat's chances all through a finished game, and the moves that cost most.

    Each step is one job, so that the board can show the progress and answer clicks.
    """

    def __init__(self, line: Sequence[State], jobs: Jobs) -> None:
        self.line, self._jobs = list(line), jobs
        self.chances: list[tuple[float, ...]] = []  # for each state, by seat
        self.mistakes: list[Mistake] = []  # worst first
        self._suspects: list[Mistake] = []  # drops in the chances that need a closer look
        self.exact, self.done = True, False

    def go_on(self) -> None:
        """Start the next step: first each state's chances, and then the suspect moves."""
        from gamelib._bots.advice import outlook

        if len(self.chances) < len(self.line):
            work = partial(outlook, self.line[len(self.chances)], seconds=REVIEW_SECONDS)
            self._jobs.start("review", work, lambda found: self._add_chances(*found))
        elif self._suspects and len(self.mistakes) < _MOST_MISTAKES:
            self._jobs.start("review", partial(rate, self.line[self._suspects[0].ply]), self._judge)
        else:
            self.done = True

    def _add_chances(self, chances: tuple[float, ...], exact: bool) -> None:
        self.chances.append(chances)
        self.exact &= exact
        drops = [
            Mistake(ply, seat, -change, self.line[ply + 1]._last)
            for ply, seat, change in self._changes()
            if seat != CHANCE and -change >= (_TINY if self.exact else _NOISE)
        ]
        self._suspects = sorted(drops, key=lambda drop: -drop.cost)[: 2 * _MOST_MISTAKES]
        self.go_on()

    def _judge(self, ratings: list[RatedMove]) -> None:
        """A drop in the chances is a mistake only if a closer look finds a better move."""
        suspect, best = self._suspects.pop(0), ratings[0]
        if not any(r.move == suspect.played and r.value == best.value for r in ratings):
            self.mistakes.append(suspect._replace(better=best.move))
        self.go_on()

    def _changes(self) -> Iterator[tuple[int, int, float]]:
        """Each ply, its mover, and the change in the mover's chances. Chance changes seat 0's."""
        for ply, (old, new) in enumerate(itertools.pairwise(self.chances)):
            seat = self.line[ply].player or 0
            yield ply, seat, new[max(seat, 0)] - old[max(seat, 0)]

    def report(self, view: View, cursor: int) -> Iterator[Content]:
        alone, seen = view.game.seats == 1, len(self.chances)
        yield self._chart(view, cursor)
        if not self.done:
            progress = f"Reviewing position {seen + 1} of {len(self.line)}…"
            progress = progress if seen < len(self.line) else "Looking for better moves…"
            yield tag(
                "p.empty", progress if "review" in self._jobs.running else "The review stopped."
            )
            return
        yield self._luck_and_play() if alone else None
        for index, (ply, seat, cost, played, better) in enumerate(self.mistakes):
            move = played if alone else f"{view.names[seat]}: {played}"
            words = tag("span.name", move, tag("small.better", f"better: {better}"))
            parts = tag("i.mistake", str(index + 1)), words, tag("b", _signed(-cost, self.exact))
            yield button("mistake.entry", parts, index, aria_current=ply == cursor)
        method = "exact, with best play" if self.exact else "estimated by a short search"
        found = "" if self.mistakes else "No move stands out as a mistake. "
        draws = "" if alone else " A draw counts as half a win."
        yield tag("p.empty", f"{found}The chances are {method}.{draws}")

    def _luck_and_play(self) -> Html:
        """How much chance, and how much the moves, changed a lone player's chance of winning."""
        luck = sum(change for _, seat, change in self._changes() if seat == CHANCE)
        first, last = self.chances[0][0], self.chances[-1][0]
        play = last - first - luck
        praise = "Perfect play" if self.exact else "Good play"
        verdict, loss = ("Mistakes", _signed(play, True)) if play <= -_TINY else (praise, "no loss")
        rows = {
            "Chance at the start": f"{first:.1%}",
            "Good luck" if luck > 0 else "Bad luck": _signed(luck, True),
            verdict: loss,
            "Result": f"{last:.0%}",
        }
        return tag("dl.ledger", ((tag("dt", name), tag("dd", text)) for name, text in rows.items()))

    def _chart(self, view: View, cursor: int) -> Content:
        step, sides = _WIDTH / max(1, len(self.line) - 1), view.game._sides

        def at(ply: int, value: float) -> Point:
            return _LEFT + step * ply, _TOP + _HEIGHT * (1 - value)

        shapes: list[Shape] = [
            Box(_LEFT + step * cursor - 1, _TOP, 2, _HEIGHT, 0, "glow"),
            Text(_LEFT, _TOP + _HEIGHT + 11, "start", 10, "muted", "start"),
            Text(_LEFT + _WIDTH, _TOP + _HEIGHT + 11, "end", 10, "muted", "end"),
        ]
        for level in 0, 0.5, 1:
            x, y = at(0, level)
            label = Text(x - 5, y, f"{level:.0%}", 10, "muted", "end")
            shapes += [Line([(x, y), (x + _WIDTH, y)], "faint"), label]
        legend = []
        for side in range(sides):
            number = view.person(side) % sides
            form, ink = FORMS[number], f"side{number}"  # so that colour is not the only sign
            points = [at(ply, chances[side]) for ply, chances in enumerate(self.chances)]
            marks = (outline(*p, 3.6, form, ink) for p in points[:: max(1, len(self.line) // 5)])
            shapes += [Line(points, ink, 1.8), *marks]
            key = Picture([Line([(2, 6), (22, 6)], ink, 2), outline(12, 6, 3.6, form, ink)], 24, 12)
            legend.append(tag("span", drawn(key), listing(view.names[side::sides], "and")))
        for n, mistake in enumerate(self.mistakes if self.done else [], 1):
            x, y = at(mistake.ply + 1, self.chances[mistake.ply + 1][mistake.seat])
            label = Text(x, y, str(n), 10, "paper", bold=True)
            shapes += [Circle(x, y, 7, "alarm", "paper"), label]
        size = {"width": f"{step:.1f}", "height": "100%"}
        columns = [
            tag("rect.area", x=f"{at(n, 0)[0] - step / 2:.1f}", data_do="go", data_value=n, **size)
            for n in range(len(self.line))
        ]
        chart = Picture(shapes, _LEFT + _WIDTH + 10, _TOP + _HEIGHT + 18, "The chances of winning")
        return drawn(chart, columns, kind="chart"), tag("div.legend", legend if sides > 1 else None)


def _signed(share: float, exact: bool) -> str:
    # Adding 0 turns -0.0 into 0.0.
    return f"{round(share, 4) + 0:+.{int(exact)}%}".replace("-", "−")
