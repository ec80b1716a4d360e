"""Monte-Carlo tree search: select, expand, play out, back up. The search compiles.

The search has two modes. In both, a result that is certain is passed up the tree as a proof.

- **Tuned**, for our three games and most of their house rules. It trusts the points, and the
  game's `Strategy`, to say which moves deserve a look. The studies' stored games were played this
  way, so a change to its moves means playing them again.
- **General**, for all other rules. Its rewards come only from how games end. It keeps a `history`
  of the average reward of each move, whenever that move was played ("all moves as first"). The
  history guides the tree (progressive history) and the rollouts (move-average sampling).

A `greedy` search tries the moves that gain points first, in the tree and in its rollouts. The tuned
search is always greedy. `greedy_trial` finds out whether greed is wise under other rules.

`tuned` and `greedy` are constants to the compiler, so neither mode pays for the other.
"""

from __future__ import annotations

import copy
import math
from collections import defaultdict
from types import SimpleNamespace
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from gamelib._model import CHANCE, MAX_SEATS, NO_MOVE, Game, MoveList, Position, copy_of, playout
from gamelib._model.game import lead, winning_sides
from gamelib._model.moves import clear, nth_place, nth_way, places_in, ways_in
from gamelib._model.playout import Buffer, Stream, below, draw, find_moves, fraction, restart
from gamelib._model.position import put_copy
from gamelib._model.sets import count_bits
from gamelib.games.strategies import Strategy, strategy_of

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

#: The exploration constant: how far a little-tried move is preferred to one that has done well.
EXPLORATION = 1.2
#: The share of a reward that comes from points, and the lead that earns three quarters of it.
POINTS_SHARE, CLEAR_LEAD = 0.55, 3.0
#: The share of the priors that is spread evenly, in case the heuristic is wrong.
EVEN_SHARE = 0.2
#: A leaf needs one more visit before it is expanded, for each group of this many siblings.
SIBLINGS_PER_VISIT = 4
#: Beside a strategy's suggestions, a node gets a sample of about this many other moves.
SAMPLE = 32
#: In the general search, a move's history counts for as much as this many visits.
HISTORY_VISITS = 16
#: How many moves the general search compares in each turn of a rollout: by their history alone,
#: or by their points too.
HISTORY_TRIES, GREEDY_TRIES = 3, 8
#: The history has a sum and a count for this many moves of each side. Further moves share them.
HISTORY_MOVES = 4093
#: After those, the history holds each side's recent average reward.
BASELINES = 2 * MAX_SEATS * HISTORY_MOVES

ROOT, UNPROVED = 0, -1
LOST, OPEN, WON = -1, 0, 1
#: The side that makes chance's moves. It never wins, so all outcomes are alike to it.
NOBODY = MAX_SEATS
#: The most children of one node. Terzetto Trio with mirrors has the most moves: under 54,000.
MAX_CHILDREN = (1 << 16) - 1
#: Priors are whole numbers, out of this.
PRIOR_SCALE = 1 << 24

NODE = {
    "reward": np.float64,  # the sum over its visits, for the side that made its move
    "reply_reward": np.float64,  # the same, for the side that moves next
    "visits": np.int32,
    "prior": np.int32,  # its share of its parent's exploration
    "move": np.int32,
    "parent": np.int32,
    "first": np.int32,  # its children are `count` nodes from `first` on, with the `tried` first
    "count": np.uint16,
    "tried": np.uint16,
    "side": np.int8,  # who made its move, or NOBODY
    "complete": np.int8,  # whether its children stand for every legal move
    "winners": np.int8,  # the set of sides that win from here with best play, or UNPROVED
    "verdict": np.int8,  # what that means for `side`: LOST, WON, or else OPEN
    "distance": np.int8,  # the number of moves from here to the end that was proved
}


class Struct(SimpleNamespace):
    """In Python, this stands for one record of a NumPy structured array."""

    def _copy(self) -> Self:
        return copy.copy(self)


