"""The packer's inner loop: a local search over the inputs and tables of a few LUTs.

A step takes one LUT and finds each row's *pull*: the row's weight if the LUT should give 1 there,
minus that if it should give 0, and nothing if the root does not see the LUT on that row. A table
set by majority then earns the sum over its 16 entries of |pull|. One pass over the rows gives that
sum for 64 candidate signals on each of the four pins, and the best of them, with noise, is taken.

Signals are numbered: the candidates, one fixed signal, then the LUTs, each before those it reads.
Rows come in blocks of 64. On each block some of the LUTs form a tree, whose root is to meet the
target. Several outputs are fitted at once by giving each its own blocks.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from oschw.pack.lanes import LANES, dot, equal, first_lane, load, magnitude, peak, store

Matrix = NDArray[np.int16]
Numbers = NDArray[np.int64]

TARGET, HARD, BASE, WEIGHT, PULL = range(5)
"""The parts of `Search.rows`. A hard row must come out right; a soft one earns its base weight."""

ROOT, ABSENT = -1, -2

NOISE = 4096
"""The places at which a vector of noise may start."""

WRONG = 1 << 16
"""The cost of one wrong row, more than all rewards together."""

_HALF = LANES // 2
_DECAY = 3  # a weight loses 2**-3 of its excess in each round


class Search(NamedTuple):
    """The arrays that `search` works on. Vectors run along the last axis of each `Matrix`."""

    values: Matrix
    """(signals, rows), 0 or 1."""
    signs: Matrix
    """(rows, candidates), -1 or 1."""
    rows: Matrix
    """(5, rows), indexed by `TARGET` and the like."""
    tolls: Matrix
    """(LUTs, candidates): taken off the score of a candidate."""
    reach: Numbers
    """How many of the candidates each LUT may read."""
    parents: Numbers
    """(blocks, LUTs, 2): the LUT and the pin that each LUT drives, or `ROOT`, or `ABSENT`."""
    roots: Numbers
    """The signal that is the root on each block."""
    luts: Numbers
    """(LUTs, 5): four signals and a table."""
    best: Numbers
    """`luts` as it was at the lowest cost."""
    indices: Matrix
    """(LUTs, rows): the table entry that each row reads."""
    sums: Matrix
    """(17, LANES): for each entry, the pull times each candidate's sign; then a spare vector."""
    pulls: Numbers
    """For each entry, the sum of the pull."""
    noise: Matrix
    """(2, NOISE + LANES): Gumbel noise for choosing a signal, logistic for choosing an entry."""


@njit(inline="always")
def _draw(state: int, count: int) -> tuple[int, int]:
    """The next state of a linear congruential generator, and a number below `count`."""
    state = state * 6364136223846793005 + 1442695040888963407
    return state, (state >> 40 & 0xFFFFFF) * count >> 24


@njit(inline="always")
def _entries(pair: int, pin: int) -> tuple[int, int]:
    """One of the eight pairs of table entries that differ only in `pin`."""
    low = pair >> pin << pin + 1 | pair & (1 << pin) - 1
    return low, low | 1 << pin


@njit
def _simulate(values: Matrix, indices: Matrix, parents: Numbers, luts: Numbers, first: int) -> None:
    """Bring the LUT `first` up to date, and those between it and the roots."""
    for block in range(len(parents)):
        row, lut = block * LANES, first
        while lut != ROOT and parents[block, lut, 0] != ABSENT:
            index = load(values, luts[lut, 0], row)
            for pin in range(1, 4):
                index = index + (load(values, luts[lut, pin], row) << pin)
            store(indices, lut, row, index)
            store(values, len(values) - len(luts) + lut, row, luts[lut, 4] >> index & 1)
            lut = parents[block, lut, 0]


@njit(cache=True, nogil=True)
def search(arrays: Search, steps: int, boost: int, state: int) -> tuple[int, int]:
    """Search until nothing is wrong or missed. Gives the lowest cost met and the steps taken.

    After each round of the LUTs, `boost` is added to the weight of every wrong row.
    """
    values, signs, rows, tolls, reach, parents, roots, luts = arrays[:8]
    best, indices, sums, pulls, noise = arrays[8:]
    for lut in range(len(luts) - 1, -1, -1):
        _simulate(values, indices, parents, luts, lut)
    lowest = WRONG * WRONG
    lut = 0
    for step in range(steps):
        lut = (lut if lut else len(luts)) - 1
        state, first = _draw(state, max((reach[lut] - 1) // _HALF, 1))
        first *= _HALF
        movable = luts[lut, 0] < reach[lut]  # pin 0 is the last to be given a fixed signal

        for entry in range(16):
            pulls[entry] = 0
            store(sums, entry, 0, 0)
        for block in range(len(roots)):
            parent, pin = parents[block, lut, 0], parents[block, lut, 1]
            if parent == ABSENT:
                continue
            at = block * LANES
            weight = load(rows, WEIGHT, at)
            while parent != ROOT:
                index, table = load(indices, parent, at), luts[parent, 4]
                weight = weight * ((table >> index ^ table >> (index ^ 1 << pin)) & 1)
                parent, pin = parents[block, parent, 0], parents[block, parent, 1]
            wrong = load(values, roots[block], at) ^ load(rows, TARGET, at)
            wanted = load(values, len(values) - len(luts) + lut, at) ^ wrong
            store(rows, PULL, at, weight * ((wanted << 1) - 1))
            seen = ~equal(weight, 0)
            while seen:
                row = np.uint32(at + first_lane(seen))  # unsigned: no test for a negative index
                seen &= seen - 1
                entry, pull = indices[np.uint32(lut), row] & 15, rows[PULL, row]
                pulls[entry] += pull
                if movable:
                    store(sums, entry, 0, load(sums, entry, 0) + load(signs, row, first) * pull)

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
            state, start = _draw(state, NOISE)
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
        state, start = _draw(state, NOISE)
        table = 0
        for entry in range(16):
            table |= (pulls[entry] > noise[1, start + entry]) << entry

        if chosen >= 0 or table != luts[lut, 4] or step == 0:
            luts[lut, 4] = table
            _simulate(values, indices, parents, luts, lut)
            cost = 0
            for at in range(0, values.shape[1], LANES):
                wrong = load(values, roots[at // LANES], at) ^ load(rows, TARGET, at)
                cost += dot(wrong, load(rows, HARD, at)) * WRONG
                cost += dot(wrong, load(rows, BASE, at))
            if cost < lowest:
                lowest = cost
                for place in range(luts.size):
                    best.flat[place] = luts.flat[place]
                if cost == 0:
                    return 0, step + 1

        if lut == 0:
            state, dither = _draw(state, 1 << _DECAY)
            for at in range(0, values.shape[1], LANES):
                wrong = load(values, roots[at // LANES], at) ^ load(rows, TARGET, at)
                hard = load(rows, HARD, at)
                weight = load(rows, WEIGHT, at) + wrong * hard * boost
                excess = weight - load(rows, BASE, at)
                store(rows, WEIGHT, at, weight - (excess + dither >> _DECAY))
    return lowest, steps
