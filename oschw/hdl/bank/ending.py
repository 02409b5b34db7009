"""Tell the last sample of a period."""

from collections.abc import Sequence

from myhdl import always_comb, block

from oschw.hdl.logic import has_ones
from oschw.hdl.registers import counter
from oschw.hdl.signals import Instances, Wire, flag, label_of, wire
from oschw.hdl.wiring import bit, constant, discard, join
from oschw.networks.bank.ending import marks
from oschw.records import Integers


@block
def at_end(
    clk: Wire, out: Wire, registers: Sequence[Wire], words: Integers, step: Wire, seed: Wire
) -> Instances:
    """Whether the registers hold the last column of `words`, of which they hold each in turn.

    Where that column has come before, a counter follows `step` and `seed` instead.
    """
    found, final = marks(words), words.shape[1] - 1
    if found is None:
        count = wire("sample", final.bit_length(), "The state repeats, so count the samples.")
        return counter(clk, count, step, seed, 0), has_ones(out, count, final)
    if not found:
        return constant(out, 1), discard(step)
    bits = [flag(f"{label_of(registers[mark.word])}_bit{mark.bit}") for mark in found]
    parts = [bit(b, registers[mark.word], mark.bit) for b, mark in zip(bits, found, strict=True)]
    pattern = sum(mark.value << place for place, mark in enumerate(found))
    seen = wire("marks", len(found), "Only at the last sample do these bits have this pattern.")

    @always_comb
    def compare() -> None:
        out.next = seen == pattern

    return compare, join(seen, bits), parts, discard(step)
