"""A parallel DAC, or a ladder of resistors."""

from myhdl import always, block

from oschw.hdl.logic import both
from oschw.hdl.signals import Instances, Wire, flag, wire
from oschw.hdl.stages.pacer import new_strobe, pacer
from oschw.hdl.stages.parts import keep, offset_binary
from oschw.hdl.stream import Stream
from oschw.hdl.wiring import join
from oschw.stages import Parallel


@block
def drive(
    clk: Wire, rst: Wire, pins: dict[str, Wire], source: Stream, stage: Parallel
) -> Instances:
    strobe, dac_clk = new_strobe(stage.pacing), pins["dac_clk"]
    take, bits = flag("take"), stage.bits
    words = [wire(f"word{i}", bits) for i in range(stage.channels)]
    levels = [wire(f"level{i}", bits) for i in range(stage.channels)]
    second = flag("second_half", "Two strobes make a sample. With no new one, dac_clk stays high.")

    @always(clk.posedge)
    def alternate() -> None:
        if rst:
            second.next = False
            dac_clk.next = True
        elif strobe:
            second.next = not second
            dac_clk.next = not take

    return (
        [pacer(clk, rst, strobe, stage.pacing), alternate],
        [both(source.ready, strobe, second), both(take, source.ready, source.valid)],
        [offset_binary(*pair) for pair in zip(words, source.lanes, strict=True)],
        [keep(clk, rst, *pair, take, 1 << bits - 1) for pair in zip(levels, words, strict=True)],
        join(pins["dac_data"], levels),
    )
