"""The engine's own operations on bits, with and without the processor's `pdep` instruction."""

import numpy as np
import pytest

from gamelib import Tricole
from gamelib._compiler import backend
from gamelib._compiler.engine import engine_for
from gamelib._model.playout import Stream, draw
from gamelib._model.sets import bit_length, count_bits, lowest_bit, nth_bit, spread

pytest.importorskip("llvmlite")
UNCHECKED_ARITHMETIC = True


def bit_tricks(game, numbers, out):
    for n in range(len(numbers)):
        bits, stride = numbers[n], 1 + n % 62
        out[4 * n], out[4 * n + 1] = lowest_bit(bits), bit_length(bits)
        out[4 * n + 2] = nth_bit(bits, n % count_bits(bits))
        out[4 * n + 3] = spread(bits & (1 << 62 // stride) - 1, stride)


@pytest.mark.parametrize("with_pdep", [True, False])
def test_each_bit_trick_means_the_same_compiled(with_pdep, monkeypatch):
    class Fresh(Tricole):
        """No engine has met this rule."""

    if not with_pdep:
        monkeypatch.setattr(backend, "has_fast_pdep", lambda: False)
    numbers = np.random.default_rng(1).integers(1, 2**63, 2000) >> np.arange(2000) % 63 | 1 << 5
    compiled, plain = np.zeros(8000, np.int64), [0] * 8000
    engine_for(Fresh()).run_on(True, bit_tricks, numbers, compiled)
    bit_tricks(None, numbers.tolist(), plain)
    assert compiled.tolist() == plain


@pytest.mark.parametrize(("name", "fast"), [("znver1", False), ("znver2", False), ("znver3", True)])
def test_pdep_is_not_used_where_it_is_slow(name, fast, monkeypatch):
    monkeypatch.setattr(backend, "_processor", lambda: (name, "+avx2,+bmi2"))
    assert backend.has_fast_pdep() == fast


def test_the_stream_is_splitmix64():
    rng = Stream()
    rng.counter = 0
    assert [draw(rng) >> 1, draw(rng) >> 1] == [0xE220A839 >> 1, 0x6E789E6A >> 1]
