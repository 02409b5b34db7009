"""One datapath for all oscillators. Their words circle in a ring: every v, and then every x.

In each slot the word half way round is multiplied, by shifting and adding, and the product joins
either the word at the head or the output. So v[k] meets x[k], and then x[k] meets the new v[k].
"""

from collections.abc import Sequence

from myhdl import always, always_comb, block

from oschw.hdl.arith import add, gate, invert_if
from oschw.hdl.bank.ending import at_end
from oschw.hdl.bank.sequencer import Counters, new_counters, sequencer
from oschw.hdl.registers import accumulator, register
from oschw.hdl.signals import Instances, Wire, flag, label_of, like, wire
from oschw.hdl.stream import Stream
from oschw.hdl.tables import logic_table
from oschw.hdl.wiring import align, discard, join, widen
from oschw.networks.bank import Bank, Term
from oschw.networks.bank.oscillator import TRIM_BITS, signed_bits
from oschw.records import Integers


@block
def shared(
    clk: Wire, rst: Wire, stream: Stream, bank: Bank, words: Integers, periodic: bool
) -> Instances:
    count, factors, now = len(bank.oscillators), _factors(bank), new_counters(bank)
    held = words[[*range(1, bank.units, 2), *range(0, bank.units, 2)]]
    held[count] ^= -(factors[0][0] < 0)  # a negative factor takes its word inverted
    ring = [wire(f"word{place}", signed_bits(words), signed=True) for place in range(bank.units)]
    product = wire("product", len(ring[0]) + 1, "Shift and add, a digit a clock.", signed=True)
    tail, ending = (
        like(ring[0], "next", "The head of the ring, on its way to the tail."),
        flag("ending"),
    )
    return (
        sequencer(clk, rst, stream, now, ending, bank, periodic),
        _multiply(clk, now, product, ring[count], factors, bank.digits),
        _advance(now, tail, ring, product, bank),
        _rotate(clk, now, ring, tail, factors, held[:, 0].tolist()),
        _output(clk, now, stream.lanes[0], product if bank.mixes else ring[0], bank, words),
        at_end(clk, ending, ring, held, now.sample_done, now.seed),
    )


def _factors(bank: Bank) -> list[list[int]]:
    """For each turn and slot."""
    order = [*range(0, bank.units, 2), *range(1, bank.units, 2)]
    taps = [dict(output.taps) for output in bank.outputs if bank.mixes]
    mixing = [[tapped.get(word, Term(0, 0)).factor for word in order] for tapped in taps]
    springs = [oscillator.spring[0].factor for oscillator in bank.oscillators]
    return [*mixing, springs + [oscillator.rate.factor for oscillator in bank.oscillators]]


@block
def _by_slot(out: Wire, now: Counters, rows: Sequence[Sequence[int]]) -> Instances:
    """out = rows[turn][slot]."""
    if len(rows) == 1:
        return logic_table(out, now.slot, rows[0])
    size, place = 1 << len(now.slot), wire(f"{label_of(out)}_place", len(now.turn) + len(now.slot))
    entries = [row[min(slot, len(row) - 1)] for row in rows for slot in range(size)]
    return join(place, [now.slot, now.turn]), logic_table(out, place, entries)


@block
def _multiply(
    clk: Wire, now: Counters, product: Wire, word: Wire, factors: list[list[int]], digits: int
) -> Instances:
    """When a slot commits, product = word * |factor| >> digits - 1."""
    factor = wire("factor", 1 << len(now.digit), "The spring, rate or tap of this slot.")
    digit, one = now.digit, flag("factor_digit")
    half, wide, more, chosen = (like(product, name) for name in ("half", "word", "sum", "next"))

    @always_comb
    def pick() -> None:
        one.next = factor[digit]

    return (
        _by_slot(factor, now, [[abs(f) for f in row] for row in factors]),
        pick,
        align(half, product, 1),
        align(wide, word),
        add(more, half, wide),
        gate(chosen, one, more, half),
        register(clk, product, chosen, now.run, now.commit, 0),
        discard(product),
    )


@block
def _advance(now: Counters, tail: Wire, ring: list[Wire], product: Wire, bank: Bank) -> Instances:
    """The head of the ring takes its product, with the trim as a carry."""
    first, head = bank.oscillators[0], ring[0]
    window, addend = wire("trim_window", TRIM_BITS), like(head, "addend")
    trims = wire("trims", 1 << TRIM_BITS, "A carry, by the top of x, sets the fine frequency.")
    carry, moved = like(head, "carry"), like(head, "sum")
    trim = flag("trim")
    tables = [
        sum(
            entry << (address ^ 15 * (o.spring[0].factor < 0))
            for address, entry in enumerate(o.trim)
        )
        for o in bank.oscillators
    ]

    @always_comb
    def pick() -> None:
        trim.next = trims[window]

    @always_comb
    def shear() -> None:
        moved.next = head + addend + carry

    return (
        logic_table(trims, now.slot, [*tables, 0]),
        align(window, ring[len(ring) // 2], first.window),
        pick,
        widen(carry, trim),
        align(addend, product, first.rate.shift - bank.digits + 1),
        shear,
        gate(tail, now.advancing, moved, head),
    )


@block
def _rotate(
    clk: Wire,
    now: Counters,
    ring: list[Wire],
    tail: Wire,
    factors: list[list[int]],
    seeds: list[int],
) -> Instances:
    """For a negative factor, a word is inverted as it reaches the middle and again as it leaves."""
    middle, sources, parts = len(ring) // 2, [*ring[1:], tail], []
    signs = [int(factor < 0) for row in factors for factor in row]
    for place, ahead in ((middle - 1, 0), (middle, 1)):
        negative, flipped = flag("next_negative" if ahead else "negative"), like(ring[place], "in")
        turned = signs[ahead:] + signs[:ahead]
        rows = [turned[start : start + len(ring)] for start in range(0, len(signs), len(ring))]
        parts += [_by_slot(negative, now, rows), invert_if(flipped, negative, sources[place])]
        sources[place] = flipped
    for word, source, seed in zip(ring, sources, seeds, strict=True):
        parts.append(register(clk, word, source, now.commit, now.seed, seed))
    return parts


@block
def _output(
    clk: Wire, now: Counters, lane: Wire, source: Wire, bank: Bank, words: Integers
) -> Instances:
    """Sum the products of a turn or, where no mixing is needed, each x as it passes the head."""
    outputs, count = bank.outputs, len(bank.oscillators)
    shift = next(tap.term.shift for output in outputs for tap in output.taps)
    bits = max(signed_bits(output.total(words)) for output in outputs)
    total = wire("mix", bits, "The sum for one channel.", signed=True)
    addend, enable, load = like(total, "addend"), flag("mix_enable"), now.fresh
    run, commit, slot = now.run, now.commit, now.slot
    offset, more = like(total, "offset"), like(total, "sum")

    @always_comb
    def each_product() -> None:
        enable.next = commit or (load and run)

    @always_comb
    def each_x() -> None:
        enable.next = (commit and slot >= count) or (load and run)

    @always(clk.posedge)
    def from_offset() -> None:
        if enable:
            if load:
                total.next = offset
            else:
                total.next = more

    parts = [align(lane, total, outputs[0].guard)]
    if not bank.mixes:
        summed = accumulator(clk, total, addend, enable, load, outputs[0].offset)
        return parts, each_x, align(addend, source, shift), summed
    offsets = [output.offset for output in outputs]
    parts += [align(addend, source, shift - bank.digits + 1), add(more, total, addend)]
    return parts, each_product, logic_table(offset, now.turn, offsets), from_offset
