"""Every check of a build in turn: its testbenches, the same on its netlists, and the proofs."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from oschw import tools
from oschw.errors import CheckError
from oschw.hdl.files import module_names
from oschw.networks.design import Design
from oschw.progress import status
from oschw.verify.netlist import check_netlist
from oschw.verify.simulate import NotRunError
from oschw.verify.simulators import is_worth_compiling, require_simulator, tell_of_a_long_wait
from oschw.verify.testbenches import run_testbench

WAVE_FILES = {"icarus": "failure.fst", "verilator": "failure.vcd", "ghdl": "failure.ghw"}


class FailedCheck(CheckError):
    """`waves` holds the waveform of the failure by file name, if there is one."""

    def __init__(self, message: str, waves: Path) -> None:
        super().__init__(message)
        self.waves = {waves.name: waves.read_bytes()} if waves.exists() else {}


def run_checks(
    trial: Path,
    design: Design,
    simulator: str | None = None,
    *,
    netlist: bool = False,
    formal: bool = False,
) -> list[str]:
    """Check a scratch copy of a build. Returns a sentence for each check."""
    usual = require_simulator(design.hdl, simulator)
    quick = not simulator and is_worth_compiling(design)
    if netlist or formal:
        tools.require("yosys")
    for_cells = require_simulator("verilog") if netlist and usual == "ghdl" else usual
    if usual == "icarus" and not quick:
        tell_of_a_long_wait(design)

    checks = list(_testbenches(trial, design, usual, quick, netlist=False))
    if design.hdl == "vhdl" and (netlist or formal):
        checks.append("Yosys reads no VHDL, so what follows is of the same network as Verilog.")
    if netlist:
        checks += _testbenches(trial, design, for_cells, quick, netlist=True)
    if formal:
        from oschw.verify.formal import prove

        try:
            checks += prove(trial, design, waves := trial / "failure.vcd")
        except CheckError as error:
            raise FailedCheck(f"{design.name}: {error}", waves) from error
    return checks


def _testbenches(
    trial: Path, design: Design, usual: str, quick: bool, netlist: bool
) -> Iterator[str]:
    """With `quick`, Verilator is tried on the core first. NAME_top's run is short in any case."""
    for module in module_names(design):
        what = "the iCE40 netlist of " * netlist + module
        run = partial(check_netlist if netlist else run_testbench, trial, design, module)
        for simulator in dict.fromkeys(["verilator"] * (quick and module == design.name) + [usual]):
            status(f"Verifying {what} under {simulator}")
            error = _error_of(partial(run, simulator))
            if not isinstance(error, NotRunError):  # Verilator may be there with no C++ compiler
                break
        if error:
            status("Recording a waveform of the failure")  # it would slow every run that passes
            _error_of(partial(run, simulator, waves=(waves := trial / WAVE_FILES[simulator])))
            raise FailedCheck(f"{what}: {error}", waves)
        yield f"The testbench passed on {what}, under {simulator}."


def _error_of(run: Callable[[], None]) -> CheckError | None:
    try:
        run()
    except CheckError as error:
        return error
    return None
