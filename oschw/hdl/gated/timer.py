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
    phase, last = wire("phase", timing.tick_bits, "The step within a tick."), timing.tick - 1
    zero = like(phase, "start")

    @always_comb
    def every_stride() -> None:
        tick.next = advance and (seed or not fine or phase == last)

    @always(clk.posedge)
    def choose_pace() -> None:
        if advance:
            fine.next = seed or not tick or near or closing

    counting = _loaded_counter(clk, phase, advance, tick, zero, seed, cut)
    return constant(zero, 0), counting, every_stride, choose_pace


@block
def segment_timer(
    clk: Wire, gates: Gates, choice: Wire | None, network: Gated, cut: int
) -> Instances:
    """The first segment is `cut` counts short."""
    timing, seed, tick, turn = network.timing, gates.seed, gates.tick, gates.turn
    timer = timer_of(timing)
    by_choice = [timer.starts[code] for code in timer.codes]
    starts = timer.starts if network.duration_ahead else by_choice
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
        _loaded_counter(clk, count, enable, turn, start, seed, by_choice[network.choices[0]] + cut),
        has_ones(due, count, timer.end),
        every_turn,
        [] if tick is enable or tick is turn else every_tick,
    )


@block
def _loaded_counter(
    clk: Wire, x: Wire, enable: Wire, load: Wire, start: Wire, seed: Wire, first: int
) -> Instances:
    """When enabled, x takes `first` with the seeds, else `start` if `load`, else x + 1."""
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
    def three() -> None:
        plus.next = x + concat(load, load, enable)

    @always_comb
    def long() -> None:
        plus.next = (x + concat(loads[top:2], x[0], False)) ^ 1

    @always_comb
    def choose() -> None:
        after.next = (start & loads) | (plus & ~loads)

    # Yosys gives no carry chain to the two bits that `long` would leave of three. And it would
    # turn a multiplexer with a constant bit into a second reset, which costs a LUT.
    return (
        spread,
        long if top > 3 else three if top == 3 else short,
        choose,
        register(clk, x, after, enable, seed, first),
    )
