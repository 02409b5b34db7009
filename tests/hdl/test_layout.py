"""The Verilog reads as an engineer would write it, and still means the same."""

import pytest

from oschw.hdl import registers, wiring
from oschw.hdl.convert import convert
from oschw.hdl.signals import flag, wire
from tests.support import evaluate


def test_ports_are_declared_once_and_a_sign_is_extended_by_replication():
    ports = {"wide": wire("wide", 9, signed=True), "narrow": wire("narrow", 4, signed=True)}
    text = convert(lambda port: wiring.align(*port.values(), -2, 1), ports, "dut")
    assert (
        "module dut (\n    output wire signed [8:0] wide,\n    input  wire signed [3:0] narrow\n);"
        in text
    )
    assert "assign wide = {{3{narrow[3]}}, narrow, 2'h1};" in text


@pytest.mark.parametrize(("bits", "seed"), [(4, -8), (4, -1), (4, 7), (40, -(1 << 39)), (40, -5)])
def test_a_signed_seed_is_written_as_its_number(bits, seed):
    def ports():
        words = {name: wire(name, bits, signed=True) for name in ("q", "d")}
        return {"clk": flag("clk"), **words, "enable": flag("enable"), "load": flag("load")}

    def body(port):
        return registers.register(*port.values(), seed)

    assert f"q <= {'-' * (seed < 0)}{bits}'sd{abs(seed)};" in convert(body, ports(), "dut")
    assert evaluate(body, ports(), "q", [[0, 1, 1]]) == [seed]
