"""An estimate of the area in sky130 cells, and of the Tiny Tapeout tiles that hold it."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from oschw import tools
from oschw.errors import UnmetError
from oschw.progress import status
from oschw.records import Record

SITE_AREA = 0.46 * 2.72
"""Square micrometres. Every cell of sky130_fd_sc_hd is a whole number of sites wide."""
SITES = {
    **dict.fromkeys(["NOT", "NAND", "NOR"], 3),
    **dict.fromkeys(["AOI3", "OAI3"], 4),
    **dict.fromkeys(["AND", "OR", "ANDNOT", "ORNOT", "OAI4"], 5),
    **{"AOI4": 6, "XOR": 7, "XNOR": 7, "NMUX": 8, "MUX": 9, "DFF_P": 16},
}
"""For each of Yosys's gates, the smallest cell that does its work."""
TILES = {
    "1x1": 161.00 * 111.52,
    "1x2": 161.00 * 225.76,
    "2x2": 334.88 * 225.76,
    "3x2": 508.76 * 225.76,
    "4x2": 682.64 * 225.76,
    "6x2": 1030.40 * 225.76,
    "8x2": 1378.16 * 225.76,
}
DENSITY = 0.6
"""The share of a tile that the project template fills with cells."""


class Area(Record):
    gates: int
    flip_flops: int
    square_microns: int
    tiles: str
    filled: float
    """The share of those tiles that the cells cover."""


def estimate(verilog: str, top: str) -> Area:
    """Map to simple gates and add up their areas. Clock and hold buffers come on top."""
    status("Mapping to standard cells")
    gates = ",".join(gate for gate in SITES if gate not in ("NOT", "DFF_P"))
    script = [
        "read_verilog core.v",
        f"hierarchy -top {top}",
        "setattr -mod -unset keep_hierarchy",  # a chip has no LUTs to keep
        f"synth -flatten -noabc -top {top}",
        "dfflegalize -cell $_DFF_P_ x",
        f"abc -g {gates}",
        "opt_clean -purge",
        "tee -q -o cells.json stat -json",
    ]
    with TemporaryDirectory() as name:
        Path(name, "core.v").write_text(verilog)
        tools.yosys(script, Path(name))
        found = json.loads(Path(name, "cells.json").read_text())["design"]["num_cells_by_type"]
    counts = {kind.strip("$_"): count for kind, count in found.items() if kind.startswith("$_")}
    area = SITE_AREA * sum(SITES[kind] * count for kind, count in counts.items())
    tiles = next((name for name, size in TILES.items() if area <= DENSITY * size), None)
    if tiles is None:
        raise UnmetError(
            f"{top} does not fit: its cells cover about {area:,.0f} um^2, and the most tiles hold "
            f"{DENSITY * max(TILES.values()):,.0f}. Build with a wider --tolerance"
        )
    flip_flops = counts.get("DFF_P", 0)
    return Area(
        gates=sum(counts.values()) - flip_flops,
        flip_flops=flip_flops,
        square_microns=round(area),
        tiles=tiles,
        filled=round(area / TILES[tiles], 2),
    )
