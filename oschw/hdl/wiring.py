"""Blocks that cost no logic: they shift, extend, pick and join bits."""

from collections.abc import Sequence

from myhdl import always_comb, block, concat, intbv

from oschw.hdl.signals import Instances, Named, Wire, is_signed, label_of, like, wire


@block
def align(out: Wire, source: Wire, shift: int = 0, fill: int = 0) -> Instances:
    """out = source >> shift, wrapped to the width of `out`. It is wiring only.

    A negative shift goes left, and the bits that open up hold `fill`.
    """
    if shift >= len(source) and not is_signed(source):
        return constant(out, 0)
    if -shift >= len(out):
        return constant(out, fill)
    opened = max(-int(shift), 0)
    low = min(max(int(shift), 0), len(source) - 1)
    high = min(len(source), low + len(out) - opened)
    pad = len(out) - opened - (high - low)
    tail_bits, tail = opened + pad, int(fill) << pad

    @always_comb
    def sign_extended() -> None:
        out.next = concat(source[high:low], intbv(tail)[tail_bits:]).signed() >> pad

    @always_comb
    def padded_both_ends() -> None:
        out.next = concat(intbv(0)[pad:], source[high:low], intbv(fill)[opened:])

    @always_comb
    def padded_above() -> None:
        out.next = concat(intbv(0)[pad:], source[high:low])

    @always_comb
    def padded_below() -> None:
        out.next = concat(source[high:low], intbv(fill)[opened:])

    @always_comb
    def sliced() -> None:
        out.next = source[high:low]

    if pad and is_signed(source):
        return sign_extended
    if pad:
        return padded_both_ends if opened else padded_above
    return padded_below if opened else sliced


@block
def constant(out: Wire, value: int) -> Instances:
    """MyHDL ties an undriven signal to its first value, and gets that right only if unsigned."""
    bits = intbv(int(value) % (1 << len(out)))[len(out) :]
    if isinstance(out.val, bool):
        bits = bool(value)
    return copy(out, Named(bits, f"{label_of(out)}_constant", ""))


@block
def copy(out: Wire, source: Wire) -> Instances:
    """out = source, for two flags or two vectors of one width."""

    @always_comb
    def drive() -> None:
        out.next = source

    return drive


@block
def reinterpret(out: Wire, source: Wire) -> Instances:
    """`copy`, where one may be signed and the other not, and `out` may not wrap."""
    bits = len(source)

    @always_comb
    def to_signed() -> None:
        out.next = source[bits:].signed()

    @always_comb
    def to_unsigned() -> None:
        out.next = source[bits:]

    if is_signed(out) == is_signed(source):
        return copy(out, source)
    return to_signed if is_signed(out) else to_unsigned


@block
def bit(out: Wire, source: Wire, index: int) -> Instances:
    """The flag `out` is one bit of a vector."""

    @always_comb
    def drive() -> None:
        out.next = source[index]

    return drive


@block
def widen(out: Wire, source: Wire) -> Instances:
    """The vector `out` is 1 or 0, as the flag `source` is."""
    pad = len(out) - 1

    @always_comb
    def padded() -> None:
        out.next = concat(intbv(0)[pad:], source)

    @always_comb
    def alone() -> None:
        out.next[0] = source

    return padded if pad else alone


@block
def join(out: Wire, parts: Sequence[Wire]) -> Instances:
    """`out` is these flags or unsigned vectors side by side, the first the lowest."""
    if len(parts) > 4:
        size = 4 ** ((len(parts) - 1).bit_length() - 1 >> 1)
        groups = [parts[start : start + size] for start in range(0, len(parts), size)]
        joined = [
            wire(f"{label_of(out)}_part{i}", sum(map(len, group))) if len(group) > 1 else group[0]
            for i, group in enumerate(groups)
        ]
        inner = [join(*pair) for pair in zip(joined, groups, strict=True) if len(pair[1]) > 1]
        return inner, join(out, joined)
    if len(parts) == 1:
        is_flag = isinstance(parts[0].val, bool) and not isinstance(out.val, bool)
        return widen(out, parts[0]) if is_flag else copy(out, parts[0])
    a, b, c, d = (*parts, *parts)[:4]

    @always_comb
    def two() -> None:
        out.next = concat(b, a)

    @always_comb
    def three() -> None:
        out.next = concat(c, b, a)

    @always_comb
    def four() -> None:
        out.next = concat(d, c, b, a)

    return (two, three, four)[len(parts) - 2]


@block
def discard(source: Wire) -> Instances:
    """Mark a signal whose bits are not all needed. Lint passes over names that end in `unused`."""
    return copy(like(source, "unused"), source)
