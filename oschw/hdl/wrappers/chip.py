"""The top level of a Tiny Tapeout project."""

from collections.abc import Sequence

from myhdl import block

from oschw.hdl.signals import Instances, Wire, flag, wire
from oschw.hdl.wiring import bit, constant, discard, join
from oschw.hdl.wrappers.pins import Input, board_ports, outputs_of, wired_top
from oschw.spec import Job
from oschw.stages import Stage


def chip_ports() -> dict[str, Wire]:
    buses = {name: wire(name, 8) for name in ("ui_in", "uo_out", "uio_in", "uio_out", "uio_oe")}
    return buses | {name: flag(name) for name in ("ena", "clk", "rst_n")}


@block
def chip_top(
    port: dict[str, Wire], module: str, job: Job, stage: Stage, wired: Sequence[Input]
) -> Instances:
    """For Tiny Tapeout. Controls fill ui_in, and outputs fill uo_out and then uio_out."""
    inner = {
        name: port.get(name, signal) for name, signal in board_ports(job, stage, wired).items()
    }
    look, starting, unused = flag("look"), flag("starting"), flag("no_output")
    parts = [constant(look, True), constant(starting, False)]
    ins = (flag(f"ui{index}") for index in range(8))
    used = 0
    for each in wired[1:]:
        bits = [next(ins) for _ in range(each.bits)]
        parts += [bit(one, port["ui_in"], used + index) for index, one in enumerate(bits)]
        parts.append(join(inner[each.port], bits))
        used += each.bits
    outs = []
    for name, width in outputs_of(job, stage).items():
        bits = [flag(f"{name}_bit{i}") for i in range(width)] if width > 1 else [inner[name]]
        parts += [bit(one, inner[name], i) for i, one in enumerate(bits) if width > 1]
        outs += bits
    parts.append(constant(port["uio_oe"], (1 << len(outs)) - 1 >> 8))
    if len(outs) < 16:
        parts.append(constant(unused, False))
    outs += [unused] * (16 - len(outs))
    return (
        wired_top(inner, module, job, stage, wired, look, starting),
        [parts, join(port["uo_out"], outs[:8]), join(port["uio_out"], outs[8:])],
        [discard(port[name]) for name in ("ui_in", "uio_in", "ena")],
    )
