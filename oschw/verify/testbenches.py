"""Run one testbench of a build folder: the core's, or that of NAME_top."""

from collections.abc import Sequence
from pathlib import Path

from oschw.folder.paths import network_file
from oschw.hdl import core, top
from oschw.hdl.convert import SUFFIXES
from oschw.hdl.files import existing, hdl_names
from oschw.networks.design import Design
from oschw.progress import log
from oschw.verify.harness import PORTS_ONLY, clocked
from oschw.verify.simulate import simulate
from oschw.verify.simulators import SIMULATORS, require_simulator


def check_module(network: Path, module: str) -> None:
    """What `pytest` does in a build folder."""
    design = Design.load(network)
    run_testbench(network.parent, design, module, require_simulator(design.hdl))


def run_testbench(
    folder: Path,
    design: Design,
    module: str,
    simulator: str,
    *,
    netlist: Sequence[Path] = (),
    waves: Path | None = None,
) -> None:
    """The files of a `netlist` stand in for the folder's HDL, and then only ports are used."""
    job, hdl = design.job, SIMULATORS[simulator].hdl
    names = hdl_names(design)
    names = names[: names.index(module + SUFFIXES[design.hdl]) + 1]
    if design.stage is None or module == design.name:
        harness = clocked(module, core.ports(job), core.OUTPUTS, hdl)
    else:
        from oschw.verify.pins.schedule import coverage  # loads cocotb

        stage = design.stage
        log.info(coverage(design, stage, simulator, ports_only=bool(netlist)))
        harness = clocked(
            module, top.ports(job, stage), top.outputs(job, stage), hdl, [*stage.pins]
        )
    simulate(
        harness,
        netlist or [existing(folder, name) for name in names],
        existing(folder, f"test_{module}.py"),
        [network_file(folder, design.name)],
        simulator,
        # Icarus 11 cannot read the default values in Yosys's models of the cells.
        arguments=["-DNO_ICE40_DEFAULT_ASSIGNMENTS"] if netlist else [],
        environment={PORTS_ONLY: "1"} if netlist else {},
        waves=waves,
    )
