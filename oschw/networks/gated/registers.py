"""The registers of a gated core. Each is as wide as the values that it really takes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from oschw.networks.gated.module import run
from oschw.networks.gated.timer import timer_of
from oschw.records import Integers
from oschw.spec import Job

if TYPE_CHECKING:
    from oschw.networks.gated.network import Gated

Bit = tuple[str, int]
"""A register's name and a bit of it."""


@dataclass(frozen=True)
class Width:
    bits: int
    signed: bool
    prefix: int = 0
    """The bits above, which never change. A constant has only these."""

    @classmethod
    def of(cls, low: int, high: int, prefixed: bool = False) -> Width:
        if low == high and prefixed:
            return cls(0, False, low)
        if low < 0 <= high or (low < 0 and not prefixed):
            return cls(max(high, ~low).bit_length() + 1, True)
        if not prefixed:
            return cls(max(high.bit_length(), 1), False)
        bits = (low ^ high).bit_length()
        return cls(bits, False, low >> bits)

    def stored(self, values: Integers) -> Integers:
        """`values` as the register holds them."""
        half = 1 << self.bits - 1 if self.signed else 0
        return (values + half) % (1 << self.bits) - half


@dataclass(frozen=True)
class Register:
    width: Width
    seed: int
    at_turns: Integers
    """What it holds on the last step of each segment."""


def prefix_of(index: int, network: Gated) -> str:
    return f"ch{index}_" if len(network.modules) > 1 else ""


def registers(network: Gated, job: Job) -> dict[str, Register]:
    """By their names in the HDL, but for the timers."""
    timing, durations = network.timing, network.durations
    lead, last_ticks = timing.lead(job), np.cumsum(durations) - 1
    turns = np.minimum((last_ticks + 1) * timing.tick - 1, last_ticks[-1] * timing.tick)
    addresses = network.first_segment + np.arange(len(durations))
    address_bits = max(int(addresses[-1]) - 1, 0).bit_length()
    # The timer needs each duration a segment early. The last step is no segment for it.
    ahead = np.minimum(np.arange(len(durations)) + 1, len(durations) - 2)
    codes = np.array(timer_of(timing).codes)[network.choices[ahead]]
    found = {
        "segment": _register(Width(address_bits, False), addresses[0], addresses),
        "duration": _field(Width(timing.choice_bits, False), codes),
    }
    sent = timing.sent(job)
    for index, module in enumerate(network.modules):
        prefix, shape = prefix_of(index, network), module.shape
        x0, *higher = run(module, durations, timing.tick)
        # Between channels a shared x0 may wrap: it is right again by the time that it is sent.
        shown = x0[sent]
        widths = [_width(shown, prefixed=not shape.spring and np.ptp(shown) > 0)]
        found[f"{prefix}x0"] = _register(widths[0], x0[lead], x0[turns])
        for k, x in enumerate(higher[: max(shape.order - 1, 0)], 1):
            live = x[lead // timing.tick : max(len(x) - 1, 1)]
            widths.append(_width(live))
            found[f"{prefix}x{k}"] = _register(widths[-1], live[0], x[last_ticks])
        level = _width(module.levels, prefixed=not shape.order or not np.ptp(module.levels))
        if not shape.order:
            del found[f"{prefix}x0"]
        elif level.bits + shape.odd > widths[-1].bits:  # the sum wraps, so further bits are idle
            level = Width(widths[-1].bits - shape.odd, False)
        found[f"{prefix}level"] = _field(level, module.levels)
    return found


def word_of(found: dict[str, Register]) -> dict[str, Register]:
    """The registers that the table fills."""
    return {n: r for n, r in found.items() if n.endswith(("level", "duration")) and r.width.bits}


def bits_of(found: dict[str, Register], names: Iterable[str]) -> list[Bit]:
    return [(name, bit) for name in names for bit in range(found[name].width.bits)]


def bits_at_turns(found: dict[str, Register], bits: Sequence[Bit]) -> np.ndarray:
    """(segments, bits)."""
    return np.column_stack([found[name].at_turns >> bit & 1 > 0 for name, bit in bits])


def _width(values: Integers, prefixed: bool = False) -> Width:
    return Width.of(int(values.min()), int(values.max()), prefixed)


def _register(width: Width, seed: np.int64, at_turns: Integers) -> Register:
    return Register(width, int(width.stored(np.asarray(seed))), width.stored(at_turns))


def _field(width: Width, values: Integers) -> Register:
    return _register(width, values[0], values)
