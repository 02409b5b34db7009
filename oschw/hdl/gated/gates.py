"""The tree of gates: square waves, each twice as slow as the last, which is to say counters."""

from myhdl import always, block

from oschw.hdl.gated.flags import Gates
from oschw.hdl.gated.timer import segment_timer, stride_timer
from oschw.hdl.logic import has_ones
from oschw.hdl.registers import counter
from oschw.hdl.signals import Instances, Wire, flag
from oschw.hdl.wiring import constant, discard
from oschw.networks.gated import Gated
from oschw.networks.gated.timer import timer_of
from oschw.spec import Job


@block
def gate_tree(
    clk: Wire,
    rst: Wire,
    gates: Gates,
    segment: Wire | None,
    choice: Wire | None,
    network: Gated,
    job: Job,
) -> Instances:
    """`choice` is the next segment's duration, if they differ."""
    timing, segments = network.timing, len(network.choices) - 1
    parts, closing = [], None
    if segment is not None:
        end = network.first_segment + segments - 1
        segment.note = "---- Gates ----\nEach bit of the segment counter is one level of the tree."
        closing = flag("closing", f"Segment {end} is the last.")
        parts.append(counter(clk, segment, gates.turn, gates.seed, network.first_segment))
        parts.append(has_ones(closing, segment, end))
    cut = timing.lead(job)
    if timing.strides:
        cut, phase = divmod(cut, timing.tick)
        parts.append(stride_timer(clk, gates, closing, timing, phase))
    if timer_of(timing).bits:
        parts.append(segment_timer(clk, gates, choice, network, cut))
    return parts, _wrap(clk, rst, gates, closing, segments)


@block
def _wrap(clk: Wire, rst: Wire, gates: Gates, closing: Wire | None, segments: int) -> Instances:
    advance, turn, wrap = gates.advance, gates.turn, gates.wrap
    wrap.note = "High on the last step. It loads the seeds next, which ends any drift or upset."
    # Unless the reset itself loads the seeds, it does so through this register.
    in_reset = gates.seed is wrap

    @always(clk.posedge)
    def after_last_segment() -> None:
        if advance:
            if rst:
                wrap.next = in_reset
            else:
                wrap.next = turn and closing and not wrap

    @always(clk.posedge)
    def after_only_segment() -> None:
        if advance:
            if rst:
                wrap.next = in_reset
            else:
                wrap.next = turn and not wrap

    if closing is not None:
        return after_last_segment
    return after_only_segment if segments else (constant(wrap, 1), discard(advance))
