"""A strobe at any rate, with no drift."""

from myhdl import always, block, intbv

from oschw.hdl.arith import gate
from oschw.hdl.logic import either
from oschw.hdl.registers import accumulator
from oschw.hdl.signals import Instances, Wire, flag, wire
from oschw.hdl.wiring import bit, constant
from oschw.stages import Pacing


def new_strobe(pacing: Pacing) -> Wire:
    """The testbench knows this signal by name: it hurries through long waits by forcing it."""
    extra = f" + {pacing.fraction}" if pacing.fraction else ""
    return flag("strobe", f"High for one clock in every {pacing.whole}{extra}.")


@block
def pacer(clk: Wire, rst: Wire, strobe: Wire, pacing: Pacing) -> Instances:
    """The first strobe is a whole period after the last clock of a reset."""
    bits = max(pacing.whole - 1, 1).bit_length() + 1
    wait = wire("countdown", bits, "Clocks to the next strobe, less one. Its sign is the strobe.")
    short, long = (pacing.whole - 2) % (1 << bits), pacing.whole - 1
    is_long = flag("period_is_long")

    @always(clk.posedge)
    def even() -> None:
        if rst or strobe:
            wait.next = intbv(short)[bits:]
        else:
            wait.next = wait - 1

    @always(clk.posedge)
    def uneven() -> None:
        if rst or (strobe and not is_long):
            wait.next = intbv(short)[bits:]
        elif strobe:
            wait.next = intbv(long)[bits:]
        else:
            wait.next = wait - 1

    count = [uneven, _spread(clk, rst, is_long, strobe, pacing)] if pacing.fraction else even
    return bit(strobe, wait, bits - 1), count


@block
def _spread(clk: Wire, rst: Wire, is_long: Wire, strobe: Wire, pacing: Pacing) -> Instances:
    """Bresenham's line: of every `total` periods, `longs` get one clock more, evenly spread."""
    longs, total = pacing.fraction.numerator, pacing.fraction.denominator
    bits = total.bit_length() + 1
    note = f"The strobe's lateness in 1/{total} clock, signed. Below zero, a long period follows."
    credit, step = wire("lateness", bits, note), wire("lateness_step", bits)
    gained, lost = wire("lateness_gained", bits), wire("lateness_lost", bits)
    enable = flag("lateness_enable")

    return (
        [constant(gained, total - longs), constant(lost, -longs), bit(is_long, credit, bits - 1)],
        [either(enable, rst, strobe), gate(step, is_long, gained, lost)],
        accumulator(clk, credit, step, enable, rst, 0),
    )
