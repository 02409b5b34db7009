"""Take cells out of a finished circuit, one at a time, and repair the rest."""

import numpy as np

from oschw.networks.luts import LUT_INPUTS
from oschw.pack.circuit import Circuit, Numbers
from oschw.pack.lanes import LANES, padded
from oschw.pack.moves import WEIGHT, new_moves
from oschw.pack.repair import NO_OUTPUT, Repair, repair

_TEMPERATURE = 7.5
_TOLL = 3  # for each level of a signal that is read
_STEPS_PER_LUT = 20_000


def can_shrink(circuit: Circuit) -> bool:
    """Whether some LUT reads another."""
    return max(circuit.levels) > 1


def shrunk(circuit: Circuit, depth: int, rng: np.random.Generator) -> tuple[Circuit | None, int]:
    """One attempt at a circuit with a cell less, and the work that it took.

    A LUT that others read loses those readers. It then goes, or shares its flip-flop's cell.
    """
    inputs, roots = circuit.inputs, list(circuit.outputs.values())
    luts = np.array([lut.widened() for lut in circuit.luts])
    pins = luts[:, :LUT_INPUTS]
    victim = rng.choice(np.unique(pins[pins >= inputs]))
    levels = _random_levels(circuit, depth, rng)
    pins[pins == victim] = rng.integers(inputs)

    order = np.argsort(levels, kind="stable")
    order = order if victim in roots else order[order != victim]
    numbers = np.zeros(len(levels), np.int64)
    numbers[order] = np.arange(len(order))
    readable = (order < inputs) | np.isin(order, pins) | ~np.isin(order, roots)
    pins[:] = numbers[pins]
    luts, levels = luts[order[inputs:] - inputs], levels[order]

    values = padded(np.pad(circuit.values[order], ((0, len(order)), (0, 0))))
    real = np.ones_like(circuit.values[roots], np.int64)
    arrays = Repair(
        values=values,
        targets=padded(circuit.values[roots]),
        weights=padded(WEIGHT * real),
        real=padded(real[:1]),
        outputs=np.array([roots.index(s) if s in roots else NO_OUTPUT for s in order[inputs:]]),
        cone=np.zeros(len(luts), np.int64),
        flipped=np.zeros_like(luts),
        places=np.arange(len(order)),
        spare=padded(np.zeros((2, LANES))),
    )
    allowed = readable & (levels < levels[inputs:, None])
    moves = new_moves(luts, values[: len(order)], allowed, _TOLL * levels, _TEMPERATURE, rng)
    exact, steps = repair(arrays, moves, _STEPS_PER_LUT * len(luts), int(rng.integers(1 << 62)))
    work = (steps + 2000) * (300 + 4 * real.shape[1])
    if not exact:
        return None, work
    smaller, signals = Circuit(circuit.values[:inputs].T), list(range(inputs))
    for *reads, table in luts.tolist():
        signals.append(smaller.add([signals[pin] for pin in reads], table))
    smaller.outputs = {output: signals[numbers[root]] for output, root in circuit.outputs.items()}
    return smaller.pruned(), work


def _random_levels(circuit: Circuit, depth: int, rng: np.random.Generator) -> Numbers:
    """A level for each signal, above those that it reads. Fixed levels keep a search acyclic."""
    levels, highest = (
        np.array(circuit.levels),
        np.full(len(circuit.levels), max(depth, *circuit.levels)),
    )
    read = {pin for lut in circuit.luts for pin in lut.inputs}
    for signal, lut in reversed(list(enumerate(circuit.luts, circuit.inputs))):
        lowest = max(levels[signal], 1) if signal in read else highest[signal]
        levels[signal] = rng.integers(lowest, highest[signal] + 1)
        highest[list(lut.inputs)] = np.minimum(highest[list(lut.inputs)], levels[signal] - 1)
    return levels
