"""Servo pulses.

One timer serves all channels. A pulse ends when the timer meets its width, but never before its
low limit or after its high one, so no code and no state can give a pulse outside them. The ramp
is a second pair of limits, which opens from the centre.
"""

from dataclasses import dataclass
from functools import cache

from myhdl import always, always_comb, block

from oschw.hdl.arith import add, subtract
from oschw.hdl.signals import Instances, Wire, flag, wire
from oschw.hdl.stages.pacer import new_strobe, pacer
from oschw.hdl.stages.servo_widths import load_widths
from oschw.hdl.stream import Stream
from oschw.hdl.wiring import align, join
from oschw.stages import Servos
from oschw.text import counted


@dataclass(frozen=True, eq=False)
class Frame:
    running: Wire
    """From the strobe until the longest pulse that is allowed has ended."""
    tick: Wire
    timer: Wire


@block
def drive(
    clk: Wire, rst: Wire, pins: dict[str, Wire], source: Stream, stage: Servos, cleared: Wire
) -> Instances:
    """`cleared` is `rst`, put off until no pulse is high. It must reset the source as well."""
    origin = stage.servos[0].centre
    start, end = -origin - stage.lead, max(s.high for s in stage.servos) - origin
    opened = stage.ramp_frames << stage.ramp_shift
    bits = max(-start, max(s.centre for s in stage.servos) - origin + opened).bit_length() + 1
    strobe = new_strobe(stage.pacing)
    note = f"Ticks in a frame. It is zero where a pulse of {origin} ticks ends."
    frame = Frame(flag("running"), flag("tick"), wire("timer", bits, note, signed=True))
    ahead, behind = (wire(name, bits, signed=True) for name in ("timer_ahead", "timer_behind"))
    widths = [wire(f"width{i}", bits, signed=True) for i in range(stage.channels)]
    outs = [flag(f"pulse{i}") for i in range(stage.channels)]
    marks: list[tuple[Wire, Wire, int]] = []

    @cache
    def passed(label: str, ticks: int) -> Wire:
        """Servos with the same centre or limit share its flag."""
        timer = {"early": ahead, "late": behind}.get(label, frame.timer)
        marks.append((flag(f"{label}_{ticks}_passed"), timer, ticks - origin))
        return marks[-1][0]

    risen, over = passed("tick", 0), passed("tick", end + origin)
    parts = []
    for out, width, s in zip(outs, widths, stage.servos, strict=True):
        low, early = passed("tick", s.low), passed("early", s.centre)
        high, late = passed("tick", s.high), passed("late", s.centre)
        parts.append(_pulse(clk, out, width, frame, risen, low, early, high, late))
    for mark in marks:
        parts.append(_mark(clk, *mark, frame))
    starts, wanted, posed = flag("frame_starts"), flag("pose_wanted"), flag("posed")
    return (
        pacer(clk, cleared, strobe, stage.pacing),
        _defer(clk, cleared, starts, rst, strobe, frame.running),
        _timer(clk, frame, starts, over, start, stage.tick),
        _ramp(clk, cleared, ahead, behind, wanted, posed, over, frame, stage),
        load_widths(clk, cleared, widths, posed, source, wanted, start, stage),
        parts,
        join(pins["servo"], outs),
    )


@block
def _defer(
    clk: Wire, cleared: Wire, start: Wire, rst: Wire, strobe: Wire, running: Wire
) -> Instances:
    note = "A reset that would cut a pulse short waits for the end of the pulses."
    pending = flag("reset_pending", note)

    @always(clk.posedge)
    def defer_reset() -> None:
        if running:
            pending.next = pending or rst
        else:
            pending.next = False
            cleared.next = rst or pending

    @always_comb
    def may_start() -> None:
        start.next = strobe and not (rst or pending or cleared)

    return defer_reset, may_start


@block
def _timer(clk: Wire, frame: Frame, starts: Wire, over: Wire, start: int, clocks: int) -> Instances:
    running, tick, timer, last = frame.running, frame.tick, frame.timer, clocks - 1
    count = wire(
        "tick_clocks", max(last.bit_length(), 1), f"A tick lasts {counted(clocks, 'clock')}."
    )

    @always_comb
    def ticks() -> None:
        tick.next = count == last

    @always(clk.posedge)
    def run() -> None:
        if running:
            running.next = not over
            if tick:
                count.next = 0
                timer.next = timer + 1
            else:
                count.next = count + 1
        else:
            running.next = starts
            count.next = 0
            timer.next = start

    return ticks, run


@block
def _ramp(
    clk: Wire,
    rst: Wire,
    ahead: Wire,
    behind: Wire,
    wanted: Wire,
    posed: Wire,
    over: Wire,
    frame: Frame,
    stage: Servos,
) -> Instances:
    """`wanted` asks for a sample as the pulses end, unless the first pose is still being neared."""
    running, frames = frame.running, stage.ramp_frames
    note = "Frames since the first pose came. Each lets a pulse stray further from its centre."
    ramp = wire("ramp", frames.bit_length(), note)
    opening, is_open = wire("ramp_ticks", len(ahead), signed=True), flag("ramp_is_over")
    ending = flag("frame_ends")

    @always_comb
    def ends() -> None:
        ending.next = running and over
        is_open.next = ramp == frames

    @always_comb
    def wants() -> None:
        wanted.next = ending and (is_open or not posed)

    @always(clk.posedge)
    def widen() -> None:
        if rst:
            ramp.next = 0
        elif posed and not is_open and (ending or ramp == 0):
            ramp.next = ramp + 1

    return (
        [ends, wants, widen, align(opening, ramp, -stage.ramp_shift)],
        [add(ahead, frame.timer, opening), subtract(behind, frame.timer, opening)],
    )


@block
def _mark(clk: Wire, passed: Wire, timer: Wire, ticks: int, frame: Frame) -> Instances:
    """`passed` rises one tick after `timer` meets `ticks`, as does the flag of each width."""
    running, tick = frame.running, frame.tick

    @always(clk.posedge)
    def update() -> None:
        if running:
            if tick:
                passed.next = passed or timer == ticks
        else:
            passed.next = False

    return update


@block
def _pulse(
    clk: Wire,
    out: Wire,
    width: Wire,
    frame: Frame,
    risen: Wire,
    low: Wire,
    early: Wire,
    high: Wire,
    late: Wire,
) -> Instances:
    running, tick, timer = frame.running, frame.tick, frame.timer
    met = flag(f"{width.label}_passed")

    @always(clk.posedge)
    def shape_pulse() -> None:
        if running:
            if tick:
                met.next = met or timer == width
            out.next = risen and not ((met and low and early) or high or late)
        else:
            met.next = False
            out.next = False

    return shape_pulse
