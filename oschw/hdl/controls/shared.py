"""A datapath at which the channels take turns, and so do the patterns of each channel."""

from collections.abc import Sequence
from dataclasses import dataclass

from myhdl import always, always_comb, block

from oschw.hdl.arith import select
from oschw.hdl.controls.arithmetic import Turn, multiply, resize
from oschw.hdl.controls.lane import Chain, finish
from oschw.hdl.controls.logic import Logic, gates
from oschw.hdl.controls.weights import circulate
from oschw.hdl.logic import equals
from oschw.hdl.registers import counter
from oschw.hdl.signals import Instances, Wire, flag, label_of, like, wire
from oschw.hdl.stream import Stream
from oschw.hdl.tables import rom
from oschw.hdl.wiring import copy


@dataclass(frozen=True, eq=False)
class Values:
    """The network's values: all the columns of a slot, or one lane on which they come in turn."""

    lanes: Sequence[Wire]
    offered: Wire
    used: Wire
    """Out: the value in hand has been used."""
    passes: Wire | None
    """The one lane moves on, whether or not its value was used."""
    completes: Wire | None
    """Out: the value on the one lane is its slot's last."""


def sends_its_sum(chain: Chain) -> bool:
    """Whether nothing follows the blend, so that its accumulator can be the output register."""
    controls = chain.controls
    if controls.ramps or chain.clips or chain.job.lanes > 1:
        return False
    return controls.patterns > 1 and controls.datapath != "wide"


@block
def shared(chain: Chain, result: Stream, values: Values) -> Instances:
    clk, rst, controls, state = chain.port["clk"], chain.port["rst"], chain.controls, chain.state
    count, patterns, logic = len(chain.job.channels), controls.patterns, Logic()
    direct, parts = sends_its_sum(chain), []
    taken = logic.both("result_taken", result.valid, result.ready)
    factors = {"gain": state.gain, "level": state.level} if controls.bit_by_bit else {}
    slow = [name for name, factor in factors.items() if factor is not None]
    clear = logic.either("result_clear", rst, taken) if slow or patterns > 1 else None

    moves = values.used if values.passes is None else values.passes
    which = channel = last_pattern = last_channel = None
    if patterns > 1:
        note = "The patterns of a channel come in turn."
        which, last_pattern = wire("which", (patterns - 1).bit_length(), note), flag("last_pattern")
        parts.append(_cycle(clk, rst, which, last_pattern, moves, patterns))
    if count > 1:
        note = "The channels take turns at the controls' arithmetic."
        channel, last_channel = wire("whose", (count - 1).bit_length(), note), flag("last_channel")
        next_turn = logic.both("next_turn", moves, last_pattern)
        parts.append(_cycle(clk, rst, channel, last_channel, next_turn, count))
    if values.completes is not None:
        parts.append(copy(values.completes, logic.both("last_value", last_pattern, last_channel)))
    total = values.lanes[0]
    if len(values.lanes) > 1:
        total = wire("value", len(total), signed=True)
        parts.append(_pick(total, values.lanes, which, channel, patterns))

    ready, last = values.offered, logic.both("last_beat", state.last, last_channel)
    if patterns > 1:
        note = "Eq. 2: the sum of weight * value over the patterns of one channel."
        value, total = total, wire("blend", chain.sum_bits, note, signed=True)
        weight, weighed = wire("weight", controls.fade.bit_length()), flag("value_weighed")
        summing = Turn(clk, ready, flag("blend_done"), clear)
        ready = summing.done
        if direct:
            used = logic.unless("value_added", weighed, ready)
            taken = logic.both("channel_added", used, last_pattern)
            parts.append(_last_of_sum(clk, result.last, last, ready))
        else:  # the last value stays until the result is taken, and the network with it
            used = logic.either("value_done", taken, logic.unless("more", weighed, last_pattern))
        parts += [
            circulate(state, weight, which, used, chain.port["pattern"], controls),
            _sum(chain, total, value, weight, summing, weighed, last_pattern, used),
            copy(values.used, used),
        ]
    elif count > 1:
        parts.append(copy(values.used, taken))

    turns = {}
    for name in slow:
        turns[name] = Turn(clk, ready, flag(f"{name}_done"), clear)
        ready = turns[name].done
    park = None
    if controls.park and any(controls.park):
        park = wire("park_code", chain.job.bits, signed=True)
        parts.append(rom(park, channel, controls.park))
    return (
        copy(state.tick.step, logic.both("last_beat_done", taken, last_channel)),
        gates(logic),
        parts,
        finish(chain, result.lanes[0], total, park, turns.get("gain"), turns.get("level")),
        copy(result.valid, ready),
        [] if direct else copy(result.last, last),
    )


@block
def _cycle(clk: Wire, rst: Wire, index: Wire, last: Wire, moves: Wire, count: int) -> Instances:
    logic, name = Logic(), label_of(index)
    wraps = None if count == 1 << len(index) else last
    enable = logic.either(f"{name}_moves", rst, moves)
    restart = logic.either(f"{name}_restarts", rst, wraps)
    return counter(clk, index, enable, restart, 0), equals(last, index, count - 1), gates(logic)


@block
def _pick(
    value: Wire, values: Sequence[Wire], which: Wire, channel: Wire, patterns: int
) -> Instances:
    each = [like(value, f"of{p}") for p in range(patterns)]
    parts = [select(one, channel, values[p::patterns]) for p, one in enumerate(each)]
    return parts, select(value, which, each)


@block
def _sum(
    chain: Chain,
    total: Wire,
    value: Wire,
    weight: Wire,
    turn: Turn,
    weighed: Wire,
    last: Wire,
    used: Wire,
) -> Instances:
    """Add weight * value to `total`, and raise `weighed`. The `last` pattern's ends the turn."""
    clk, clear, full, logic = turn.clk, turn.clear, turn.done, Logic()
    term, adds = wire("term", len(total), signed=True), weighed
    if chain.controls.datapath == "shared":
        parts = [multiply(term, value, weight, None), copy(weighed, turn.start)]
    elif chain.controls.datapath == "bitwise":
        timing = Turn(clk, turn.start, weighed, logic.either("term_clear", chain.port["rst"], used))
        parts = [multiply(term, value, weight, timing)]
    else:
        adds, restart = flag("adding"), logic.either("added_clear", chain.port["rst"], used)
        added = wire("added", len(weight), "A value is added as many times as its weight.")
        enable = logic.either("added_moves", restart, logic.unless("added_counts", adds, full))
        parts = [
            resize(term, value),
            counter(clk, added, enable, restart, 0),
            _count_to(adds, weighed, turn.start, added, weight),
        ]

    @always(clk.posedge)
    def add_up() -> None:
        if clear:
            total.next = 0
            full.next = False
        elif not full:
            if adds:
                total.next = total + term
            full.next = weighed and last

    return parts, add_up, gates(logic)


@block
def _count_to(more: Wire, done: Wire, start: Wire, count: Wire, goal: Wire) -> Instances:
    @always_comb
    def reach() -> None:
        done.next = start and count == goal

    @always_comb
    def go_on() -> None:
        more.next = start and not done

    return reach, go_on


@block
def _last_of_sum(clk: Wire, q: Wire, last: Wire, full: Wire) -> Instances:
    @always(clk.posedge)
    def mark_last() -> None:
        if not full:
            q.next = last

    return mark_last
