"""Take a sample from the core, between pulses, and keep it as a width for each servo."""

from collections.abc import Sequence

from myhdl import always, always_comb, block

from oschw.hdl.arith import add, invert_if, saturate
from oschw.hdl.logic import both
from oschw.hdl.registers import hold
from oschw.hdl.signals import Instances, Wire, flag, like, wire
from oschw.hdl.stream import Stream
from oschw.hdl.tables import logic_table, rom
from oschw.hdl.wiring import align, copy
from oschw.stages import Servos


@block
def load_widths(
    clk: Wire,
    rst: Wire,
    widths: Sequence[Wire],
    posed: Wire,
    source: Stream,
    wanted: Wire,
    start: int,
    stage: Servos,
) -> Instances:
    """A sample is begun only if it is there when `wanted`, so that it is whole by the next frame.

    The widths count from the first servo's centre, and are never below `start`. They need no
    reset, because the ramp holds every pulse at its centre until `posed`.
    """
    final, loading, take = stage.channels - 1, source.ready, flag("take")
    note = "The channels of a sample shift through the widths, until each is at its own servo."
    channel = wire("channel", max(final.bit_length(), 1), note)
    width = wire("width_next", len(widths[0]), signed=True)

    @always(clk.posedge)
    def count() -> None:
        if rst:
            channel.next = 0
            loading.next = False
            posed.next = False
        elif take:
            if channel == final:
                channel.next = 0
                loading.next = False
                posed.next = True
            else:
                channel.next = channel + 1
        elif wanted:
            loading.next = source.valid

    chain = zip(widths, (*widths[1:], width), strict=True)
    return (
        [both(take, loading, source.valid), count],
        _width(width, source.lanes[0], channel, start, stage),
        [hold(clk, q, d, take) for q, d in chain],
    )


@block
def _width(out: Wire, code: Wire, channel: Wire, start: int, stage: Servos) -> Instances:
    """Trim and reverse a code. Where no servo asks for that, this is wiring."""
    trims = [servo.centre - stage.servos[0].centre for servo in stage.servos]
    flips = [int(servo.reverse) for servo in stage.servos]
    largest = (1 << len(code) - 1) + max(map(abs, trims))
    bits = max(largest.bit_length() + 1, len(out)) if any(trims + flips) else len(code)
    value = wire("angle", max(bits, len(out)), signed=True)
    parts = [align(value, code)]
    if any(flips):
        # Inverting the bits gives -code - 1, and the trim makes up the one.
        trims = [trim + flip for trim, flip in zip(trims, flips, strict=True)]
        flip, flipped = flag("reverse"), like(value, "directed")
        parts += [logic_table(flip, channel, flips), invert_if(flipped, flip, value)]
        value = flipped
    if any(trims):
        trim, trimmed = wire("trim", len(value), signed=True), like(value, "trimmed")
        parts += [rom(trim, channel, trims), add(trimmed, value, trim)]
        value = trimmed
    if min(trims) - (1 << len(code) - 1) < start:
        floored = like(value, "floored")
        parts.append(_at_least(floored, value, start))
        value = floored
    return parts, saturate(out, value) if len(value) > len(out) else copy(out, value)


@block
def _at_least(out: Wire, value: Wire, least: int) -> Instances:
    @always_comb
    def drive() -> None:
        """The timer would never meet a width that lies before its start."""
        if value < least:
            out.next = least
        else:
            out.next = value

    return drive
