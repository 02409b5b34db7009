"""The fast gates: the counters that say when a tick and a segment end."""

from myhdl import always, always_comb, block, concat

from oschw.hdl.gated.flags import Gates
from oschw.hdl.logic import has_ones
from oschw.hdl.registers import register
from oschw.hdl.signals import Instances, Wire, flag, label_of, like, wire
from oschw.hdl.tables import rom
from oschw.hdl.wiring import constant
from oschw.networks.gated import Gated, Timing
from oschw.networks.gated.timer import timer_of


@block
def stride_timer(
    clk: Wire, gates: Gates, closing: Wire | None, timing: Timing, cut: int
) -> Instances:
    advance, seed, tick, near, fine = gates.advance, gates.seed, gates.tick, gates.near, gates.fine
    assert near is not None and fine is not None
    phase, last = wire("phase", timing.tick_bits, "The step within a tick."), timing.tick - 1
    zero = like(phase, "start")

    @always_comb
    def every_stride() -> None:
        tick.next = advance and (seed or not fine or phase == last)

    @always(clk.posedge)
    def choose_pace() -> None:
        if advance:
            fine.next = seed or not tick or near or closing

    counting = _loaded_counter(clk, phase, advance, tick, zero, seed, cut, even=True)
    return constant(zero, 0), counting, every_stride, choose_pace


@block
def segment_timer(
    clk: Wire, gates: Gates, choice: Wire | None, network: Gated, cut: int
) -> Instances:
    """The first segment is `cut` counts short."""
    timing, seed, tick, turn = network.timing, gates.seed, gates.tick, gates.turn
    timer = timer_of(timing)
    starts = timer.starts
    first, even = starts[timer.codes[network.choices[0]]] + cut, len({s % 2 for s in starts}) == 1
    enable, unit = (tick, "ticks") if timing.strides else (gates.advance, "steps")
    count = wire("timer", timer.bits, f"It counts {unit}, and a segment ends at {timer.end}.")
    start = like(count, "start", "The longer the next segment, the lower the timer starts.")
    due, low, in_tick = flag("due"), timing.tick_bits, timer.end % timing.tick

    @always_comb
    def every_turn() -> None:
        turn.next = enable and (seed or due)

    @always_comb
    def every_tick() -> None:
        tick.next = enable and (seed or count[low:] == in_tick)

    return (
        constant(start, starts[0]) if choice is None else rom(start, choice, starts),
        _loaded_counter(clk, count, enable, turn, start, seed, first, even),
        has_ones(due, count, timer.end),
        every_turn,
        [] if tick is enable or tick is turn else every_tick,
    )


@block
def _loaded_counter(
    clk: Wire, x: Wire, enable: Wire, load: Wire, start: Wire, seed: Wire, first: int, even: bool
) -> Instances:
    """When enabled, x takes `first` with the seeds, else `start` if `load`, else x + 1.

    A bit and its load are one iCE40 cell only if `load` is also the adder's operand. The bit that
    starts the carry chain has no room for a start that varies. That is bit 0 if the starts are an
    `even` number apart, and else bit 1.
    """
    top, ones, after = len(x), (1 << len(x)) - 1, like(x, "next")
    loads = like(x, "loads", f"All ones when {label_of(x)} starts again.")
    plus = like(x, "plus", "Plus one, unless it starts again: so a bit and its load are one cell.")

    @always_comb
    def spread() -> None:
        if load:
            loads.next = ones
        else:
            loads.next = 0

    @always_comb
    def short() -> None:
        plus.next = x + 1

    @always_comb
    def from_bit0() -> None:
        plus.next = x + concat(loads[top:1], enable)

    @always_comb
    def from_bit1() -> None:
        plus.next = (x + concat(loads[top:2], x[0], False)) ^ 1

    @always_comb
    def choose() -> None:  # of an `if` with a constant bit, Yosys would make a second reset
        after.next = (start & loads) | (plus & ~loads)

    adder = short if top <= 2 else from_bit0 if even else from_bit1
    return spread, adder, choose, register(clk, x, after, enable, seed, first)
