"""Verilog through Yosys and nextpnr, to a cell count, a clock rate and a bitstream."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from oschw import tools
from oschw.errors import CheckError, InputError, UnmetError
from oschw.progress import log, status
from oschw.records import Record
from oschw.synth.parts import DEFAULT_PART, Part, part_named

SEEDS = (1, 2, 3)
ROUTE_SECONDS = 120
"""For each thousand cells. The router can loop for ever on one placement and not on the next."""
NEAR_MISS = 0.85
"""A placement that reaches less than this share of the clock is not worth another seed."""


class Measurement(Record):
    part: str
    cells: int
    """After packing: logic cells on iCE40, LUT4s on ECP5 and Gowin."""
    capacity: int
    """The cells that the part has."""
    block_rams: int
    mhz: float | None = None
    """From register to register, after routing."""


def measure(
    verilog: str,
    top: str,
    part: str = DEFAULT_PART,
    route: bool = True,
    *,
    block_ram: bool = False,
    clock: float | None = None,
) -> Measurement:
    """Pack a module, and with `route` also time it. Its ports take no pins, so any number fit."""
    chip = part_named(part)
    with TemporaryDirectory() as name:
        folder = Path(name)
        _synthesize(folder, verilog, top, chip, block_ram, pads=chip.family.places_pins)
        netlist = "whole.json" if chip.family.places_pins else "inner.json"
        usage = _pack(folder, chip, ["--json", netlist])
        size = _count(usage, chip)
        if not route:
            return size
        _check_fit(usage, size, top)
        return _route(folder, chip, ["--json", "inner.json"], size, clock)


def implement(
    verilog: str, top: str, part: Part, pins: str, clock: float | None, *, block_ram: bool = False
) -> tuple[Measurement, bytes]:
    """The bitstream of a module whose ports are placed by `pins`, the text of a pin file."""
    family = part.family
    tools.require(family.packer)
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pins").write_text(pins)
        _synthesize(folder, verilog, top, part, block_ram, pads=True)
        options = ["--json", "whole.json", *family.read_pins.split()]
        usage = _pack(folder, part, options)
        size = _count(usage, part)
        _check_fit(usage, size, top)
        timed = _route(folder, part, [*options, family.write, "routed"], size, clock)
        status("Packing the bitstream")
        tools.run(family.packer, part.words(family.pack), folder)
        return timed, (folder / "bitstream").read_bytes()


def _synthesize(
    folder: Path, verilog: str, top: str, part: Part, block_ram: bool, pads: bool
) -> None:
    """Write `whole.json`, and `inner.json`, the same cells with no port that would need a pin."""
    family = part.family
    tools.require(family.nextpnr)
    status(f"Synthesizing for the {part.name}")
    (folder / "core.v").write_text(verilog)
    flags = ("" if block_ram else " -nobram") + ("" if pads else " -noiopads")
    ports = f"{top}/x:* {top}/clk %d" if pads else f"{top}/x:*"
    script = [
        "read_verilog core.v",
        f"{family.synth}{flags} -top {top} -json whole.json",
        f"delete -port {ports}",
        "write_json inner.json",
    ]
    tools.yosys(script, folder)


def _nextpnr(folder: Path, part: Part, options: Sequence[str], seconds: float | None = None) -> Any:
    arguments = ["-q", *part.words(part.device), *options, "--report", "report.json"]
    tools.run(part.family.nextpnr, arguments, folder, seconds)
    return json.loads((folder / "report.json").read_text())


def _pack(folder: Path, part: Part, options: Sequence[str]) -> Any:
    """What the design uses of each resource. This is where nextpnr reads the package and pins."""
    try:
        return _nextpnr(folder, part, [*options, "--pack-only"])["utilization"]
    except CheckError as error:
        raise InputError(f"check the package and any pins for the {part}: {error}") from error


def _count(usage: Any, part: Part) -> Measurement:
    family = part.family
    return Measurement(
        part=str(part),
        cells=sum(usage[kind]["used"] for kind in family.cell_types),
        capacity=usage[family.cell_types[0]]["available"],
        block_rams=usage.get(family.ram_type, {"used": 0})["used"],
    )


def _check_fit(usage: Any, size: Measurement, top: str) -> None:
    needs = [("cells", size.cells, size.capacity)]
    needs += [(kind, n["used"], n["available"]) for kind, n in usage.items() if "IO" not in kind]
    for what, used, available in needs:
        if used > available:
            raise UnmetError(
                f"{top} does not fit: it needs {used:,} {what} and the {size.part} has "
                f"{available:,}. Choose a larger --part, or build with a wider --tolerance"
            )


def _route(
    folder: Path, part: Part, options: Sequence[str], size: Measurement, clock: float | None
) -> Measurement:
    """Route with one seed after another, until one ends and meets `clock`."""
    wanted = (clock or 0) / 1e6
    seconds = ROUTE_SECONDS * max(size.cells / 1000, 1)
    options = [*options, "--timing-allow-fail", *(["--freq", f"{wanted:f}"] if wanted > 1 else [])]
    rates = []
    for seed in SEEDS:
        status(f"Placing and routing {size.cells:,} cells")
        try:
            report = _nextpnr(folder, part, [*options, "--seed", str(seed)], seconds)
        except subprocess.TimeoutExpired:
            log.warning(f"the router did not finish in {seconds:.0f} s with seed {seed}")
            continue
        if not report["fmax"]:  # no path leads from one register to another
            return size
        rates.append(min(timing["achieved"] for timing in report["fmax"].values()))
        if rates[-1] >= wanted:
            return size.replace(mhz=round(rates[-1], 2))
        if rates[-1] < wanted * NEAR_MISS:
            break
    if not rates:
        raise CheckError(f"nextpnr could not route the design on the {part}; try a larger --part")
    raise UnmetError(
        f"timing is not met: the {part} runs this design at {max(rates):.1f} MHz, and its clock is "
        f"{wanted:g} MHz. Build with --clock {int(max(rates))}MHz or less, or use a faster --part"
    )
