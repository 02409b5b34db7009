"""Which steps of the gated network become beats of the stream."""

from myhdl import always, always_comb, block, concat

from oschw.hdl.gated.flags import Gates
from oschw.hdl.logic import has_ones
from oschw.hdl.registers import accumulator
from oschw.hdl.signals import Instances, Wire, flag, like, wire
from oschw.hdl.stepping import unless_stalled
from oschw.hdl.stream import Stream
from oschw.hdl.wiring import bit
from oschw.networks.gated import Timing
from oschw.spec import Job


@block
def send_every_step(
    clk: Wire, rst: Wire, stream: Stream, gates: Gates, timing: Timing, job: Job
) -> Instances:
    advance, valid, ready, last = gates.advance, stream.valid, stream.ready, stream.last
    if job.periodic:

        @always(clk.posedge)
        def run() -> None:
            valid.next = not rst

        return unless_stalled(advance, rst, stream), run

    if job.samples == 1:  # `last` never falls, so it cannot tell the start from the end
        done = flag("done")

        @always(clk.posedge)
        def run_one() -> None:
            if advance:
                valid.next = not rst and not valid

        return _until_done(clk, rst, advance, done, stream), run_one

    @always_comb
    def until_stopped() -> None:
        advance.next = rst or (valid and ready) or (last and not valid)

    @always(clk.posedge)
    def run_once() -> None:
        """`last` starts the run after a reset, and stops it at the end."""
        if advance:
            valid.next = not rst and valid != last

    return until_stopped, run_once


@block
def send_from_slots(
    clk: Wire, rst: Wire, stream: Stream, gates: Gates, timing: Timing, job: Job
) -> Instances:
    """Count the steps to the next sample. The counter's top bit is `valid` itself."""
    advance, seed, wrap, valid = gates.advance, gates.seed, gates.wrap, stream.valid
    bits = (timing.slot - 1).bit_length()
    count = wire("count", bits + 1, f"Its top bit rises once in {timing.slot} steps, for a beat.")
    step, restart = like(count, "step"), flag("restart", "A period starts with the first gap.")
    pairs = wire("count_pairs", bits, f"Half of what is added: a beat takes {timing.slot - 1} off.")
    back, stride = (1 - timing.slot) % (2 << bits) >> 1, timing.tick >> 1
    # A constant 1 in the lowest bit would cost a cell to feed the carry chain; a flag does not.
    single = gates.fine if timing.strides else advance

    @always_comb
    def seeding() -> None:
        seed.next = rst or wrap

    @always_comb
    def restarting() -> None:
        restart.next = rst or (valid and wrap)

    @always_comb
    def by_steps() -> None:
        if valid:
            pairs.next = back
        else:
            pairs.next = 0

    @always_comb
    def by_strides() -> None:
        if valid:
            pairs.next = back
        elif single:
            pairs.next = 0
        else:
            pairs.next = stride

    @always_comb
    def stepping() -> None:
        step.next = concat(pairs, single)

    if job.periodic:
        parts = [unless_stalled(advance, rst, stream)]
    else:
        parts = [_until_done(clk, rst, advance, flag("done"), stream)]
    parts += [seeding, restarting, by_strides if timing.strides else by_steps, stepping]
    parts.append(accumulator(clk, count, step, advance, restart, (1 << bits) - timing.gap(job)))
    if timing.strides:
        parts.append(has_ones(gates.near, count, (1 << bits) - timing.near))
    return parts, bit(valid, count, bits)


@block
def _until_done(clk: Wire, rst: Wire, advance: Wire, done: Wire, stream: Stream) -> Instances:
    valid, ready, last = stream.valid, stream.ready, stream.last

    @always_comb
    def drive() -> None:
        advance.next = rst or (not done and (ready or not valid))

    @always(clk.posedge)
    def finish() -> None:
        if advance:
            done.next = not rst and valid and last

    return drive, finish
