"""Sums and multiplexers.

MyHDL converts much signed arithmetic to wrong Verilog without a word: a shifted sum, signed mixed
with unsigned, wide constants. These blocks avoid all of it with one rule. `wiring.align` alone
changes a width or a binary point, and every operator works on plain names of one type.
"""

from collections.abc import Sequence

from myhdl import always_comb, block, intbv, modbv

from oschw.hdl.signals import (
    Instances,
    Wire,
    flag,
    is_signed,
    label_of,
    same_type,
    wire,
)
from oschw.hdl.wiring import bit, copy


@block
def add(out: Wire, a: Wire, b: Wire) -> Instances:
    same_type(out, a, b)

    @always_comb
    def drive() -> None:
        out.next = a + b

    return drive


@block
def subtract(out: Wire, a: Wire, b: Wire) -> Instances:
    same_type(out, a, b)

    @always_comb
    def drive() -> None:
        out.next = a - b

    return drive


@block
def saturate(out: Wire, source: Wire) -> Instances:
    """Clip a signed value to the range of the narrower signed `out`."""
    bits, top = len(out), len(source)
    head, ones = top - bits + 1, (1 << top - bits + 1) - 1
    lowest, highest = 1 << bits - 1, (1 << bits - 1) - 1

    @always_comb
    def drive() -> None:
        if source[top : top - head] == 0 or source[top : top - head] == intbv(ones)[head:]:
            out.next = source[bits:].signed()
        elif source[top - 1]:
            out.next = modbv(lowest)[bits:]
        else:
            out.next = modbv(highest)[bits:]

    return drive


@block
def gate(out: Wire, control: Wire, high: Wire, low: Wire) -> Instances:
    """Eq. 2 with a hard control: a two-way multiplexer."""
    same_type(out, high, low)

    @always_comb
    def drive() -> None:
        if control:
            out.next = high
        else:
            out.next = low

    return drive


@block
def select(out: Wire, index: Wire, sources: Sequence[Wire], first: int = 0) -> Instances:
    """out = sources[index], as a tree of gates. `first` only numbers the inner signals."""
    if len(sources) == 1:
        return copy(out, sources[0])
    level = (len(sources) - 1).bit_length() - 1
    control = flag(f"{label_of(index)}_bit{level}")
    parts, halves = [bit(control, index, level)], []
    for start, half in ((0, sources[: 1 << level]), (1 << level, sources[1 << level :])):
        if len(half) == 1:
            halves.append(half[0])
            continue
        label = f"{label_of(index)}_{first + start}_to_{first + start + len(half) - 1}"
        halves.append(wire(label, len(out), signed=is_signed(out)))
        parts.append(select(halves[-1], index, half, first + start))
    return parts, gate(out, control, halves[1], halves[0])


@block
def invert_if(out: Wire, control: Wire, source: Wire) -> Instances:
    @always_comb
    def drive() -> None:
        if control:
            out.next = ~source
        else:
            out.next = source

    return drive
