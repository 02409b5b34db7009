"""The timer that ends each segment.

It counts up to an end that a few ones tell. Each turn of the gates loads the start that gives the
next segment its duration. An adder cell has one input to spare for that, so a bit of the start is
free if it is a constant or follows one bit of the duration's code.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from oschw.networks.gated.timing import Timing
from oschw.records import Integers
from oschw.spec import Job

_NEAR_ENDS = 32
_TWO_BIT_CODES = ((0, 1, 2, 3), (0, 1, 3, 2), (0, 3, 1, 2))
"""Every other order is one of these, with its bits swapped or inverted."""


@dataclass(frozen=True)
class Timer:
    end: int
    codes: tuple[int, ...]
    """What the table holds for each duration."""
    starts: tuple[int, ...]
    """For each code, and for those that no duration has."""
    cells: int
    """With the LUTs that decode the starts and that turn the gates."""

    @property
    def bits(self) -> int:
        return self.end.bit_length()

    @property
    def longest(self) -> int:
        """The most counts in a segment, whatever the code."""
        return max((self.end - start) % (1 << self.bits) + 1 for start in self.starts)


def timer_of(timing: Timing) -> Timer:
    """It counts steps, or ticks if the datapath strides."""
    return _cheapest(timing.durations, 1 if timing.strides else timing.tick)


def can_heal(timing: Timing, job: Job) -> bool:
    """An upset may stretch two unequal segments, which must not take more than a period."""
    if timing.slot or len(timing.durations) == 1:
        return True
    timer = timer_of(timing)
    return timer.end + 1 + timer.longest <= job.samples


def round_ends(count: int) -> list[int]:
    """The values from `count` up to a power of two that have ever fewer ones."""
    return [-(-count >> low) << low for low in range(count.bit_length() + 1)]


def end_cells(end: int) -> int:
    """The LUTs of a flag that reads two other flags, and the ones of `end`."""
    return math.ceil((end.bit_count() + 1) / 3)


@lru_cache(maxsize=4096)
def _cheapest(durations: tuple[int, ...], unit: int) -> Timer:
    count = len(durations)
    if durations[-1] * unit == 1:
        return Timer(0, (0,), (0,), 0)
    orders = _TWO_BIT_CODES if count in (3, 4) else (tuple(range(count)),)
    timers = [_cheapest_end(durations, unit, order[:count]) for order in orders]
    return min(timers, key=lambda timer: timer.cells)


def _cheapest_end(durations: tuple[int, ...], unit: int, codes: tuple[int, ...]) -> Timer:
    lasts = np.array(durations) * unit - 1
    least = int(lasts[-1])
    near = [(durations[-1] + more) * unit for more in range(_NEAR_ENDS * (len(codes) > 1))]
    ends = sorted({end for end in round_ends(least) + near if end <= 1 << least.bit_length()})
    bits = np.arange(least.bit_length() + 1)
    planes = (np.array(ends)[:, None, None] - lasts) >> bits[:, None] & 1  # (end, bit, duration)
    wires = _wires((len(codes) - 1).bit_length())
    matches = (planes[:, :, None] == wires[:, codes]).all(axis=3)
    decoded, varies = ~matches.any(axis=2), np.ptp(planes, axis=2) > 0
    cells = [
        end.bit_length() + end_cells(end) + _decoders(end.bit_length(), len(codes), *flags)
        for end, *flags in zip(ends, decoded.tolist(), varies.tolist(), strict=True)
    ]
    best = cells.index(min(cells))
    filled = wires[matches[best].argmax(axis=1)]
    filled[:, codes] = planes[best]
    return Timer(ends[best], codes, tuple(((1 << bits) @ filled).tolist()), cells[best])


def _decoders(bits: int, codes: int, decoded: list[bool], varies: list[bool]) -> int:
    """The LUTs that the start takes, from which of its bits are no wire, and which vary at all."""
    costly = [decoded[0] and codes > 4, *decoded[1:]]  # bit 0 has room for two bits of the code
    if varies[0] and bits > 2:
        # Bit 1 then starts the carry chain. With three bits there is none, and bit 2 is full.
        full = 2 if bits == 3 else 1
        costly[full] = varies[full]
    return sum(costly)


def _wires(bits: int) -> Integers:
    """What needs no LUT, at each code: 0, each bit of the code, and their inverses."""
    plain = np.arange(1 << bits) << 1 >> np.arange(bits + 1)[:, None] & 1
    return np.vstack([plain, 1 - plain])
