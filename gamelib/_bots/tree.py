"""Monte-Carlo tree search: select, expand, play out, back up. The search compiles.

The search has two modes. In both, a result that is certain is passed up the tree as a proof.

- **Tuned**, for our three games and most of their house rules. It trusts the points, and the
  game's `Strategy`, to say which moves deserve a look. The studies' stored games were played this
  way, so a change to its moves means playing them again.
- **General**, for all other rules. Its rewards come only from how games end. It keeps a `history`
  of the average reward of each move, whenever that move was played ("all moves as first"). The
  history guides the tree (progressive history) and the playouts (move-average sampling).

A `greedy` search tries the moves that gain points first, in the tree and in its playouts. The tuned
search always is. `greedy_trial` finds out whether that is wise under a house rule or in a new game.

`tuned` and `greedy` are constants to the compiler, so neither mode pays for the other.
"""

import copy
import math
from collections import defaultdict
from types import SimpleNamespace
from typing import Any, Self, TypeAlias

import numpy as np

from gamelib._model import (
    CHANCE,
    MAX_SEATS,
    NO_MOVE,
    Game,
    MoveList,
    Position,
    copy_of,
    winning_sides,
)
from gamelib._model.game import lead
from gamelib._model.moves import clear, nth_place, nth_way, places_in, ways_in
from gamelib._model.playout import (
    LONGEST_GAME,
    Buffer,
    Stream,
    any_move,
    below,
    draw,
    find_moves,
    fraction,
    random_move,
    restart,
)
from gamelib._model.position import put_copy
from gamelib._model.sets import count_bits
from gamelib.games.strategies import strategy_of

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

#: The exploration constant: how far a little-tried move is preferred to one that has done well.
EXPLORATION = 1.2
#: The share of a reward that comes from points, and the lead that earns three quarters of it.
POINTS_SHARE, CLEAR_LEAD = 0.55, 3.0
#: The share of the priors that is spread evenly, in case the heuristic is wrong.
EVEN_SHARE = 0.2
#: A leaf waits one more visit before it is expanded for every so many siblings that it has.
SIBLINGS_A_VISIT = 4
#: Beside a game's suggestions, a node gets a sample of about this many other moves.
SAMPLE = 32
#: In the general search: the visits that a move's history counts for, and how many moves a
#: playout compares each turn, by their history alone and by their points too.
HISTORY_VISITS, HISTORY_TRIES, GREEDY_TRIES = 16, 3, 8
#: The history has room for this many moves of each side. Any more share their entries.
HISTORY_MOVES = 4093
#: After its entries, it holds each side's recent average reward.
BASELINES = 2 * MAX_SEATS * HISTORY_MOVES

ROOT, UNPROVED = 0, -1
LOST, OPEN, WON = -1, 0, 1
#: The side that makes chance's moves. It never wins, so all outcomes are alike to it.
NOBODY = MAX_SEATS
#: The most children of one node. Terzetto Trio with mirrors has the most moves: under 54,000.
MAX_CHILDREN = (1 << 16) - 1
#: Priors are whole numbers, out of this.
PRIOR_SCALE = 1 << 24
LOWEST = -1e300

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
    """What stands for one record of a NumPy structured array when the code is interpreted."""

    def _copy(self) -> Self:
        return copy.copy(self)


