"""The top level of an FPGA board."""

from collections.abc import Sequence

from myhdl import always, always_comb, block

from oschw.hdl.logic import has_ones
from oschw.hdl.signals import Instances, Wire, flag, wire
from oschw.hdl.wrappers.pins import Input, wired_top
from oschw.spec import Job
from oschw.stages import Stage

SETTLE_SECONDS = 5e-3
"""At least this long between two looks at a switch. Contacts bounce for less."""


@block
def board_top(
    port: dict[str, Wire], module: str, job: Job, stage: Stage, wired: Sequence[Input]
) -> Instances:
    """For an FPGA, whose registers start at zero. It is in reset until its inputs have settled."""
    clk, look, starting = port["clk"], flag("look"), flag("starting")
    bits = max(int(stage.clock * SETTLE_SECONDS), 1).bit_length()
    timer, looks = wire("settle_timer", bits), wire("looks", 2, "Counts to three after power-up.")

    @always(clk.posedge)
    def count() -> None:
        timer.next = timer + 1

    @always(clk.posedge)
    def start() -> None:
        if look and starting:
            looks.next = looks + 1

    @always_comb
    def is_starting() -> None:
        starting.next = looks != 3

    return (
        [count, has_ones(look, timer, (1 << bits) - 1), start, is_starting],
        wired_top(port, module, job, stage, wired, look, starting),
    )
