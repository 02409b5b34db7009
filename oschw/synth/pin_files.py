"""Write and read pin files: .pcf, .lpf and .cst."""

import re
from collections.abc import Sequence
from dataclasses import replace

from oschw.errors import InputError
from oschw.hdl.wrappers.pins import Input
from oschw.synth.boards import Site, bit_names
from oschw.synth.parts import ECP5, ICE40, Family


def pin_file(family: Family, sites: dict[str, Site]) -> str:
    lines = []
    for port, site in sites.items():
        if family is ICE40:  # it has no pull-downs; the boards' buttons have their own
            lines.append(f"set_io {'-pullup yes ' * (site.pull == 'UP')}{port} {site.pin}")
        elif family is ECP5:
            lines.append(f'LOCATE COMP "{port}" SITE "{site.pin}";')
            lines.append(f'IOBUF PORT "{port}" IO_TYPE={site.standard} PULLMODE={site.pull};')
        else:
            lines.append(f'IO_LOC "{port}" {site.pin};')
            lines.append(f'IO_PORT "{port}" IO_TYPE={site.standard} PULL_MODE={site.pull};')
    return "".join(f"{line}\n" for line in lines)


def read_pins(
    origin: str, text: str, inputs: Sequence[Input], outputs: dict[str, int]
) -> tuple[list[Input], dict[str, Site]]:
    """The same for a user's pin file. It wires an input by naming it, with `_n` if active low."""
    placement = (
        r'(?im)^[ \t]*(?:set_io(?:\s+-pullup\w*\s+\w+|\s+-nowarn)*|LOCATE\s+COMP|IO_LOC)\s+"?'
        r'([\w\[\]]+)"?\s+(?:SITE\s+)?"?(\w+)'
    )
    placed = dict(re.findall(placement, text))
    ports = {port.partition("[")[0] for port in placed}
    wired = [
        replace(each, low=low, relative=low, settles=each.name not in ("rst", "trigger"))
        for each in inputs
        for low in [f"{each.name}_n" in ports]
        if low or each.name in ports
    ]
    widths = {"clk": 1} | {each.port: each.bits for each in wired} | outputs
    wanted = [bit for port, bits in widths.items() for bit in bit_names(port, bits)]
    if missing := [bit for bit in wanted if bit not in placed]:
        raise InputError(f"{origin} gives no pin to {', '.join(missing)}; add a line for each")
    return wired, {bit: Site(placed[bit], "") for bit in wanted}
