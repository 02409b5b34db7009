"""The slots: the one grid of phases on which the network plays all patterns.

Each sample that goes out is the nearest slot. A fine grid lets the network play smooth curves,
which are cheap. On any grid the tolerance holds, because where the nearest slot is too far off, it
is given the sample's own value.
"""

import math
from collections.abc import Sequence

import numpy as np

from oschw.controls import Controls, Pace
from oschw.options.job import MAX_SAMPLES
from oschw.planning.samples import MAX_VALUES
from oschw.records import Floats, Integers

FINEST = 16
"""Slots for each sample of the longest pattern."""
JITTER_SHARE = 0.5
"""The most of a tolerance that is spent on the distance to the nearest slot."""
SHARED_GAP = 48
"""About how many steps a shared datapath needs between two channels."""
SHARED_CLOCKS = 1_000_000
"""The most clocks that a finer grid may make a period take, so that it still verifies quickly."""


def pace_of(span: int, steps: Sequence[int], speeds: tuple[int, int] | None, one: int) -> Pace:
    """The shortest phase accumulator that crosses `span` slots in each of `steps` samples."""
    bits = 0 if speeds else 1
    while True:
        strides = [max(round((span << bits) / max(count, 1)), 1) for count in steps]
        drift = max(abs(s * n - (span << bits)) for s, n in zip(strides, steps, strict=True))
        if 4 * drift <= 1 << bits:  # a quarter of a slot, so that no period gains or loses a sample
            break
        bits += 1
    nominal = one if speeds else 1
    return Pace(
        fraction_bits=bits + nominal.bit_length() - 1,
        strides=strides,
        speeds=speeds,
        nominal=nominal,
    )


def choose_span(
    steps: Sequence[int],
    slopes: Floats,
    speeds: tuple[float, float] | None,
    most_steps: int,
    columns: int,
) -> int:
    """The slots in a period, given each pattern's samples and its slope in tolerances a sample.

    `most_steps` are the clocks that the network has for a sample, and `columns` its channels.
    """
    counts, longest, (low, high) = np.array(steps), max(steps), speeds or (1, 1)
    spans = longest << np.arange(FINEST.bit_length())
    if counts.min() < longest:
        spans = np.arange(longest, FINEST * longest + 1, 1 if longest < 4096 else longest)
    moves = np.ceil(spans * high / max(counts.min(), 1))
    allowed = (moves <= most_steps) & (spans < min(MAX_SAMPLES, MAX_VALUES // columns))
    round_clocks = columns * (spans + SHARED_GAP)
    shared = columns > 1 and moves[0] * round_clocks[0] <= most_steps
    if shared:
        allowed &= (moves * round_clocks <= most_steps) & (spans * round_clocks <= SHARED_CLOCKS)
    allowed[0] = True
    spans = spans[allowed]

    between = 1.0 if speeds else 1 - np.gcd.outer(spans, counts) / counts
    jitter = slopes * counts / np.maximum(spans, 1)[:, None] * between / 2
    # Bits of table for each sample, roughly: jitter must be stored, and finer slots cost a little.
    cost = np.log2(np.maximum(jitter / JITTER_SHARE, 1)).mean(axis=1)
    cost += 0.1 * np.log2(np.maximum(spans, 1))
    if shared:  # a slot that is played twice needs a register for every column
        cost += 10 * (spans * low < longest)
    return int(spans[cost.argmin()])


def aim(
    smooth: Floats, wanted: Floats, slots: Integers, tolerance: float, controls: Controls
) -> tuple[Floats, float]:
    """The network's target and tolerance, in its own LSBs, for one channel of one pattern.

    `smooth` is the channel at every slot and `wanted` at `slots`, both in the output's LSBs.
    """
    grain, room = controls.grain, tolerance - controls.bias
    missed = wanted - smooth[slots]
    jitter = float(np.abs(missed).max())
    if jitter <= min(JITTER_SHARE * tolerance, room - grain):
        room -= jitter
    else:
        bent = smooth + np.interp(np.arange(len(smooth)), slots, missed)
        smooth = bent.clip(min(smooth.min(), wanted.min()), max(smooth.max(), wanted.max()))
        smooth[slots] = wanted
    if room < grain / 2:  # only the nearest code will do
        smooth, room = np.round(smooth), grain / 2
    return (smooth + controls.bias) / grain, room / grain


def shift_for(tolerance: float, fade: int) -> int:
    """The coarsest network LSB that is at most half the tightest tolerance, or one output LSB."""
    return math.floor(math.log2(max(tolerance / 2, 1) / fade))
