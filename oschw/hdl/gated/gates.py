"""The tree of gates: square waves, each twice as slow as the last, which is to say counters."""

from dataclasses import dataclass

from myhdl import always, always_comb, block

from oschw.hdl.logic import has_ones
from oschw.hdl.registers import counter
from oschw.hdl.signals import Instances, Wire, flag, like, wire
from oschw.hdl.stream import Stream
from oschw.hdl.tables import rom
from oschw.hdl.wiring import constant, discard
from oschw.networks.gated import Gated, Timing
from oschw.spec import Job


@dataclass(frozen=True, eq=False)
class Gates:
    """Flags that tell the datapath what this clock does. `tick` and `turn` imply `advance`."""

    advance: Wire
    seed: Wire
    tick: Wire
    turn: Wire
    wrap: Wire
    """A register, high on the last step of a round."""
    near: Wire | None
    fine: Wire | None
    """With strides: a sample to send is near; this clock takes one step, not a whole tick."""


def new_gates(timing: Timing, stream: Stream) -> Gates:
    advance = flag("advance", "---- Stream ----\nThe network steps unless a beat is waiting.")
    seed = flag("seed", "Each round starts from the seeds.") if timing.slot else stream.last
    tick, turn = advance, advance
    if timing.tick_bits:
        tick = turn = flag("tick", f"A tick comes once in {timing.tick} steps, and with the seeds.")
    if timing.durations != (1,):
        turn = flag("turn", "The gates turn to the next segment on the last tick of this one.")
    near = fine = None
    if timing.strides:
        near = flag("near", "The next sample to send is too close for a stride.")
        fine = flag(
            "fine", "Step singly near a sample and at a round's ends; else a tick at a time."
        )
    return Gates(advance, seed, tick, turn, stream.last, near, fine)


@block
def gate_tree(
    clk: Wire, rst: Wire, gates: Gates, state: dict[str, Wire], network: Gated, job: Job
) -> Instances:
    timing, segments = network.timing, len(network.choices) - 1
    lead_ticks, lead_steps = divmod(timing.lead(job), timing.tick)
    parts, closing = [], None
    if "segment" in state:
        segment, end = state["segment"], network.first_segment + segments - 1
        segment.note = "---- Gates ----\nEach bit of the segment counter is one level of the tree."
        closing = flag("closing", f"Segment {end} is the last.")
        parts.append(counter(clk, segment, gates.turn, gates.seed, network.first_segment))
        parts.append(has_ones(closing, segment, end))
    if timing.tick_bits:
        parts.append(_ticks(clk, gates, closing, timing, lead_steps))
    if timing.durations != (1,):
        parts.append(_turns(clk, gates, state.get("duration"), timing, lead_ticks))
    return parts, _wrap(clk, rst, gates, closing, segments)


@block
def _ticks(clk: Wire, gates: Gates, closing: Wire | None, timing: Timing, start: int) -> Instances:
    advance, seed, tick, near, fine = gates.advance, gates.seed, gates.tick, gates.near, gates.fine
    phase, last = wire("phase", timing.tick_bits, "The step within a tick."), timing.tick - 1

    if fine is None:

        @always_comb
        def every_tick() -> None:
            tick.next = advance and (seed or phase == last)

        return counter(clk, phase, advance, seed, start), every_tick

    @always_comb
    def every_stride() -> None:
        tick.next = advance and (seed or not fine or phase == last)

    @always(clk.posedge)
    def choose_pace() -> None:
        if advance:
            fine.next = seed or not tick or near or closing

    return _restarting_counter(clk, phase, advance, tick, seed, start), every_stride, choose_pace


@block
def _turns(clk: Wire, gates: Gates, choice: Wire | None, timing: Timing, start: int) -> Instances:
    seed, tick, turn = gates.seed, gates.tick, gates.turn
    lasts = [ticks - 1 for ticks in timing.durations]
    timer = wire("timer", lasts[-1].bit_length(), "The tick within a segment.")
    due = flag("due")
    if choice is None:
        ends = has_ones(due, timer, lasts[0])
    else:
        limit = like(timer, "limit", "The last tick of a segment of each duration.")

        @always_comb
        def reaches_limit() -> None:
            due.next = (timer & limit) == limit

        ends = [rom(limit, choice, lasts), reaches_limit]

    @always_comb
    def every_turn() -> None:
        turn.next = tick and (seed or due)

    if lasts == [(1 << len(timer)) - 1]:  # it wraps by itself
        return counter(clk, timer, tick, seed, start), ends, every_turn
    return _restarting_counter(clk, timer, tick, turn, seed, start), ends, every_turn


@block
def _restarting_counter(
    clk: Wire, x: Wire, enable: Wire, restart: Wire, seed: Wire, start: int
) -> Instances:
    """Count from 0 after `restart`, but from `start` if that comes with the seeds."""

    @always(clk.posedge)
    def count_from_cut() -> None:
        if enable:
            if seed:
                x.next = start
            elif restart:
                x.next = 0
            else:
                x.next = x + 1

    return count_from_cut if start else counter(clk, x, enable, restart, 0)


@block
def _wrap(clk: Wire, rst: Wire, gates: Gates, closing: Wire | None, segments: int) -> Instances:
    advance, turn, wrap = gates.advance, gates.turn, gates.wrap
    wrap.note = "High on the last step. It loads the seeds next, which ends any drift or upset."
    in_reset = (
        gates.seed is wrap
    )  # unless the reset itself loads the seeds, it does so through this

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
