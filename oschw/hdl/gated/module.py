"""One module: a chain of integrators, or an oscillator, from a level to an output lane."""

from myhdl import always_comb, block, concat, intbv

from oschw.hdl.arith import add, gate, subtract
from oschw.hdl.gated.flags import Gates
from oschw.hdl.registers import accumulator
from oschw.hdl.signals import Instances, Wire, label_of, like, wire
from oschw.hdl.wiring import align, constant
from oschw.networks.gated import Shape, Timing
from oschw.networks.gated.registers import Register, Width


@block
def module(
    clk: Wire,
    lane: Wire,
    gates: Gates,
    state: dict[str, Wire],
    found: dict[str, Register],
    prefix: str,
    shape: Shape,
    timing: Timing,
) -> Instances:
    """`state` and `found` hold the registers, whose names start with `prefix`."""

    def term(out: Wire, k: int, shift: int) -> tuple[Wire, Wire | None, Width, int, int]:
        """Arguments of `_value` for out = x[k] >> shift, where x[order] is the level."""
        name = f"{prefix}x{k}" if k < shape.order else f"{prefix}level"
        odd = shape.odd and k == shape.order
        fill = 1 << -shift if odd and shift <= 0 else 0
        return out, state.get(name), found[name].width, shift - odd, fill

    parts = []
    for k in reversed(range(shape.order)):
        name, top = f"{prefix}x{k}", k == shape.order - 1
        x, shift = state[name], (shape.shift0, shape.shift1, 0)[k]
        addend = like(x, "add")
        enable, when = (gates.tick, "tick") if k else (gates.advance, "step")
        if top and not shape.held:
            enable, when = gates.turn, "turn of the gates"
        source = "the level" if top else f"{prefix}x{k + 1}" + (f" >> {shift}" if shift else "")
        addend.note = f"---- Module{' of ' + prefix[:-1] if prefix else ''} ----\n" * top
        addend.note += f"On each {when}, {name} adds {source}."
        parts.append(_value(*term(addend, k + 1, shift)))
        if k == 1 and shape.spring:
            pull = like(x, "pull", f"It also loses x0 >> {shape.spring}, which makes it oscillate.")
            drive, addend = addend, like(x, "net")
            parts += [_value(*term(pull, 0, shape.spring)), subtract(addend, drive, pull)]
        if k == 0 and timing.strides:
            single, addend = addend, like(x, "step")
            parts.append(_stride(addend, single, gates.fine, timing.tick))
        parts.append(accumulator(clk, x, addend, enable, gates.seed, found[name].seed))
    return parts, _value(*term(lane, 0, -shape.lsb))


@block
def _stride(out: Wire, single: Wire, fine: Wire, steps: int) -> Instances:
    """out = single if `fine`, else `steps` times as much."""
    stride = like(single, "stride", f"A stride is {steps} steps in one.")
    low, high = (steps & -steps).bit_length() - 1, steps.bit_length() - 1
    if low == high:
        return align(stride, single, -high), gate(out, fine, single, stride)
    terms = [like(single, f"times{1 << shift}") for shift in (low, high)]
    shifted = [align(term, single, -shift) for term, shift in zip(terms, (low, high), strict=True)]
    return shifted, add(stride, *terms), gate(out, fine, single, stride)


@block
def _value(out: Wire, register: Wire | None, width: Width, shift: int, fill: int) -> Instances:
    """out = value >> shift, where the register holds just those bits of the value that change."""
    if register is None or (width.prefix and shift >= len(register)):
        value = width.prefix << width.bits
        return constant(out, value >> shift if shift >= 0 else value << -shift | fill)
    if not width.prefix:
        return align(out, register, shift, fill)
    top, low = len(register), max(shift, 0)
    bits = Width.of(width.prefix, width.prefix).bits
    whole = wire(f"{label_of(register)}_whole", bits + top - low, signed=width.prefix < 0)
    pattern = width.prefix % (1 << bits)

    @always_comb
    def prefixed() -> None:
        whole.next = concat(intbv(pattern)[bits:], register[top:low])

    return prefixed, align(out, whole, shift - low, fill)
