"""Oscillators with their own adders, at a sample in one clock or in two."""

import numpy as np
from myhdl import always, always_comb, block

from oschw.hdl.arith import add
from oschw.hdl.bank.ending import at_end
from oschw.hdl.bank.sums import scaled, shift_sum
from oschw.hdl.logic import either
from oschw.hdl.registers import accumulator, hold, register
from oschw.hdl.signals import Instances, Wire, flag, label_of, like, wire
from oschw.hdl.stepping import beat_each_step
from oschw.hdl.stream import Stream
from oschw.hdl.tables import logic_table
from oschw.hdl.wiring import align, constant, copy, discard
from oschw.networks.bank import Bank, Oscillator, Output
from oschw.networks.bank.cost import partial_bits
from oschw.networks.bank.oscillator import TRIM_BITS, signed_bits
from oschw.records import Integers


@block
def separate(
    clk: Wire, rst: Wire, stream: Stream, bank: Bank, words: Integers, periodic: bool
) -> Instances:
    """The output registers take sample n on the clock that changes each v to that of n + 1."""
    one_clock = bank.schedule == "parallel"
    seed, ending = (
        flag("seed", "Return to the first sample."),
        flag("ending", "---- End of the period ----"),
    )
    step_x = flag("step" if one_clock else "step_x", "---- Stream ----")
    step_v = step_x if one_clock else flag("step_v")
    registers = [
        wire(f"{'xv'[index % 2]}{index // 2}", signed_bits(word), signed=True)
        for index, word in enumerate(words)
    ]
    if one_clock:
        parts = [
            beat_each_step(clk, rst, stream, step_x, ending, periodic),
            either(seed, rst, ending) if periodic else copy(seed, rst),
        ]
    else:
        parts = [_alternate_clocks(clk, rst, stream, ending, step_v, step_x, seed, periodic)]
    for k, oscillator in enumerate(bank.oscillators):
        own = oscillator, registers[2 * k :], words[2 * k :]
        parts.append(_oscillator(clk, step_v, step_x, seed, *own))
    for lane, output in zip(stream.lanes, bank.outputs, strict=True):
        parts.append(_output(clk, step_v, lane, output, registers, words))
    if not registers:
        parts += [discard(seed), discard(step_v)]
    return parts, at_end(clk, ending, registers, words, step_x, seed)


@block
def _alternate_clocks(
    clk: Wire,
    rst: Wire,
    stream: Stream,
    ending: Wire,
    step_v: Wire,
    step_x: Wire,
    seed: Wire,
    periodic: bool,
) -> Instances:
    """v changes while no beat is on offer, and x when the beat is taken."""
    valid, ready, last = stream.valid, stream.ready, stream.last

    @always_comb
    def take_turns() -> None:
        step_v.next = seed or not valid
        step_x.next = rst or (valid and ready)

    @always_comb
    def seed_each_period() -> None:
        seed.next = rst or (valid and ready and last)

    @always(clk.posedge)
    def play_for_ever() -> None:
        valid.next = not step_x
        if not valid:
            last.next = ending

    @always(clk.posedge)
    def play_once() -> None:
        valid.next = not step_x and (valid or not last)
        if rst:
            last.next = False
        elif not valid:
            last.next = last or ending

    return take_turns, (seed_each_period, play_for_ever) if periodic else (
        copy(seed, rst),
        play_once,
    )


@block
def _oscillator(
    clk: Wire,
    step_v: Wire,
    step_x: Wire,
    seed: Wire,
    oscillator: Oscillator,
    registers: list[Wire],
    words: Integers,
) -> Instances:
    """`registers` and `words` start with its x and v, and go on to the x that drives it."""
    x, v = registers[:2]
    name, rate = label_of(x)[1:], oscillator.rate.gain
    spring = sum(term.gain for term in oscillator.spring)
    terms = [(term, 0) for term in oscillator.spring]
    terms += [(oscillator.drive, 2)] if oscillator.drive else []
    widths = partial_bits(oscillator.trimmed(words[0]), [(t, words[i]) for t, i in terms])
    parts, trim = [], None
    if any(oscillator.trim):
        address = wire(f"trim{name}_address", TRIM_BITS)
        note = f"By the top of x{name}, for its fine frequency and centre: {list(oscillator.trim)}."
        trim = wire(f"trim{name}", min(widths[0], len(v)), note, signed=True)
        parts += [align(address, x, oscillator.window), logic_table(trim, address, oscillator.trim)]
    force = wire(f"force{name}", len(v), f"About {spring:.6g} * x{name}.", signed=True)
    widths = [max(width, len(trim)) for width in widths] if trim is not None else widths
    parts.append(shift_sum(force, trim, [(t, registers[i]) for t, i in terms], widths[1:]))
    new_v = v
    if step_v is step_x:
        new_v = like(v, "next")
        parts += [add(new_v, v, force), register(clk, v, new_v, step_v, seed, oscillator.v)]
    else:
        parts.append(accumulator(clk, v, force, step_v, seed, oscillator.v))
    motion = wire(f"motion{name}", len(x), f"{rate:.6g} * the new v{name}.", signed=True)
    x.note = f"---- Oscillator {name} ----\nIts position follows its velocity v{name}."
    moving = accumulator(clk, x, motion, step_x, seed, oscillator.x)
    return moving, scaled(motion, new_v, oscillator.rate), parts[::-1]  # to be read from the top


@block
def _output(
    clk: Wire, step: Wire, lane: Wire, output: Output, registers: list[Wire], words: Integers
) -> Instances:
    if not output.taps:
        return constant(lane, int(output.codes(words)[0]))
    name = label_of(lane)
    widths = partial_bits(np.array([output.offset]), [(t, words[w]) for w, t in output.taps])
    total = wire(f"{name}_mix", widths[-1], signed=True)
    code, parts, offset = like(lane, "next"), [], None
    if output.offset:
        offset = wire(f"{name}_offset", min(widths[0], len(total)), signed=True)
        widths = [max(width, len(offset)) for width in widths]
        parts.append(constant(offset, output.offset))
    parts.append(shift_sum(total, offset, [(t, registers[w]) for w, t in output.taps], widths[1:]))
    parts += [discard(total)] if output.guard > 0 else []
    lane.note = "---- Output ----\nA sum of shifted words."
    return hold(clk, lane, code, step), align(code, total, output.guard), parts
