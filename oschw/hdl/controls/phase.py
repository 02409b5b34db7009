"""The phase accumulator, and the counter by which the network follows it.

Slots are numbered so that the last has all bits set. The end of a period is then a carry.
"""

from dataclasses import dataclass

from myhdl import always, block

from oschw.controls import Pace
from oschw.hdl.arith import add, gate
from oschw.hdl.controls.arithmetic import multiply, resize, times
from oschw.hdl.controls.glide import Tick
from oschw.hdl.controls.logic import Logic, gates
from oschw.hdl.logic import differs, equals
from oschw.hdl.registers import counter, register
from oschw.hdl.signals import Instances, Wire, flag, like, wire
from oschw.hdl.tables import rom
from oschw.hdl.wiring import align, bit, constant, copy
from oschw.text import counted


@dataclass(frozen=True, eq=False)
class Phase:
    slot: Wire
    """Out: the network's sample that is to be played."""
    leaves: Wire | None
    """Out: the next sample is not in this slot. None if it never is."""
    at_end: Wire
    """Out: this is the trajectory's last sample."""
    restart: Wire | None
    """The next sample is the trajectory's first."""
    moving: Wire | None
    """The phase stands still while this is low."""
    pattern: Wire | None
    speed: Wire | None
    """The port, which is read when `reads` is high."""
    reads: Wire


@block
def accumulate(tick: Tick, phase: Phase, pace: Pace, slots: int, periodic: bool) -> Instances:
    slot, bits, logic = phase.slot, pace.fraction_bits, Logic()
    first, width = (1 << len(slot)) - slots, len(slot) + bits
    note = f"The slot, from {first} to {first + slots - 1}, above {counted(bits, 'fraction bit')}."
    now, reached = wire("phase", width, note), wire("phase_next", width)
    stride = wire("stride", ((1 << width) - 1 + pace.fastest).bit_length(), "What a sample adds.")
    wide, ahead = like(stride, "base"), wire("phase_ahead", len(stride))
    speed = None if phase.speed is None else like(phase.speed, "now")
    parts: list[Instances] = [
        _read_speed(tick.clk, phase.reads, speed, phase.speed, *pace.speeds) if pace.speeds else [],
        _stride(stride, phase.pattern, speed, pace),
        align(slot, now, bits),
        align(wide, now),
        add(ahead, wide, stride),
    ]
    restart = phase.restart
    if not periodic:
        parts += [_stop(reached, ahead), equals(phase.at_end, slot, (1 << len(slot)) - 1)]
    else:
        # With no speed input, every period starts afresh and nothing is carried over.
        carried = _wrap(reached, ahead, phase.at_end, first << bits if pace.speeds else 0)
        parts += [bit(phase.at_end, ahead, width), carried]
        if pace.realigns:
            nominal = None if speed is None else flag("at_nominal_speed")
            parts += [] if speed is None else [equals(nominal, speed, pace.nominal)]
            note = "After a change of pattern, the next period starts on its first sample."
            realign = logic.both("realign", phase.at_end, nominal, note)
            restart = logic.either("phase_restart", restart, realign)
    if phase.leaves is not None:
        parts.append(_leaves(phase, reached, restart))
    enable = phase.reads
    if phase.moving is not None:
        goes = logic.both("phase_moves", tick.step, logic.either("may_move", phase.moving, restart))
        enable = logic.either("phase_enable", tick.load, goes)
    seeds = logic.either("phase_seeds", tick.load, restart)
    start = (first << bits) + pace.start
    return parts, gates(logic), register(tick.clk, now, reached, enable, seeds, start)


@block
def _wrap(reached: Wire, ahead: Wire, wraps: Wire, first: int) -> Instances:
    """Past the last slot, the phase goes on from `first`."""
    if not first:
        return resize(reached, ahead)
    low, start, wrapped = (like(reached, name) for name in ("low", "first", "wrapped"))
    return (
        align(low, ahead),
        constant(start, first),
        add(wrapped, low, start),
        gate(reached, wraps, wrapped, low),
    )


@block
def _stop(reached: Wire, ahead: Wire) -> Instances:
    """A run ends on its last slot, at any speed."""
    low, end, within = like(reached, "low"), like(reached, "end"), flag("phase_within")
    over = wire("phase_over", len(ahead) - len(reached))
    return (
        align(low, ahead),
        align(over, ahead, len(reached)),
        equals(within, over, 0),
        constant(end, -1),
        gate(reached, within, low, end),
    )


@block
def _leaves(phase: Phase, reached: Wire, restart: Wire | None) -> Instances:
    following, other, logic = like(phase.slot, "next"), flag("slot_differs"), Logic()
    moves = logic.either("slot_left", restart, logic.both("slot_moves", other, phase.moving))
    return (
        align(following, reached, len(reached) - len(following)),
        differs(other, following, phase.slot),
        gates(logic),
        copy(phase.leaves, moves),
    )


@block
def _stride(stride: Wire, pattern: Wire, speed: Wire, pace: Pace) -> Instances:
    """stride = speed * the chosen pattern's stride."""
    if not pace.realigns:
        first = pace.strides[0]
        return constant(stride, first) if speed is None else times(stride, speed, first)
    if speed is None:
        return rom(stride, pattern, pace.strides)
    own = wire("pattern_stride", max(pace.strides).bit_length() + 1, signed=True)
    return rom(own, pattern, pace.strides), multiply(stride, own, speed, None)


@block
def _read_speed(clk: Wire, reads: Wire, speed: Wire, port: Wire, low: int, high: int) -> Instances:
    @always(clk.posedge)
    def limit() -> None:
        if reads:
            if port <= low:
                speed.next = low
            elif port >= high:
                speed.next = high
            else:
                speed.next = port

    return limit


@block
def follow(
    clk: Wire, rst: Wire, behind: Wire, slot: Wire, slots: int, passed: Wire, last: Wire
) -> Instances:
    """Count the slots that the network has `passed`. It is `behind` until it stands at `slot`."""
    position, logic = wire("network_slot", len(slot), "The slot that the network offers."), Logic()
    enable = logic.either("network_slot_moves", rst, passed)
    restart = logic.either("network_slot_restarts", rst, last)
    count = counter(clk, position, enable, restart, (1 << len(slot)) - slots)
    return gates(logic), count, differs(behind, position, slot)
