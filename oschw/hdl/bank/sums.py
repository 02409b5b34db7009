"""A sum of signed shifts, at one iCE40 cell for each bit of each adder."""

from collections.abc import Sequence
from itertools import accumulate

from myhdl import always_comb, block

from oschw.hdl.arith import add
from oschw.hdl.signals import Instances, Wire, label_of, wire
from oschw.hdl.wiring import align, constant
from oschw.networks.bank import Term

Operand = tuple[Term, Wire]


@block
def shift_sum(
    total: Wire, first: Wire | None, operands: Sequence[Operand], widths: Sequence[int]
) -> Instances:
    """total = first + each operand in turn. `widths` are those of the sums on the way.

    The operands come narrowest first, so only the last adder is wide.
    """
    parts, running, name = [], first, label_of(total)
    for index, ((term, source), width) in enumerate(
        zip(operands, accumulate(widths, max), strict=True)
    ):
        bits = min(width, len(total))
        after = wire(f"{name}_sum{index}", bits, signed=True)
        if running is None:
            parts.append(scaled(after, source, term))
        else:
            before = wire(f"{name}_before{index}", bits, signed=True)
            operand = wire(f"{name}_term{index}", bits, signed=True)
            parts += [align(before, running), _magnitude(operand, source, term)]
            parts.append((add if term.factor > 0 else _add_inverted)(after, before, operand))
        running = after
    return parts, constant(total, 0) if running is None else align(total, running)


@block
def scaled(out: Wire, source: Wire, term: Term) -> Instances:
    """out = term(source), for a factor that is a signed power of two."""
    if term.factor > 0:
        return _magnitude(out, source, term)
    plain = wire(f"{label_of(out)}_n", len(out), signed=True)

    @always_comb
    def invert() -> None:
        out.next = ~plain

    return _magnitude(plain, source, term), invert


@block
def _magnitude(out: Wire, source: Wire, term: Term) -> Instances:
    """The term's value if its factor is positive, and otherwise that value inverted."""
    left = abs(term.factor).bit_length() - 1 - term.shift
    ones = (1 << min(max(left, 0), len(out))) - 1
    return align(out, source, -left, ones if term.factor < 0 else 0)


@block
def _add_inverted(out: Wire, a: Wire, b: Wire) -> Instances:
    @always_comb
    def drive() -> None:
        "a + ~b. In this form the inverters fall on sums, where they share the adders' cells."
        out.next = ~(~a - ~b)

    return drive
