"""A local search over a whole network, in which any LUT may come to serve any output.

Signals are numbered: the inputs, then the LUTs, each after those that it may read.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from oschw.pack.lanes import LANES, dot, equal, first_lane, load, store
from oschw.pack.moves import (
    WEIGHT,
    Matrix,
    Moves,
    Numbers,
    add_pull,
    begin,
    draw,
    entries_read,
    finish,
)

NO_OUTPUT = -1

# All outputs must be right at once, so a row gains weight slowly and keeps it long.
_BOOST = 3
_DECAY = 5


class Repair(NamedTuple):
    values: Matrix
    """(2 * signals, rows), 0 or 1: each signal, then each as it would be if one LUT flipped."""
    targets: Matrix
    """(outputs, rows)."""
    weights: Matrix
    """(outputs, rows), 0 on the rows that only fill a vector."""
    real: Matrix
    """(1, rows), 0 on those rows."""
    outputs: Numbers
    """The output that each LUT gives, or `NO_OUTPUT`."""
    cone: Numbers
    """The LUT in hand, and then the LUTs that depend on it."""
    flipped: Numbers
    """(LUTs, 5): the LUTs of the cone, reading the cone's flipped values."""
    places: Numbers
    """Where each signal's flipped value is. Outside the cone it is the signal itself."""
    spare: Matrix
    """(2, LANES)."""


@njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload, untyped-decorator]
def repair(arrays: Repair, moves: Moves, steps: int, state: int) -> tuple[bool, int]:
    """Search until no row of any output is wrong. Gives whether none is, and the steps taken."""
    luts, errors = moves.luts, _simulate(arrays, moves)
    for step in range(steps):
        if not errors:
            return True, step
        lut = step % len(luts)
        size = _find_cone(arrays, luts, lut)
        state, first = begin(moves, lut, state)
        for at in range(0, arrays.values.shape[1], LANES):
            _add_pulls(arrays, moves, size, first, at)
        state, changed = finish(moves, lut, first, state)
        if changed:
            for at in range(0, arrays.values.shape[1], LANES):
                errors += _flip_rows(arrays, moves, size, at)
        if lut == len(luts) - 1:
            state, dither = draw(state, 1 << _DECAY)
            _reweigh(arrays, dither)
    return errors == 0, steps


@njit(inline="always")
def _simulate(arrays: Repair, moves: Moves) -> int:
    """Set every LUT's values and signs, and count the errors."""
    values, luts, errors = arrays.values, moves.luts, 0
    for lut in range(len(luts)):
        signal, output = len(arrays.places) - len(luts) + lut, arrays.outputs[lut]
        for at in range(0, values.shape[1], LANES):
            value = luts[lut, 4] >> entries_read(values, luts, lut, at) & 1
            store(values, signal, at, value)
            if output != NO_OUTPUT:
                errors += dot(value ^ load(arrays.targets, output, at), load(arrays.real, 0, at))
        for row in range(values.shape[1]):
            moves.signs[row, signal] = 2 * values[signal, row] - 1
    return errors


@njit(inline="always")
def _find_cone(arrays: Repair, luts: Numbers, lut: int) -> int:
    """Fill `cone` and `flipped`, and give the cone's size."""
    places, flipped, signals = arrays.places, arrays.flipped, len(arrays.places)
    inputs, size = signals - len(luts), 0
    for other in range(lut):
        places[inputs + other] = inputs + other
    for other in range(lut, len(luts)):
        highest = 0
        for pin in range(4):
            flipped[size, pin] = places[np.uint32(luts[other, pin])]
            highest = max(highest, flipped[size, pin])
        inside = other == lut or highest >= signals
        arrays.cone[size], flipped[size, 4] = other, luts[other, 4]
        places[inputs + other] = inputs + other + signals * inside
        size += inside
    return size


@njit(inline="always")
def _add_pulls(arrays: Repair, moves: Moves, size: int, first: int, at: int) -> None:
    """Flip the LUT on a block of rows, and weigh what that does to the outputs."""
    values, flipped, spare, signals = (
        arrays.values,
        arrays.flipped,
        arrays.spare,
        len(arrays.places),
    )
    inputs = signals - len(moves.luts)
    own = load(values, inputs + arrays.cone[0], at)
    harm = own * 0
    for k in range(size):
        signal, output = inputs + arrays.cone[k], arrays.outputs[arrays.cone[k]]
        other = flipped[k, 4] >> entries_read(values, flipped, k, at) & 1 if k else own ^ 1
        store(values, signals + signal, at, other)
        if output != NO_OUTPUT:
            target = load(arrays.targets, output, at)
            worse = (other ^ target) - (load(values, signal, at) ^ target)
            harm = harm + load(arrays.weights, output, at) * worse
    store(spare, 0, 0, entries_read(values, flipped, 0, at))
    store(spare, 1, 0, harm * ((own << 1) - 1))
    seen = ~equal(harm, 0)
    while seen:
        lane = np.uint32(first_lane(seen))  # unsigned: no test for a negative index
        seen &= seen - 1
        add_pull(moves, first, at + lane, spare[0, lane] & 15, spare[1, lane])


@njit(inline="always")
def _flip_rows(arrays: Repair, moves: Moves, size: int, at: int) -> int:
    """Where the LUT has changed, its cone takes the flipped values. Gives the errors gained."""
    values, luts, signals, lut = arrays.values, moves.luts, len(arrays.places), arrays.cone[0]
    inputs, errors = signals - len(luts), 0
    now = luts[lut, 4] >> entries_read(values, luts, lut, at)
    rows = (now ^ load(values, inputs + lut, at)) & load(arrays.real, 0, at)
    for k in range(size if ~equal(rows, 0) else 0):
        signal, output = inputs + arrays.cone[k], arrays.outputs[arrays.cone[k]]
        old = load(values, signal, at)
        change = (old ^ load(values, signals + signal, at)) & rows
        store(values, signal, at, old ^ change)
        if output != NO_OUTPUT:
            errors += dot(change, 1 - ((old ^ load(arrays.targets, output, at)) << 1))
        seen = ~equal(change, 0)
        while seen:
            moves.signs[np.uint32(at + first_lane(seen)), np.uint32(signal)] *= -1
            seen &= seen - 1
    return errors


@njit(inline="always")
def _reweigh(arrays: Repair, dither: int) -> None:
    values, weights, outputs = arrays.values, arrays.weights, arrays.outputs
    for lut in range(len(outputs)):
        signal, output = len(arrays.places) - len(outputs) + lut, outputs[lut]
        for at in range(0, values.shape[1] * (output != NO_OUTPUT), LANES):
            real = load(arrays.real, 0, at)
            wrong = (load(values, signal, at) ^ load(arrays.targets, output, at)) & real
            weight = load(weights, output, at) + wrong * _BOOST
            store(weights, output, at, weight - (weight - real * WEIGHT + dither >> _DECAY))
