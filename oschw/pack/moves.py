"""The one move of the packer's local searches: give a LUT a better input, and a table to match.

Each row has a *pull* on the LUT: its weight if the LUT should give 1 there, minus that if it should
give 0, and nothing if no output sees the LUT on that row. A table set by majority then earns the
sum over its 16 entries of |pull|. One pass over the rows gives that sum for 64 candidate signals on
each of the four pins, and the best of them, with noise, is taken.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from oschw.pack.lanes import LANES, equal, first_lane, load, magnitude, padded, peak, store

Matrix = NDArray[np.int16]
Numbers = NDArray[np.int64]

WEIGHT = 28
"""Of a row that must be right. Temperatures, boosts and tolls are in the same unit."""

_BARRED = 32000  # the toll of a signal that may not be read
_NOISE = 4096  # the places at which a vector of noise may start
_HALF = LANES // 2


class Moves(NamedTuple):
    """The arrays that a move works on. Vectors run along the last axis of each `Matrix`."""

    luts: Numbers
    """(LUTs, 5): four signals and a table."""
    signs: Matrix
    """(rows, candidates), -1 or 1."""
    tolls: Matrix
    """(LUTs, candidates): taken off the score of a candidate."""
    reach: Numbers
    """Each LUT may read only candidates below this. A pin with any other signal keeps it."""
    sums: Matrix
    """(17, LANES): for each entry, the pull times each candidate's sign; then a spare vector."""
    pulls: Numbers
    """For each entry, the sum of the pull."""
    noise: Matrix
    """Gumbel noise for choosing a signal, and logistic for choosing an entry."""


def new_moves(
    luts: Numbers,
    candidates: Matrix,
    allowed: NDArray[np.bool_],
    tolls: Numbers,
    temperature: float,
    rng: np.random.Generator,
) -> Moves:
    """`candidates` is (candidates, rows), and `allowed` (LUTs, candidates)."""
    draws = _NOISE + LANES
    noise = [rng.gumbel(0, temperature, draws), rng.logistic(0, temperature, draws)]
    return Moves(
        luts=luts,
        signs=padded(2 * candidates.T - 1),
        tolls=padded(np.where(allowed, tolls, _BARRED), _BARRED),
        reach=(allowed * np.arange(1, len(candidates) + 1)).max(axis=1, initial=0),
        sums=padded(np.zeros((17, LANES))),
        pulls=np.zeros(16, np.int64),
        noise=padded(np.floor(noise)),
    )


@njit(inline="always")
def draw(state: int, count: int) -> tuple[int, int]:
    """The next state of a linear congruential generator, and a number below `count`."""
    state = state * 6364136223846793005 + 1442695040888963407
    return state, (state >> 40 & 0xFFFFFF) * count >> 24


@njit(inline="always")
def entries_read(values: Matrix, luts: Numbers, lut: int, at: int) -> Any:
    """The entry of its table that a LUT reads on each row of a block."""
    index = load(values, luts[lut, 0], at)
    for pin in range(1, 4):
        index = index + (load(values, luts[lut, pin], at) << pin)
    return index


@njit(inline="always")
def begin(moves: Moves, lut: int, state: int) -> tuple[int, int]:
    """Clear the sums. Gives the generator's state, and the first of this move's candidates."""
    for entry in range(16):
        moves.pulls[entry] = 0
        store(moves.sums, entry, 0, 0)
    state, first = draw(state, max((moves.reach[lut] - 1) // _HALF, 1))
    return state, first * _HALF


@njit(inline="always")
def add_pull(moves: Moves, first: int, row: int | np.uint32, entry: int, pull: int) -> None:
    moves.pulls[entry] += pull
    store(moves.sums, entry, 0, load(moves.sums, entry, 0) + load(moves.signs, row, first) * pull)


@njit(inline="always")
def finish(moves: Moves, lut: int, first: int, state: int) -> tuple[int, bool]:
    """Make the best move. Gives the generator's state, and whether the LUT has changed."""
    luts, _, tolls, reach, sums, pulls, noise = moves
    # Splitting a pull p by a signal with signed sum s gives (p - s) / 2 and (p + s) / 2,
    # whose magnitudes add up to max(|p|, |s|).
    kept = 0
    for entry in range(16):
        kept += abs(pulls[entry])
    gain, chosen, lane = 0, -1, 0
    for pin in range(4):
        signal = luts[lut, pin]
        if signal >= reach[lut]:
            continue
        state, start = draw(state, _NOISE)
        score = load(noise, 0, start) - load(tolls, lut, first)
        for pair in range(8):
            low, high = _entries(pair, pin)
            both = load(sums, low, 0) + load(sums, high, 0)
            score = score + magnitude(both, abs(pulls[low] + pulls[high]))
        if 0 <= signal - first < LANES:
            store(sums, 16, 0, score)
            sums[16, signal - first] = 0
            score = load(sums, 16, 0)
        top = peak(score, 0)
        if top > 0 and top - kept + tolls[lut, signal] > gain:
            gain, chosen = top - kept + tolls[lut, signal], pin
            lane = first_lane(equal(score, top))
    if chosen >= 0:
        luts[lut, chosen] = first + lane
        for pair in range(8):
            low, high = _entries(pair, chosen)
            total, signed = pulls[low] + pulls[high], sums[low, lane] + sums[high, lane]
            pulls[low], pulls[high] = total - signed >> 1, total + signed >> 1
    state, start = draw(state, _NOISE)
    table = 0
    for entry in range(16):
        table |= (pulls[entry] > noise[1, start + entry]) << entry
    changed = chosen >= 0 or table != luts[lut, 4]
    luts[lut, 4] = table
    return state, changed


@njit(inline="always")
def _entries(pair: int, pin: int) -> tuple[int, int]:
    """One of the eight pairs of table entries that differ only in `pin`."""
    low = pair >> pin << pin + 1 | pair & (1 << pin) - 1
    return low, low | 1 << pin
