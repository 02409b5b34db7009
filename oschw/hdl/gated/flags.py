"""The flags that the gates give to the rest of a gated core."""

from dataclasses import dataclass

from oschw.hdl.signals import Wire, flag
from oschw.hdl.stream import Stream
from oschw.networks.gated import Gated
from oschw.networks.gated.timer import timer_of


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


def new_gates(network: Gated, stream: Stream) -> Gates:
    timing = network.timing
    advance = flag("advance", "---- Stream ----\nThe network steps unless a beat is waiting.")
    seed = flag("seed", "Each round starts from the seeds.") if timing.slot else stream.last
    tick = turn = advance
    if timer_of(timing).bits:
        turn = flag("turn", "The gates turn to the next segment at the end of this one.")
    if timing.strides or timing.needs_ticks(network.shapes):
        tick = flag("tick", f"A tick comes once in {timing.tick} steps, and with the seeds.")
        turn = tick if turn is advance else turn
    elif timing.tick > 1:
        tick = turn
    near = fine = None
    if timing.strides:
        near = flag("near", "The next sample to send is too close for a stride.")
        fine = flag(
            "fine", "Step singly near a sample and at a round's ends; else a tick at a time."
        )
    return Gates(advance, seed, tick, turn, stream.last, near, fine)
