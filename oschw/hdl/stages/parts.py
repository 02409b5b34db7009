"""Small blocks that several stages share."""

from myhdl import always, always_comb, block, concat, modbv

from oschw.hdl.signals import Instances, Wire


@block
def offset_binary(out: Wire, code: Wire) -> Instances:
    """The unsigned `out` is the signed `code` plus half of its range."""
    top = len(code) - 1

    @always_comb
    def drive() -> None:
        out.next = concat(not code[top], code[top:])

    return drive


@block
def keep(clk: Wire, rst: Wire, held: Wire, lane: Wire, take: Wire, rest: int = 0) -> Instances:
    """Keep a lane from one sample to the next. Before the first, it is `rest`."""
    bits = len(held)

    @always(clk.posedge)
    def update() -> None:
        if rst:
            held.next = modbv(rest)[bits:]
        elif take:
            held.next = lane

    return update


@block
def delay(clk: Wire, rst: Wire, out: Wire, source: Wire) -> Instances:
    """The flag `source`, one clock later."""

    @always(clk.posedge)
    def update() -> None:
        out.next = source and not rst

    return update
