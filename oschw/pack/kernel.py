"""The packer's inner loop: a local search over the inputs and tables of a few trees of LUTs.

Signals are numbered: the candidates, one fixed signal, then the LUTs, each before those it reads.
Rows come in blocks of 64. On each block some of the LUTs form a tree, whose root is to meet the
target. Several outputs are fitted at once by giving each its own blocks.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from oschw.pack.lanes import LANES, dot, equal, first_lane, load, store
from oschw.pack.moves import Matrix, Moves, Numbers, add_pull, begin, draw, entries_read, finish

TARGET, HARD, BASE, WEIGHT, PULL = range(5)
"""The parts of `Search.rows`. A hard row must come out right; a soft one earns its base weight."""

ROOT, ABSENT = -1, -2

WRONG = 1 << 16
"""The cost of one wrong row, more than all rewards together."""

_DECAY = 3  # a weight loses 2**-3 of its excess in each round


class Search(NamedTuple):
    """The arrays that `search` works on. Vectors run along the last axis of each `Matrix`."""

    values: Matrix
    """(signals, rows), 0 or 1."""
    rows: Matrix
    """(5, rows), indexed by `TARGET` and the like."""
    parents: Numbers
    """(blocks, LUTs, 2): the LUT and the pin that each LUT drives, or `ROOT`, or `ABSENT`."""
    roots: Numbers
    """The signal that is the root on each block."""
    best: Numbers
    """`Moves.luts` as it was at the lowest cost."""
    indices: Matrix
    """(LUTs, rows): the table entry that each row reads."""


@njit
def _simulate(values: Matrix, indices: Matrix, parents: Numbers, luts: Numbers, first: int) -> None:
    """Bring the LUT `first` up to date, and those between it and the roots."""
    for block in range(len(parents)):
        row, lut = block * LANES, first
        while lut != ROOT and parents[block, lut, 0] != ABSENT:
            index = entries_read(values, luts, lut, row)
            store(indices, lut, row, index)
            store(values, len(values) - len(luts) + lut, row, luts[lut, 4] >> index & 1)
            lut = parents[block, lut, 0]


@njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload, untyped-decorator]
def search(arrays: Search, moves: Moves, steps: int, boost: int, state: int) -> tuple[int, int]:
    """Search until nothing is wrong or missed. Gives the lowest cost met and the steps taken.

    After each round of the LUTs, `boost` is added to the weight of every wrong row.
    """
    values, rows, parents, roots, best, indices = arrays
    luts = moves.luts
    for lut in range(len(luts) - 1, -1, -1):
        _simulate(values, indices, parents, luts, lut)
    lowest = WRONG * WRONG
    lut = 0
    for step in range(steps):
        lut = (lut if lut else len(luts)) - 1
        state, first = begin(moves, lut, state)
        movable = luts[lut, 0] < moves.reach[lut]  # pin 0 is the last to be given a fixed signal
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
                if movable:
                    add_pull(moves, first, row, entry, pull)
                else:
                    moves.pulls[entry] += pull

        state, changed = finish(moves, lut, first, state)
        if changed or step == 0:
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
            state, dither = draw(state, 1 << _DECAY)
            for at in range(0, values.shape[1], LANES):
                wrong = load(values, roots[at // LANES], at) ^ load(rows, TARGET, at)
                hard = load(rows, HARD, at)
                weight = load(rows, WEIGHT, at) + wrong * hard * boost
                excess = weight - load(rows, BASE, at)
                store(rows, WEIGHT, at, weight - (excess + dither >> _DECAY))
    return lowest, steps