#: A structured array when compiled, and a dictionary of `Struct`s when interpreted.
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
    for each child of the root. `played` and `rewards` are scratch space.
    """
    moves, rng, luck, turns = MoveList(), Stream(), Stream(), Stream()
    if not used:
        _reset(nodes[ROOT], ROOT, NO_MOVE, NOBODY)
        used = 1
    for _ in range(simulations):
        position, leaf, mover = copy_of(start), ROOT, start.player
        restart(luck, seed, -1 - nodes[ROOT].visits)
        restart(turns, ~seed, -1 - nodes[ROOT].visits)
        restart(rng, draw(luck), 0)
        while True:
            while nodes[leaf].count:
                node = nodes[leaf]
                mover = mover if tuned else _sync_luck(position, mover, luck, turns)
                if position.player == CHANCE:
                    child = _draw_outcome(game, position, moves, nodes, node, luck, rng)
                else:
                    child = _select(nodes, node, leaf == ROOT, tuned, history)
                    if leaf == ROOT:  # each move's nth simulation gets the same luck, to be fair
                        restart(luck, seed, nodes[child].visits)
                        restart(turns, ~seed, nodes[child].visits)
                game.apply(position, nodes[child].move)
                leaf = child
            if used >= capacity or not _should_expand(game, position, nodes, nodes[leaf]):
                break
            nodes[leaf].first = used
            _expand(game, position, greedy, moves, nodes, leaf, shortlist, rng)
            used += nodes[leaf].count
            if not nodes[leaf].count:
                break
        if not _is_blunder(nodes, leaf):
            plies = _play_out(
                game,
                position,
                tuned,
                greedy,
                moves,
                history,
                played,
                rewards,
                mover,
                turns,
                luck,
                rng,
            )
            _back_up(game, start, position, tuned, nodes, leaf, rewards, results)
            if not tuned:
                _update_history(game, nodes, leaf, played, plies, rewards, history)
    return used


# 1. Select.


def _select(nodes: Structs, node: Struct, is_root: bool, tuned: bool, history: Buffer) -> int:
    """The child with the best average reward, plus a bonus for being little tried (PUCT)."""
    usual = (node.reply_reward + 0.5) / (node.visits + 1)
    exploration = EXPLORATION / PRIOR_SCALE * math.sqrt(node.visits + 1)
    # The root goes on rating its other moves after one is proved to win.
    best_verdict = OPEN if is_root and node.visits else WON
    untried: int = node.first + node.tried
    # Priors never change, so the tuned search need look only at the first of the untried moves.
    width = min(node.tried + 1, node.count) if tuned else node.count
    chosen, best = untried, LOWEST
    for index in range(node.first, node.first + width):
        child = nodes[index]
        if tuned:
            value = (child.reward + usual + exploration * child.prior) / (child.visits + 1)
        else:
            guess = HISTORY_VISITS * (usual + _advantage(history, _slot(child.move, child.side)))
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


def _draw_outcome(
    game: Game,
    position: Position,
    moves: MoveList,
    nodes: Structs,
    node: Struct,
    luck: Stream,
    rng: Stream,
) -> int:
    """Let chance move, and return the child for that move."""
    find_moves(game, position, moves)
    restart(rng, draw(luck), 0)
    move = random_move(game, position, moves, rng)
    move = strategy_of(game).canonical(move) if strategy_of(game).shipped else move
    child: int = node.first
    while nodes[child].move != move and child + 1 < node.first + node.count:
        child += 1
    return child


def _sync_luck(position: Position, mover: int, luck: Stream, turns: Stream) -> int:
    """Give each new turn its own luck, drawn from `turns`. Returns whose turn it is.

    Two moves are then compared on the same later dice, even if one of them rolls more dice in
    this turn. These "common random numbers" remove most of the noise from the comparison.
    """
    if position.player in (CHANCE, mover):
        return mover
    restart(luck, draw(turns), 0)
    return position.player


# 2. Expand.


def _should_expand(game: Game, position: Position, nodes: Structs, leaf: Struct) -> bool:
    """The root's children are expanded at once, so that a move that loses at once is seen."""
    due: bool = leaf.parent == ROOT or leaf.visits > nodes[leaf.parent].count // SIBLINGS_A_VISIT
    return due and _in_play(game, position)


def _in_play(game: Game, position: Position) -> bool:
    return not position.over and CHANCE <= position.player < game.seats


def _expand(
    game: Game,
    position: Position,
    greedy: bool,
    moves: MoveList,
    nodes: Structs,
    leaf: int,
    shortlist: Buffer,
    rng: Stream,
) -> None:
    """Give a leaf its children, and pass up whatever they prove.

    Until `_set_priors`, a child's `reward` holds its weight, and `reply_reward` its heuristic.
    """
    node, kept = nodes[leaf], 0
    find_moves(game, position, moves)
    if leaf == ROOT and len(shortlist):
        clear(moves)
        for n in range(len(shortlist)):
            moves.add(shortlist[n])
    _add_children(game, position, moves, nodes, leaf, rng)
    for n in range(node.first, node.first + node.count):
        move, weight = nodes[n].move, nodes[n].reward
        if game.allows(position, move):
            child = nodes[node.first + kept]
            child.move, child.reward = move, weight
            kept += 1
            after = copy_of(position)
            game.apply(after, move)
            if greedy and position.player != CHANCE:
                child.reply_reward = _evaluate(game, after, position.player)
            if after.over:
                _mark_proved(game, child, winning_sides(game, after), 0)
                if child.verdict == WON and leaf != ROOT:  # no other move matters
                    put_copy(nodes, node.first, child)
                    kept = 1
                    break
    node.count = kept
    _set_priors(game, nodes, node, rng)
    _queue_best_prior(nodes, node)
    while node.winners == UNPROVED and _prove(game, nodes, node):
        node = nodes[node.parent]