#: A structured array in compiled code, and a dictionary of `Struct`s in Python.
Structs: TypeAlias = Any


def new_structs(fields: dict[str, Any], count: int, compiled: bool) -> Structs:
    """Room for records, with no values yet. Memory is touched only as they are used."""
    if compiled:
        return np.empty(count, np.dtype((np.record, np.dtype(list(fields.items()), align=True))))
    return defaultdict(Struct)


def grow(
    game: Game,
    start: Position,
    tuned: bool,
    greedy: bool,
    nodes: Structs,
    used: int,
    capacity: int,
    shortlist: Buffer,
    history: Buffer,
    played: Buffer,
    rewards: Buffer,
    results: Buffer,
    seed: int,
    simulations: int,
) -> int:
    """Run more simulations on a tree of `used` nodes, and return its new size.

    The root looks only at the `shortlist`, unless that is empty. `results` sums each side's results
    for each child of the root. `Rollout` describes the other arrays.
    """
    strategy, rng, luck = strategy_of(game), Stream(), Stream()
    rollout = Rollout(
        game, strategy, tuned, greedy, MoveList(), rng, luck, Stream(), history, played, rewards
    )
    if not used:
        _reset(nodes[ROOT], ROOT, NO_MOVE, NOBODY)
        used = 1
    for _ in range(simulations):
        position, leaf, mover = copy_of(start), ROOT, start.player
        rollout.restart_luck(seed, -1 - nodes[ROOT].visits)
        restart(rng, draw(luck), 0)
        while True:
            node = nodes[leaf]
            if used < capacity and _should_expand(game, position, nodes, node):
                node.first = used
                _expand(rollout, position, nodes, leaf, shortlist)
                used += node.count
            if not node.count:
                break
            mover = rollout.follow_turn(position, mover)
            if position.player == CHANCE:
                leaf = _child_for(nodes, node, strategy.canonical(rollout.random_move(position)))
            else:
                leaf = _select(rollout, nodes, node, leaf == ROOT)
                # To compare the root's moves fairly, each one's nth simulation gets the same luck.
                if nodes[leaf].parent == ROOT:
                    rollout.restart_luck(seed, nodes[leaf].visits)
            game.apply(position, nodes[leaf].move)
        if not _is_blunder(nodes, leaf):
            count = rollout.play_out(position, mover)
            winners = winning_sides(game, position)
            _set_rewards(rollout, start, position, winners)
            _back_up(rollout, nodes, leaf, winners, count, results)
    return used


# 1. Select.


def _select(rollout: Rollout, nodes: Structs, node: Struct, is_root: bool) -> int:
    """The child with the best average reward, plus a bonus for being little tried (PUCT)."""
    usual = (node.reply_reward + 0.5) / (node.visits + 1)
    exploration = EXPLORATION / PRIOR_SCALE * math.sqrt(node.visits + 1)
    # The root goes on rating its other moves after one is proved to win.
    best_verdict = OPEN if is_root and node.visits else WON
    untried: int = node.first + node.tried
    # Priors never change, so the tuned search needs only the first of the untried moves.
    width = min(node.tried + 1, node.count) if rollout.tuned else node.count
    chosen, best = untried, -math.inf
    for index in range(node.first, node.first + width):
        child = nodes[index]
        if rollout.tuned:
            value = (child.reward + usual + exploration * child.prior) / (child.visits + 1)
        else:
            guess = HISTORY_VISITS * (usual + rollout.advantage(child.move, child.side))
            value = (child.reward + guess) / (child.visits + HISTORY_VISITS)
            value += exploration * child.prior / (child.visits + 1)
        value += 1e6 * min(child.verdict, best_verdict)  # a proof outweighs any estimate
        if value > best:
            chosen, best = index, value
    if chosen < untried:
        return chosen
    _swap(nodes, untried, chosen)
    node.tried += 1
    _queue_best_prior(nodes, node)
    return untried


