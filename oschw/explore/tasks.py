"""What a worker does. It gets the planned job and returns bytes, so it needs no shared folder."""

import math
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from oschw import api, tools
from oschw.errors import CheckError, UnmetError
from oschw.fit.choose import fitter_of
from oschw.folder.contents import verilog
from oschw.networks.design import FILE_NAME, Design
from oschw.synth import measure
from oschw.verify.simulators import require_simulator

HOPELESS = 1.5
"""A network is not fitted if even its hopeful estimate is this many times the budget."""


@dataclass(frozen=True)
class Folder:
    files: dict[str, bytes]
    name: str
    network: str
    cells: int


@dataclass(frozen=True)
class Failed:
    """A build that failed its testbench, with the waveform among its files."""

    files: dict[str, bytes]
    message: str
    place: str
    """Where the message says that the files are: a folder on the worker, gone by now."""


def size(request: api.Request, synth: bool, budget: int | None) -> int:
    """The cells of the core that meets a request for one network."""
    kind = request.options.network
    if synth:
        tools.require("yosys")
    if budget:
        hope = fitter_of(kind).estimate(request.job.network_job, request.options)
        if HOPELESS * budget < hope < math.inf:
            raise UnmetError(f"not fitted: it would need about {hope:.0f} cells or more")
    design = request.fit()
    if not design.meets_tolerance:
        raise UnmetError("the fitted network does not meet the tolerance")
    return _cells(design, synth)


def build(request: api.Request, synth: bool, verify: bool) -> Folder | Failed:
    if synth:
        tools.require("yosys")
    if verify:
        require_simulator(request.options.hdl)
    design = request.fit()
    with TemporaryDirectory() as name:
        folder = Path(name, design.name)
        try:
            api.generate(design, output=folder, verify=verify)
        except CheckError as error:
            for kept in Path(name).rglob(FILE_NAME):
                return Failed(_files_in(kept.parent), str(error), str(kept.parent))
            raise
        return Folder(_files_in(folder), design.name, design.network.kind, _cells(design, synth))


def _files_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file()}


def _cells(design: Design, synth: bool) -> int:
    if not synth:
        return round(design.cells)
    block_ram = design.network.block_ram
    return measure(verilog(design), design.name, route=False, block_ram=block_ram).cells
