"""Tables of constants: a `case`, or plain logic."""

from collections.abc import Sequence

from myhdl import always_comb, block, concat, intbv

from oschw.hdl.signals import (
    Instances,
    Named,
    Wire,
    flag,
    is_signed,
    label_of,
    wire,
)
from oschw.hdl.wiring import constant, join


@block
def logic_table(out: Wire, address: Wire, entries: Sequence[int]) -> Instances:
    """out = entries[address], as a truth table for each bit. The last entry fills the rest.

    Yosys takes a `case` for a memory, and then pays to copy the register that addresses it.
    """
    filled = [*entries, *[entries[-1]] * ((1 << len(address)) - len(entries))]
    if isinstance(out.val, bool):
        return _truth_table(out, address, filled)
    bits = [flag(f"{label_of(out)}_bit{place}") for place in range(len(out))]
    parts = [
        _truth_table(bit, address, [entry >> place & 1 for entry in filled])
        for place, bit in enumerate(bits)
    ]
    return parts, join(out, bits)


@block
def _truth_table(out: Wire, address: Wire, values: Sequence[int]) -> Instances:
    pattern = sum(value << place for place, value in enumerate(values))
    truth = Named(intbv(pattern)[len(values) :], f"{label_of(out)}_constant", "")

    @always_comb
    def look_up() -> None:
        out.next = truth[address]

    return look_up


@block
def rom(out: Wire, address: Wire, entries: Sequence[int]) -> Instances:
    """out = entries[address]. Addresses past the end give the last entry."""
    table = _Table(int(entry) for entry in entries)
    if len(set(table)) == 1:
        return constant(out, table[0])
    if max(map(abs, table)) >= 1 << 30:  # MyHDL writes such constants with a wrong width
        return _wide_rom(out, address, table)

    @always_comb
    def lookup() -> None:
        out.next = table[address]

    return lookup


class _Table(tuple[int, ...]):
    """Past its end it gives its last entry in simulation, as the converted `case` does."""

    def __getitem__(self, index: Wire) -> Wire:
        return super().__getitem__(min(int(index), len(self) - 1))


@block
def _wide_rom(out: Wire, address: Wire, entries: Sequence[int]) -> Instances:
    split = len(out) // 2
    high = wire(f"{label_of(out)}_high", len(out) - split, signed=is_signed(out))
    low = wire(f"{label_of(out)}_low", split)

    @always_comb
    def join() -> None:
        out.next = concat(high, low)

    upper, lower = [e >> split for e in entries], [e % (1 << split) for e in entries]
    return rom(high, address, upper), rom(low, address, lower), join
