"""The handshake of a network whose state moves on as its samples are taken."""

from myhdl import always, always_comb, block

from oschw.hdl.signals import Instances, Wire
from oschw.hdl.stream import Stream


@block
def unless_stalled(step: Wire, rst: Wire, stream: Stream) -> Instances:
    """`step` is high unless a beat is waiting to be taken."""
    valid, ready = stream.valid, stream.ready

    @always_comb
    def drive() -> None:
        step.next = rst or ready or not valid

    return drive


@block
def beat_each_step(
    clk: Wire, rst: Wire, stream: Stream, step: Wire, final: Wire, periodic: bool
) -> Instances:
    """Drive `step`, and offer a beat after each. The lanes must take their sample on a step.

    `final` says that the state in hand is that of a period's last sample.
    """
    valid, last = stream.valid, stream.last

    @always(clk.posedge)
    def play_for_ever() -> None:
        valid.next = not rst
        if step:
            last.next = final

    @always(clk.posedge)
    def play_once() -> None:
        "Once the last sample is sent, tlast stays high and keeps tvalid low."
        if step:
            if rst:
                valid.next = False
                last.next = False
            else:
                valid.next = not last
                last.next = last or final

    return unless_stalled(step, rst, stream), play_for_ever if periodic else play_once