def _add_children(
    game: Game, position: Position, moves: MoveList, nodes: Structs, index: int, rng: Stream
) -> None:
    """Add a child for each move on offer, or for a sample where a game suggests the best ones."""
    node, seat = nodes[index], position.player
    side = NOBODY if seat == CHANCE else seat % game._sides
    strategy, palette = strategy_of(game), moves._palette
    guided = strategy.suggests and palette != 0
    ways, stride = ways_in(moves), 1
    if guided and strategy.ways_are_alike:
        ways = 0
    elif guided and (strategy.shipped or node.parent != ROOT):  # a house rule may need them all
        stride += len(moves) // SAMPLE
    node.complete = stride == 1
    for n in range(places_in(moves)):
        place, suggested = nth_place(moves, n), NO_MOVE
        if seat == CHANCE and strategy.shipped and strategy.canonical(place) != place:
            continue
        if guided:
            suggested = strategy.suggest(position, place, palette)
            _add_child(nodes, index, suggested, side, 1.0)
        for way in range(below(rng, stride) if guided else 0, ways, stride):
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


def _evaluate(game: Game, after: Position, seat: int) -> float:
    """A first estimate, in points, of the position that a seat has just made."""
    return lead(game, after, seat % game._sides) + strategy_of(game).heuristic(after, seat)


def _set_priors(game: Game, nodes: Structs, node: Struct, rng: Stream) -> None:
    """A softmax of the children's estimates, mixed with an even share. Ties fall at random."""
    last, best = node.first + node.count, LOWEST
    for n in range(node.first, last):
        best = max(best, nodes[n].reply_reward)
    weights = softmax = 0.0
    for n in range(node.first, last):
        child, behind = nodes[n], best - nodes[n].reply_reward
        factor = math.exp(-behind / strategy_of(game).temperature) if behind else 1.0
        child.reply_reward = child.reward * factor
        weights, softmax = weights + child.reward, softmax + child.reply_reward
    for n in range(node.first, last):
        child = nodes[n]
        even = EVEN_SHARE * child.reward / weights
        share = even + (1 - EVEN_SHARE) * child.reply_reward / softmax
        child.prior = int(PRIOR_SCALE * share * (1 + fraction(rng) / 100))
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


def _play_out(
    game: Game,
    position: Position,
    tuned: bool,
    greedy: bool,
    moves: MoveList,
    history: Buffer,
    played: Buffer,
    leads: Buffer,
    mover: int,
    turns: Stream,
    luck: Stream,
    rng: Stream,
) -> int:
    """Play to the end. The general search lists the players' moves in `played`, and counts them.

    `leads` gets each side's lead at the end or, in the tuned search, at the game's horizon. There
    it is averaged over one round, so that having just scored does not look like being ahead.
    """
    for side in range(game._sides):
        leads[side] = 0.0
    tries = strategy_of(game).tries if tuned else GREEDY_TRIES if greedy else HISTORY_TRIES
    uncounted, count = game.seats, 0
    for ply in range(LONGEST_GAME):
        if not _in_play(game, position):
            break
        if tuned and uncounted and ply >= strategy_of(game).horizon:
            _add_leads(game, position, leads, 1)
            uncounted -= 1
        find_moves(game, position, moves)
        mover = mover if tuned else _sync_luck(position, mover, luck, turns)
        if position.player == CHANCE:
            restart(rng, draw(luck), 0)
        move = random_move(game, position, moves, rng)
        if move == NO_MOVE:  # a game that is stuck, or never ends, is judged as it stands
            break
        if tries > 1 and uncounted and position.player != CHANCE and len(moves) > 1:
            move = _best_of(game, position, tuned, greedy, moves, move, tries, history, rng)
        if not tuned and position.player != CHANCE:
            played[count] = _slot(move, position.player % game._sides)
            count += 1
        game.apply(position, move)
    _add_leads(game, position, leads, uncounted)
    return count


def _add_leads(game: Game, position: Position, leads: Buffer, turns: int) -> None:
    for side in range(game._sides):
        leads[side] += lead(game, position, side) * turns / game.seats