def _queue_best_prior(nodes: Structs, node: Struct) -> None:
    """Bring the untried child with the best prior to the front of the untried ones."""
    front = best = node.first + node.tried
    for child in range(front + 1, node.first + node.count):
        if nodes[child].prior > nodes[best].prior:
            best = child
    _swap(nodes, front, best)


def _swap(nodes: Structs, first: int, second: int) -> None:
    if first != second:
        displaced = copy_of(nodes[first])
        put_copy(nodes, first, nodes[second])
        put_copy(nodes, second, displaced)


def _child_for(nodes: Structs, node: Struct, move: int) -> int:
    """The child that has this move, or else the last child."""
    child: int = node.first
    while nodes[child].move != move and child + 1 < node.first + node.count:
        child += 1
    return child


# 2. Expand.


def _should_expand(game: Game, position: Position, nodes: Structs, node: Struct) -> bool:
    """The root's children never wait, so that a move that loses at once is always seen."""
    if node.count or not _in_play(game, position):
        return False
    return bool(node.parent == ROOT or node.visits > nodes[node.parent].count // SIBLINGS_PER_VISIT)


def _expand(
    rollout: Rollout, position: Position, nodes: Structs, leaf: int, shortlist: Buffer
) -> None:
    """Give a leaf its children, and pass up whatever they prove.

    Until `_set_priors`, a child's `reward` holds its weight, and `reply_reward` its heuristic.
    """
    game, node, kept = rollout.game, nodes[leaf], 0
    find_moves(game, position, rollout.moves)
    if leaf == ROOT and len(shortlist):
        clear(rollout.moves)
        for n in range(len(shortlist)):
            rollout.moves.add(shortlist[n])
    _add_children(rollout, position, nodes, leaf)
    for n in range(node.first, node.first + node.count):
        move, weight = nodes[n].move, nodes[n].reward
        if game.allows(position, move):
            child = nodes[node.first + kept]
            child.move, child.reward = move, weight
            kept += 1
            after = copy_of(position)
            game.apply(after, move)
            if rollout.greedy and position.player != CHANCE:
                child.reply_reward = rollout.evaluate(after, position.player)
            if after.over:
                _mark_proved(game, child, winning_sides(game, after), 0)
                if child.verdict == WON and leaf != ROOT:  # no other move matters
                    put_copy(nodes, node.first, child)
                    kept = 1
                    break
    node.count = kept
    _set_priors(rollout, nodes, node)
    _queue_best_prior(nodes, node)
    while node.winners == UNPROVED and _prove(game, nodes, node):
        node = nodes[node.parent]


def _add_children(rollout: Rollout, position: Position, nodes: Structs, index: int) -> None:
    """Add a child for each move on offer, or else for the strategy's suggestions and a sample."""
    node, seat, moves, strategy = nodes[index], position.player, rollout.moves, rollout.strategy
    side = NOBODY if seat == CHANCE else seat % rollout.game._sides
    guided = strategy.can_suggest(moves)
    ways, stride = ways_in(moves), 1
    if guided and strategy.ways_are_alike:
        ways = 0
    elif guided and (strategy.shipped or node.parent != ROOT):  # a house rule may need them all
        stride += len(moves) // SAMPLE
    node.complete = stride == 1
    for n in range(places_in(moves)):
        place, suggested = nth_place(moves, n), NO_MOVE
        if seat == CHANCE and strategy.canonical(place) != place:
            continue
        if guided:
            suggested = strategy.suggest(position, place, moves._palette)
            _add_child(nodes, index, suggested, side, 1.0)
        for way in range(below(rollout.rng, stride) if guided else 0, ways, stride):
            move = place + nth_way(moves, way)
            if move != suggested:
                _add_child(nodes, index, move, side, 1 / ways if guided else 1.0)
    for n in range(moves._singles):
        _add_child(nodes, index, moves._single[n], side, 1.0)


def _add_child(nodes: Structs, index: int, move: int, side: int, weight: float) -> None:
    node = nodes[index]
    if node.count == MAX_CHILDREN:
        node.complete = False
    else:
        _reset(nodes[node.first + node.count], index, move, side)
        nodes[node.first + node.count].reward = weight
        node.count += 1


def _reset(node: Struct, parent: int, move: int, side: int) -> None:
    node.parent, node.move, node.side = parent, move, side
    node.reward = node.reply_reward = 0.0
    node.visits = node.prior = node.first = node.count = node.tried = node.complete = 0
    node.winners, node.verdict, node.distance = UNPROVED, OPEN, 0


def _set_priors(rollout: Rollout, nodes: Structs, node: Struct) -> None:
    """A softmax of the children's estimates, mixed with an even share. Luck breaks ties."""
    last, best = node.first + node.count, -math.inf
    for n in range(node.first, last):
        best = max(best, nodes[n].reply_reward)
    weights = softmax = 0.0
    for n in range(node.first, last):
        child, behind = nodes[n], best - nodes[n].reply_reward
        factor = math.exp(-behind / rollout.strategy.temperature) if behind else 1.0
        child.reply_reward = child.reward * factor
        weights, softmax = weights + child.reward, softmax + child.reply_reward
    for n in range(node.first, last):
        child = nodes[n]
        even = EVEN_SHARE * child.reward / weights
        share = even + (1 - EVEN_SHARE) * child.reply_reward / softmax
        child.prior = int(PRIOR_SCALE * share * (1 + fraction(rollout.rng) / 100))
        child.reward = child.reply_reward = 0.0
        if child.verdict != OPEN:
            child.prior = 2 * PRIOR_SCALE if child.verdict == WON else -1


def _prove(game: Game, nodes: Structs, node: Struct) -> bool:
    """Prove a node if its mover has a winning move, or if every move from it is proved.

    Nothing is proved where chance decides, or where a loser chooses which other player wins.
    """
    settled, best, winners, distance = node.complete != 0, -1.0, UNPROVED, 0
    for index in range(node.first, node.first + node.count):
        child = nodes[index]
        if child.winners == UNPROVED:
            settled = False
        elif child.verdict == WON:
            _mark_proved(game, node, child.winners, child.distance + 1)
            return True
        else:
            result = result_for(game, child.winners, child.side)
            if result > best:
                best, winners = result, child.winners
            elif result == best and child.winners != winners:
                winners = UNPROVED
            distance = max(distance, child.distance + 1)
    if settled and winners != UNPROVED:
        _mark_proved(game, node, winners, distance)
    return settled and winners != UNPROVED


def _mark_proved(game: Game, node: Struct, winners: int, distance: int) -> None:
    result = result_for(game, winners, node.side)
    node.winners, node.distance = winners, min(distance, 100)  # it has to fit in a byte
    node.verdict = WON if result == 1 else LOST if result == 0 else OPEN


def result_for(game: Game, winners: int, side: int) -> float:
    """1 for a win and 0 for a loss. Sides that tie share the point."""
    if winners:
        return (winners >> side & 1) / count_bits(winners)
    return 1 / game._sides if game._sides > 1 and side != NOBODY else 0.0


def _is_blunder(nodes: Structs, leaf: int) -> bool:
    """Whether this simulation only found a new move that loses at once. It is then not counted."""
    while nodes[leaf].parent != ROOT:
        leaf = nodes[leaf].parent
    root, first = nodes[ROOT], nodes[leaf]
    if first.verdict != LOST or first.visits or first.side == NOBODY:
        return False
    return bool(root.tried < root.count and nodes[root.first + root.tried].verdict != LOST)


# 3. Play out.


class Rollout(NamedTuple):
    """The settings and the working memory that all the simulations of one search share."""

    game: Game
    strategy: Strategy
    tuned: bool
    greedy: bool
    moves: MoveList
    #: The random numbers for every choice. `luck` seeds them again before each move of chance.
    rng: Stream
    luck: Stream
    #: In the general search, this seeds `luck` again at the start of each turn.
    turns: Stream
    history: Buffer
    #: The history's slot for each move of the simulation that is being played.
    played: Buffer
    #: Each side's lead at the end of that simulation, and later its reward.
    rewards: Buffer

    def restart_luck(self, seed: int, index: int) -> None:
        restart(self.luck, seed, index)
        restart(self.turns, ~seed, index)

    def follow_turn(self, position: Position, mover: int) -> int:
        """Return whose turn it is. If that is no longer `mover`, give the new turn its own luck.

        Two moves are then compared on the same later dice, even if one of them rolls more dice in
        this turn. These "common random numbers" remove most of the noise from the comparison.
        """
        if self.tuned or position.player in (CHANCE, mover):
            return mover
        restart(self.luck, draw(self.turns), 0)
        return position.player

    def random_move(self, position: Position) -> int:
        find_moves(self.game, position, self.moves)
        if position.player == CHANCE:
            restart(self.rng, draw(self.luck), 0)
        return playout.random_move(self.game, position, self.moves, self.rng)

    def play_out(self, position: Position, mover: int) -> int:
        """Play to the end, and return how many moves were written in `played`.

        `rewards` gets each side's lead at the end. The tuned search takes the leads earlier, at the
        game's horizon. It averages them over one round, so that a player who has just scored does
        not seem to be ahead.
        """
        game, tries = self.game, GREEDY_TRIES if self.greedy else HISTORY_TRIES
        if self.tuned:
            tries = self.strategy.tries
        for side in range(game._sides):
            self.rewards[side] = 0.0
        turns_to_count, count = game.seats, 0
        for ply in range(playout.LONGEST_GAME):
            if not _in_play(game, position):
                break
            if self.tuned and turns_to_count and ply >= self.strategy.horizon:
                self._add_leads(position, 1)
                turns_to_count -= 1
            mover = self.follow_turn(position, mover)
            move = self.random_move(position)
            if move == NO_MOVE:  # a game that is stuck, or never ends, is judged as it stands
                break
            if tries > 1 and turns_to_count and position.player != CHANCE and len(self.moves) > 1:
                move = self.best_of(position, move, tries)
            if not self.tuned and position.player != CHANCE:
                self.played[count] = _slot_of(move, position.player % game._sides)
                count += 1
            game.apply(position, move)
        self._add_leads(position, turns_to_count)
        return count

    def _add_leads(self, position: Position, turns: int) -> None:
        for side in range(self.game._sides):
            self.rewards[side] += lead(self.game, position, side) * turns / self.game.seats

    def best_of(self, position: Position, move: int, tries: int) -> int:
        """The best of `tries` moves: this one, and others that are suggested or drawn at random."""
        game, moves, seat = self.game, self.moves, position.player
        places = places_in(moves) if self.greedy and self.strategy.can_suggest(moves) else 0
        others = min(tries - 1, places) if places else tries - 1
        first = below(self.rng, places) if others < places else 0
        chosen, best = move, -math.inf
        for attempt in range(1 + others):
            if attempt and places:  # spread evenly over the places, so that none comes twice
                place = nth_place(moves, (first + attempt * places // others) % places)
                move = self.strategy.suggest(position, place, moves._palette)
            elif attempt:
                move = playout.any_move(moves, self.rng)
            if game.allows(position, move):
                value = 0.0
                if self.greedy:
                    after = copy_of(position)
                    game.apply(after, move)
                    value = self.evaluate(after, seat)
                if not self.tuned:
                    value += self.advantage(move, seat % game._sides)
                if value > best:
                    chosen, best = move, value
        return chosen

    def evaluate(self, after: Position, seat: int) -> float:
        """A first estimate, in points, of the position that a seat has just made."""
        return lead(self.game, after, seat % self.game._sides) + self.strategy.heuristic(
            after, seat
        )

    def advantage(self, move: int, side: int) -> float:
        """How much better than usual a side has done when it made a move. It starts at 0."""
        slot = _slot_of(move, side)
        return float(self.history[2 * slot] / (self.history[2 * slot + 1] + 1))

    def update_history(self, count: int, simulations: int) -> None:
        """Credit the first `count` moves in `played` with how much better than usual they did."""
        history, rewards = self.history, self.rewards
        for side in range(self.game._sides):
            surprise = rewards[side] - history[BASELINES + side]
            history[BASELINES + side] += surprise / min(simulations, 50)
            rewards[side] -= history[BASELINES + side]
        weight = 20 / max(count, 1)  # or else long games, with their many moves, would count more
        for n in range(count):
            slot = self.played[n]
            history[2 * slot] += weight * rewards[slot % MAX_SEATS]
            history[2 * slot + 1] += weight


def _slot_of(move: int, side: int) -> int:
    """A move's place in the history.

    Moves that are only a word, such as "roll" and "hold", share one slot. Their worth depends on
    when they are played, so an average would mislead.
    """
    return max(move + 1, 0) % HISTORY_MOVES * MAX_SEATS + side


def _in_play(game: Game, position: Position) -> bool:
    return not position.over and CHANCE <= position.player < game.seats


def greedy_trial(game: Game, start: Position, plies: int, unused: Buffer) -> int:
    """How often taking points pays, as a percentage, in seeded games of up to about `plies` moves.

    The games come in pairs. Side 0 is greedy in the first game and side 1 in the second, and all
    other moves are random. Greed pays if side 0 ends better in the first. Ties are left out.
    """
    moves, rng, strategy = MoveList(), Stream(), strategy_of(game)
    rollout = Rollout(game, strategy, True, True, moves, rng, rng, rng, unused, unused, unused)
    restart(rng, 0, 0)
    better = worse = 0
    while plies > 0 and better < 50 and worse < 6:
        gain = 0.0
        for side in range(2):
            position = copy_of(start)
            for _ in range(playout.LONGEST_GAME):
                plies -= 1
                if not _in_play(game, position):
                    break
                find_moves(game, position, moves)
                move = playout.random_move(game, position, moves, rng)
                if move == NO_MOVE:
                    break
                if position.player != CHANCE and position.player % game._sides == side:
                    move = rollout.best_of(position, move, max(strategy.tries, 16))
                game.apply(position, move)
            gain += lead(game, position, 0) * (-1 if side else 1)
        better, worse = better + (gain > 0), worse + (gain < 0)
    return 100 * better // (better + worse + 1)  # with the 1, a few lucky pairs prove nothing


# 4. Back up.


def _set_rewards(rollout: Rollout, start: Position, end: Position, winners: int) -> None:
    """Turn each side's lead into a reward from 0 to 1.

    Points count as well as the result, so that a game that is decided is still played well.
    """
    game, rewards = rollout.game, rollout.rewards
    for side in range(game._sides):
        gain = rewards[side]
        if rollout.tuned or game._sides == 1:
            gain -= lead(game, start, side)
        if rollout.tuned and side == start.player:
            gain -= rollout.strategy.penalty(end)
        margin = 0.5 + 0.5 * gain / (abs(gain) + CLEAR_LEAD)
        rewards[side] = POINTS_SHARE * margin + (1 - POINTS_SHARE) * result_for(game, winners, side)


def _back_up(
    rollout: Rollout, nodes: Structs, index: int, winners: int, count: int, results: Buffer
) -> None:
    """Credit each move from a leaf to the root.

    The general search also updates its history, for these moves and for the `count` moves that the
    rollout has played.
    """
    game, rewards, played = rollout.game, rollout.rewards, rollout.played
    while index != ROOT:
        node = nodes[index]
        node.visits += 1
        node.reward += rewards[node.side]
        nodes[node.parent].reply_reward += rewards[node.side]
        if node.parent == ROOT:
            for side in range(game._sides):
                results[MAX_SEATS * (index - 1) + side] += result_for(game, winners, side)
        if not rollout.tuned and node.side != NOBODY and count < len(played):
            played[count] = _slot_of(node.move, node.side)
            count += 1
        index = node.parent
    nodes[ROOT].visits += 1
    if not rollout.tuned:
        rollout.update_history(count, nodes[ROOT].visits)
