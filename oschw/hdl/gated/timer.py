"""The fast gates: the counters that say when a tick and a segment end."""

from myhdl import always, always_comb, block, concat

from oschw.hdl.gated.flags import Gates
from oschw.hdl.logic import has_ones
from oschw.hdl.registers import counter, register
from oschw.hdl.signals import Instances, Wire, flag, label_of, like, wire
from oschw.hdl.tables import rom
from oschw.networks.gated import Gated, Timing
from oschw.networks.gated.timer import timer_of


@block
def stride_timer(
    clk: Wire, gates: Gates, closing: Wire | None, timing: Timing, cut: int
) -> Instances:
    advance, seed, tick, near, fine = gates.advance, gates.seed, gates.tick, gates.near, gates.fine
    assert near is not None and fine is not None
    phase, last = wire("phase", timing.tick_bits, "The step within a tick."), timing.tick - 1

    @always_comb
    def every_stride() -> None:
        tick.next = advance and (seed or not fine or phase == last)

    @always(clk.posedge)
    def choose_pace() -> None:
        if advance:
            fine.next = seed or not tick or near or closing

    return _timer(clk, phase, advance, tick, None, (0,), seed, cut), every_stride, choose_pace


@block
def segment_timer(
    clk: Wire, gates: Gates, choice: Wire | None, network: Gated, cut: int
) -> Instances:
    """The first segment is `cut` counts short."""
    timing, seed, tick, turn = network.timing, gates.seed, gates.tick, gates.turn
    timer = timer_of(timing)
    first = timer.starts[timer.codes[network.choices[0]]] + cut
    enable, unit = (tick, "ticks") if timing.strides else (gates.advance, "steps")
    count = wire("timer", timer.bits, f"It counts {unit}, and a segment ends at {timer.end}.")
    due, low, in_tick = flag("due"), timing.tick_bits, timer.end % timing.tick

    @always_comb
    def every_turn() -> None:
        turn.next = enable and (seed or due)

    @always_comb
    def every_tick() -> None:
        tick.next = enable and (seed or count[low:] == in_tick)

    if timer.starts == (0,) and timer.end == (1 << timer.bits) - 1:  # it wraps by itself
        counting = counter(clk, count, enable, seed, first)
    else:
        counting = _timer(clk, count, enable, turn, choice, timer.starts, seed, first)
    return (
        counting,
        has_ones(due, count, timer.end),
        every_turn,
        [] if tick is enable or tick is turn else every_tick,
    )


@block
def _timer(
    clk: Wire,
    x: Wire,
    enable: Wire,
    load: Wire,
    choice: Wire | None,
    starts: tuple[int, ...],
    seed: Wire,
    first: int,
) -> Instances:
    """When enabled, x takes `first` if `seed`, else `starts[choice]` if `load`, else x + 1."""
    if choice is None and first == starts[0]:  # `load` is high with `seed`
        return counter(clk, x, enable, load, first)
    start, parts = starts[0], []
    if choice is not None:
        start = like(x, "start", "The longer the next segment, the lower the timer starts.")
        parts.append(rom(start, choice, starts))
    after, even = like(x, "next"), len({value % 2 for value in starts}) == 1
    return (
        parts,
        _count_or_load(after, x, enable, load, start, even),
        register(clk, x, after, enable, seed, first),
    )


@block
def _count_or_load(
    after: Wire, x: Wire, enable: Wire, load: Wire, start: Wire | int, even: bool
) -> Instances:
    """after = `start` if `load`, else x + 1, whenever `enable` is high.

    A bit and its load are one iCE40 cell only if `load` is also the adder's operand. The bit that
    starts the carry chain has no room for a start that varies. That is bit 0 if the starts are an
    `even` number apart, and else bit 1.
    """
    top, ones = len(x), (1 << len(x)) - 1
    loads = like(x, "loads", f"All ones when {label_of(x)} starts again.")
    reason = "Plus one, where it is used. With the load as an operand, a bit needs one cell."
    plus = like(x, "plus", reason * (top > 2))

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

    # Of an `if` with a constant bit, Yosys would make a second reset, which costs a LUT.
    @always_comb
    def choose() -> None:
        after.next = (start & loads) | (plus & ~loads)

    @always_comb
    def clear() -> None:
        after.next = plus & ~loads

    adder = short if top <= 2 else from_bit0 if even else from_bit1
    return spread, adder, clear if isinstance(start, int) and not start else choose