def _best_of(
    game: Game,
    position: Position,
    tuned: bool,
    greedy: bool,
    moves: MoveList,
    move: int,
    tries: int,
    history: Buffer,
    rng: Stream,
) -> int:
    """The best of `tries` moves: this one, and others that are suggested or drawn at random."""
    chosen, best, strategy = move, LOWEST, strategy_of(game)
    places = places_in(moves) if greedy and strategy.suggests and moves._palette else 0
    others = min(tries - 1, places) if places else tries - 1
    first = below(rng, places) if others < places else 0
    for attempt in range(1 + others):
        if attempt and places:  # spread evenly over the places, so that none comes twice
            place = nth_place(moves, (first + attempt * places // others) % places)
            move = strategy.suggest(position, place, moves._palette)
        elif attempt:
            move = any_move(moves, rng)
        if game.allows(position, move):
            value = 0.0
            if greedy:
                after = copy_of(position)
                game.apply(after, move)
                value = _evaluate(game, after, position.player)
            if not tuned:
                value += _advantage(history, _slot(move, position.player % game._sides))
            if value > best:
                chosen, best = move, value
    return chosen


def greedy_trial(game: Game, start: Position, plies: int, no_history: Buffer) -> int:
    """How often taking points pays, as a percentage, in seeded games of up to about `plies` moves.

    The games come in pairs. Side 0 is greedy in the first game and side 1 in the second, and all
    other moves are random. Greed pays if side 0 ends better in the first. Ties are left out.
    """
    moves, rng, tries = MoveList(), Stream(), max(strategy_of(game).tries, 16)
    restart(rng, 0, 0)
    better = worse = 0
    while plies > 0 and better < 50 and worse < 6:
        gain = 0.0
        for side in range(2):
            position = copy_of(start)
            for _ in range(LONGEST_GAME):
                plies -= 1
                if not _in_play(game, position):
                    break
                find_moves(game, position, moves)
                move = random_move(game, position, moves, rng)
                if move == NO_MOVE:
                    break
                if position.player != CHANCE and position.player % game._sides == side:
                    move = _best_of(game, position, True, True, moves, move, tries, no_history, rng)
                game.apply(position, move)
            gain += lead(game, position, 0) * (-1 if side else 1)
        better, worse = better + (gain > 0), worse + (gain < 0)
    return 100 * better // (better + worse + 1)  # the 1 makes a few lucky pairs prove nothing


# 4. Back up.


def _back_up(
    game: Game,
    start: Position,
    end: Position,
    tuned: bool,
    nodes: Structs,
    index: int,
    rewards: Buffer,
    results: Buffer,
) -> None:
    """Turn the leads in `rewards` into rewards, and credit each move from the leaf to the root.

    Points count as well as the result, so that a game that is decided is still played well.
    """
    winners = winning_sides(game, end)
    for side in range(game._sides):
        gain = rewards[side] - (lead(game, start, side) if tuned or game._sides == 1 else 0)
        if tuned and side == start.player:
            gain -= strategy_of(game).penalty(end)
        margin = 0.5 + 0.5 * gain / (abs(gain) + CLEAR_LEAD)
        rewards[side] = POINTS_SHARE * margin + (1 - POINTS_SHARE) * result_for(game, winners, side)
    while index != ROOT:
        node = nodes[index]
        node.visits += 1
        node.reward += rewards[node.side]
        nodes[node.parent].reply_reward += rewards[node.side]
        for side in range(game._sides if node.parent == ROOT else 0):
            results[MAX_SEATS * (index - 1) + side] += result_for(game, winners, side)
        index = node.parent
    nodes[ROOT].visits += 1


def _update_history(
    game: Game,
    nodes: Structs,
    leaf: int,
    played: Buffer,
    count: int,
    rewards: Buffer,
    history: Buffer,
) -> None:
    """Credit every move of a simulation with how much better than usual its side did."""
    while leaf != ROOT:
        if nodes[leaf].side != NOBODY and count < len(played):
            played[count] = _slot(nodes[leaf].move, nodes[leaf].side)
            count += 1
        leaf = nodes[leaf].parent
    for side in range(game._sides):
        surprise = rewards[side] - history[BASELINES + side]
        history[BASELINES + side] += surprise / min(nodes[ROOT].visits, 50)
        rewards[side] -= history[BASELINES + side]
    weight = 20 / max(count, 1)  # or else long games, with their many moves, would count for more
    for n in range(count):
        history[2 * played[n]] += weight * rewards[played[n] % MAX_SEATS]
        history[2 * played[n] + 1] += weight


def _advantage(history: Buffer, slot: int) -> float:
    """How much better than usual a side has done when it made a move. It starts at 0."""
    return float(history[2 * slot] / (history[2 * slot + 1] + 1))


def _slot(move: int, side: int) -> int:
    """A move's entry in the history.

    Moves that are only a word, such as "roll" and "hold", share one entry. Their worth depends
    on when they are played, so an average would mislead.
    """
    return max(move + 1, 0) % HISTORY_MOVES * MAX_SEATS + side
