"""What holds at every move of every game, over random games of every variant."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamelib import CHANCE, IllegalMove, Terzetto, Triplets
from tests.games import referee
from tests.variants import VARIANTS

SEEDS = st.integers(0, 2**32)
every_variant = pytest.mark.parametrize("game", VARIANTS, ids=repr)


def random_game(game, seed):
    """Every state of one random game."""
    rng = random.Random(seed)
    states = [game.start()]
    while not states[-1].over:
        states.append(states[-1].play(rng.choice(states[-1].moves())))
    return states


def assert_agrees_with_the_referee(states):
    for state in states:
        expected = referee.verdict(state)
        assert state.scores == expected.scores
        assert sorted(state.moves()) == sorted(expected.moves)  # sorted, to notice repeats
        assert state.over == (state.player is None) == (not expected.moves)
    assert states[-1].winners == referee.winners(states[-1].game, states[-1].scores)


@every_variant
@settings(max_examples=4)
@given(SEEDS)
def test_moves_scores_and_winners_agree_with_a_naive_referee(game, seed):
    assert_agrees_with_the_referee(random_game(game, seed))


@st.composite
def any_triplets(draw):
    players = draw(st.integers(2, 4))
    colours = draw(st.integers(1, 8 // players))
    dealt = "".join(draw(st.permutations(referee.COLOURS)))
    pieces = draw(st.integers(1, 12))
    return Triplets(
        players=players,
        teams=players == 4 and draw(st.booleans()),
        quick=draw(st.booleans()),
        placement=draw(st.sampled_from(["rows", "gravity", "free"])),
        starting_rule=pieces > 1 and draw(st.booleans()),
        columns=draw(st.integers(2, 16)),
        rows=draw(st.integers(2, 16)),
        colours=colours,
        pieces=pieces,
        line=draw(st.integers(2, 5)),
        draft=tuple(dealt[seat * colours :][:colours] for seat in range(players)),
    )


any_terzetto = st.builds(
    Terzetto,
    mirror=st.booleans(),
    misses=st.integers(1, 6),
    equal_turns=st.booleans(),
    shared_shake=st.booleans(),
)


@settings(max_examples=120)
@given(any_triplets() | any_terzetto, SEEDS)
def test_so_does_any_combination_of_options(game, seed):
    assert_agrees_with_the_referee(random_game(game, seed))


@every_variant
@settings(max_examples=2)
@given(SEEDS)
def test_later_moves_leave_earlier_states_as_they_were(game, seed):
    states = random_game(game, seed)
    again = game.start()
    for state, move in zip(states, states[-1].history, strict=False):
        assert (state, hash(state), str(state)) == (again, hash(again), str(again))
        assert state.history == again.history
        again = again.play(move)
    assert again == states[-1]


@every_variant
@settings(max_examples=2)
@given(SEEDS)
def test_seats_take_turns_and_scores_never_fall(game, seed):
    states = random_game(game, seed)
    movers = [state.player for state in states[:-1] if state.player != CHANCE]
    assert movers == [turn % game.seats for turn in range(len(movers))]
    for seat in range(game.seats):
        scores = [state.scores[seat] for state in states]
        assert scores == sorted(scores)


@pytest.mark.parametrize("game", [g for g in VARIANTS if hasattr(g.start(), "supply")], ids=repr)
@settings(max_examples=2)
@given(SEEDS)
def test_every_piece_is_on_a_board_or_in_the_supply(game, seed):
    start, *states = random_game(game, seed)
    for state in states:
        for seat, supply in enumerate(state.supply):
            board = state.boards[seat] if hasattr(state, "boards") else state.board
            placed = list(board.values())
            counted = {colour: left + placed.count(colour) for colour, left in supply.items()}
            assert counted == start.supply[seat]


@every_variant
@settings(max_examples=2)
@given(SEEDS)
def test_a_move_is_accepted_only_if_it_is_listed(game, seed):
    states = random_game(game, seed)
    rng = random.Random(seed)
    candidates = [*states[-1].history, "pass"]
    for state in rng.sample(states, min(len(states), 8)):
        legal = set(state.moves())
        for move in rng.sample(candidates, min(len(candidates), 12)):
            if move in legal:
                assert state.play(move).history[-1] == move
            else:
                with pytest.raises(IllegalMove) as caught:
                    state.play(move)
                assert caught.value.reason


@every_variant
@settings(max_examples=25)
@given(
    st.text(max_size=12) | st.from_regex(r"[BRGX]@[a-r]-?\d{1,3}(,[a-f]\d){0,3}", fullmatch=True)
)
def test_any_text_is_either_a_listed_move_or_an_illegal_one(game, text):
    state = game.start()
    if state.player == CHANCE:
        state = state.play("shake:a1,a2,a3")
    try:
        played = state.play(text)
    except IllegalMove as error:
        assert error.reason
    else:
        assert played.history[-1] in state.moves()
