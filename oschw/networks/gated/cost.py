"""Estimates of iCE40 logic cells. An adder bit and its flip-flop are one cell."""

import math
from collections.abc import Iterable
from typing import Literal

import numpy as np

from oschw.networks.gated.module import Shape
from oschw.networks.gated.timer import end_cells, round_ends, timer_of
from oschw.networks.gated.timing import Timing
from oschw.records import Integers
from oschw.spec import Job

Storage = Literal["plain", "packed", "ram"]


def control_cells(timing: Timing, shapes: Iterable[Shape], segments: int, job: Job) -> float:
    """The counters, their decoders, the stream's flags and any change of the beat's form."""
    channels, end = len(job.channels), cheapest_end(max(segments - 2, 0))
    # valid, advance and the two cells that give 0 and 1; then the segment counter and the timer
    cells = 4.0 + end.bit_length() + end_cells(end) + timer_of(timing).cells
    if timing.strides or timing.needs_ticks(shapes):
        cells += end_cells((1 << timing.tick_bits) - 1) + timing.tick_bits * timing.strides
    if timing.slot:
        cells += (timing.slot - 1).bit_length() + 2 + (not job.periodic) + 4 * timing.strides
    if timing.slot and job.beat == "all":
        cells += channels * job.bits + channels.bit_length() + 5
    elif not timing.slot and job.beats > 1:
        cells += 0.7 * channels * min(job.bits, 12) + channels.bit_length() + 5
    return cells


def cheapest_end(count: int) -> int:
    """Where a counter that rises by `count` should end, so that few ones tell the end."""
    return min((end for end in round_ends(count) if end >> count.bit_length() == 0), key=end_cells)


def module_cells(shape: Shape, widths: list[int], timing: Timing) -> float:
    """`widths` are those of x0 and up, without the level."""
    cells = float(sum(widths)) + (shape.odd and shape.order > 0)
    if shape.spring:
        cells += widths[1] + max(widths[0] - shape.spring, 1)
    if timing.strides and shape.order:
        slope_bits = widths[1] - shape.shift0 if shape.order > 1 else widths[0] - 5
        cells += (slope_bits + 1) * (timing.tick % 3 == 0)
        cells += min(slope_bits + timing.tick_bits - 1, widths[0])
    return cells


def table_cells(values: Integers, width: int, storage: Storage, levels: bool = True) -> float:
    """One field of the table, with its register. The rates were fitted to Yosys and the packer."""
    rows, bits = len(values), entropy(values)
    if storage == "ram":  # no logic, but a search that took it to be free would fill it
        return width * (1 + rows / 256)
    if storage == "plain":  # Yosys gains little from a skewed table
        return max((rows - 8) / 8.5, 1) * (0.6 * width + 0.4 * bits / rows)
    if not levels:
        return max(width, bits / 18)
    # The packer sees the level before, and gains about half of what that tells it.
    bits = (bits + min(bits, entropy(np.diff(values, prepend=values[0])))) / 2
    return max(width, (bits + 0.75 * rows * bool(width)) / 27)


def entropy(values: Integers) -> float:
    """About the bits that it takes to store `values`, given how often each occurs."""
    values = values - values.min()
    coarse = max(int(values.max()).bit_length() - 5, 0)  # too few values to judge the low bits by
    counts = np.bincount(values >> coarse)
    counts = counts[counts > 0]
    bits = len(values) * (coarse + math.log2(len(values))) - counts @ np.log2(counts)
    return round(float(bits), 6) + len(counts) - 1  # rounded, so that ties fall alike on any CPU
