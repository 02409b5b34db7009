"""Each arithmetic block as converted Verilog, over all of its inputs at small widths."""

from itertools import product

import pytest
from myhdl import ConcatSignal, block

from oschw.hdl import arith, registers, tables, wiring
from oschw.hdl.convert import convert
from oschw.hdl.signals import flag, wire
from tests.support import evaluate, lint


def values(signal):
    return range(signal.min, signal.max)


def wrapped(value, signal):
    return (value - signal.min) % (signal.max - signal.min) + signal.min


@block
def every_alignment(port, forms):
    outs = [wire("part", bits) for bits, _, _ in forms]
    joined = ConcatSignal(*reversed(outs))
    parts = [wiring.align(out, port["a"], *form[1:]) for out, form in zip(outs, forms, strict=True)]
    return parts, wiring.copy(port["y"], joined)


@pytest.mark.parametrize(("signed", "bits"), list(product((False, True), (1, 4))))
def test_align_shifts_extends_and_wraps(signed, bits):
    forms = [(w, s, int(s < 0)) for w in (1, 3, 4, 8) for s in range(-4, 6)]

    def ports():
        return {"y": wire("y", sum(f[0] for f in forms)), "a": wire("a", bits, signed=signed)}

    inputs = values(ports()["a"])
    got = evaluate(lambda p: every_alignment(p, forms), ports(), "y", [[a] for a in inputs])
    for a, joined in zip(inputs, got, strict=True):
        for width, shift, fill in forms:
            joined, part = divmod(joined, 1 << width)
            assert part == (a >> shift if shift >= 0 else a << -shift | fill) % (1 << width)
    assert lint(convert(lambda p: every_alignment(p, forms), ports(), "core")) == ""


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize(("operator", "sign"), [(arith.add, 1), (arith.subtract, -1)])
def test_sums_wrap(operator, sign, signed):
    ports = {name: wire(name, 4, signed=signed) for name in "yab"}
    rows = list(product(values(ports["a"]), repeat=2))
    got = evaluate(lambda p: operator(*p.values()), ports, "y", rows)
    assert got == [wrapped(a + sign * b, ports["y"]) for a, b in rows]


def test_operands_of_different_types_are_refused():
    with pytest.raises(TypeError, match="align these first"):
        arith.add(wire("y", 4), wire("a", 4), wire("b", 4, signed=True))


@pytest.mark.parametrize(("narrow", "wide"), [(2, 3), (3, 6), (4, 4), (33, 36)])
def test_saturate_clips(narrow, wide):
    ports = {"y": wire("y", narrow, signed=True), "a": wire("a", wide, signed=True)}
    top, step = 1 << narrow - 1, 1 << max(wide - 6, 0)
    inputs = [*range(ports["a"].min, ports["a"].max, step), top - 1, -top]
    got = evaluate(lambda p: arith.saturate(*p.values()), ports, "y", [[a] for a in inputs])
    assert got == [min(max(a, -top), top - 1) for a in inputs]


@pytest.mark.parametrize("entries", [[3, -4, 0, -1, 2], [-2, -2], [-(2**33), 2**33 - 1, 2**30, -1]])
def test_rom_gives_each_entry_and_then_the_last(entries):
    bits = max(map(abs, entries)).bit_length() + 1
    ports = {"y": wire("y", bits, signed=True), "a": wire("a", 3)}
    got = evaluate(lambda p: tables.rom(*p.values(), entries), ports, "y", [[a] for a in range(8)])
    assert got == (entries + entries[-1:] * 8)[:8]


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_select_picks_each_source(count):
    ports = {"y": wire("y", 4, signed=True), "index": wire("index", 3)}
    ports |= {f"s{i}": wire(f"s{i}", 4, signed=True) for i in range(count)}
    sources = [-8, 7, -1, 2, 0][:count]

    def body(port):
        return arith.select(port["y"], port["index"], list(port.values())[2:])

    assert evaluate(body, ports, "y", [[i, *sources] for i in range(count)]) == sources


@pytest.mark.parametrize(("bits", "seed"), [(3, -4), (3, 3), (40, -(2**39) + 5), (40, 2**35)])
@pytest.mark.parametrize("adds", [False, True])
def test_registers_load_hold_and_update(bits, seed, adds):
    x, d = wire("x", bits, signed=True), wire("d", bits, signed=True)
    ports = {"clk": flag("clk"), "x": x, "d": d, "enable": flag("enable"), "load": flag("load")}
    rows = [(0, 1, 1), *product(range(-4, 4), (1, 0), (1, 0))]
    state, wanted = None, []
    for value, enable, load in rows:
        if enable:
            state = seed if load else wrapped(value + adds * state, x)
        wanted.append(state)
    unit = registers.accumulator if adds else registers.register
    assert evaluate(lambda p: unit(*p.values(), seed), ports, "x", rows) == wanted
