"""A network of LUTs, which synthesis must leave as it is."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from myhdl import always_comb, block, concat, intbv
from myhdl._extractHierarchy import _UserVerilogCode

from oschw.hdl.signals import Instances, Wire
from oschw.networks.luts import LutNetwork

_MODULE = """
// One LUT. Kept as a module, so that synthesis does not undo the packing.
// verilator lint_off DECLFILENAME
(* keep_hierarchy *)
module {name} #(parameter [15:0] TABLE = 16'h0000) (output wire out, input wire [3:0] index);
    assign out = TABLE[index];
endmodule
// verilator lint_on DECLFILENAME
"""


@block
def lut_network(signals: Sequence[Wire], network: LutNetwork) -> Instances:
    """`signals` are numbered as in the network: its inputs, then a flag for each LUT to drive."""
    return [
        # A constant still needs an input, to wake it in simulation.
        lut(out, [signals[i] for i in each.inputs], each.table)
        if each.inputs
        else lut(out, signals[:1], 3 * each.table)
        for out, each in zip(signals[network.inputs :], network.luts, strict=True)
    ]


@block
def lut(out: Wire, inputs: Sequence[Wire], table: int) -> Instances:
    """out = bit `inputs` of `table`, for one to four inputs, the first the lowest."""
    a, b, c, d = (*inputs, *[inputs[0]] * 3)[:4]
    entries = tuple(_entries(table, len(inputs)))

    @always_comb
    def look_up() -> None:
        index = intbv(0)[4:]
        index[:] = concat(d, c, b, a)
        out.next = entries[index]

    return look_up


def keep_luts(top: Any, module: str) -> str:
    """Make each `lut` under a block an instance of `module`, and return that module's Verilog."""
    found = list(_luts(top))
    for instance in found:
        out, inputs, table = instance.args
        word = sum(entry << index for index, entry in enumerate(_entries(table, len(inputs))))
        names = {f"in{i}": signal for i, signal in enumerate(inputs)}
        index = ", ".join(
            [*["1'b0"] * (4 - len(inputs)), *(f"${name}" for name in reversed(names))]
        )
        comment = "".join(
            f"// {line}\n" for text in out.note.splitlines() for line in textwrap.wrap(text, 96)
        )
        code = f"{comment}{module} #(16'h{word:04x}) ${{out}}_cell ($out, {{{index}}});"
        instance.verilog_code = _Instance(code, names | {"out": out}, "lut", lut, __file__, 0)
        out.driven = "wire"
    return _MODULE.format(name=module) if found else ""


class _Instance(_UserVerilogCode):
    """Verbatim code with no blank line before it, unless it starts with a comment."""

    def __str__(self) -> str:
        code = super().__str__()
        return str(code if code.startswith("\n//") else code.lstrip("\n"))


def _luts(instance: Any) -> Iterator[Any]:
    if getattr(instance, "func", None) is lut.func:
        yield instance
    for part in getattr(instance, "subs", ()):
        yield from _luts(part)


def _entries(table: int, inputs: int) -> list[int]:
    return [table >> index % (1 << inputs) & 1 for index in range(16)]
