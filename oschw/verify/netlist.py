"""The testbench of a build, run on the cells that Yosys makes of it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from oschw import tools
from oschw.hdl.files import verilog_of
from oschw.networks.design import Design
from oschw.verify.testbenches import run_testbench


def check_netlist(
    folder: Path, design: Design, module: str, simulator: str, *, waves: Path | None = None
) -> None:
    """Check the core or NAME_top as iCE40 cells, with Yosys's own models of them."""
    script = [
        "read_verilog design.v",
        f"synth_ice40{'' if design.network.block_ram else ' -nobram'} -top {module}",
        "splitnets",  # a change of one bit of a vector would wake all that read any of it
        "write_verilog -noattr netlist.v",
        "write_file cells.v +/ice40/cells_sim.v",
    ]
    with TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "design.v").write_text("\n".join(verilog_of(folder, design).values()))
        tools.yosys(script, scratch)
        netlist = [scratch / "cells.v", scratch / "netlist.v"]
        run_testbench(folder, design, module, simulator, netlist=netlist, waves=waves)
