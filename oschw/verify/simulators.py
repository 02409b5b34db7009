"""The simulators, and which of them runs a testbench."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from find_libpython import find_libpython

from oschw import tools
from oschw.errors import CheckError, InputError, MissingToolError
from oschw.networks.design import Design
from oschw.progress import log
from oschw.spec import Hdl
from oschw.text import counted

OLDEST_VERILATOR = (5, 36)
"""That cocotb works with."""
LONG_RUN = 3e8
"""Cells times clocks. Past this, Icarus takes longer than Verilator's compiler does."""
ICARUS_PACE = 2e7
"""Cells times clocks in a second, on a modest machine."""


@dataclass(frozen=True)
class Simulator:
    program: str
    hdl: Hdl
    build: tuple[str, ...] = ()
    test: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    """The options for compiling, for starting the simulator, and for the simulation itself."""
    waves: str = "*.fst"


SIMULATORS = {
    "icarus": Simulator("iverilog", "verilog"),
    "verilator": Simulator(
        "verilator",
        "verilog",
        build=("--timing", "--x-initial", "unique", "-Wno-fatal"),
        run=("+verilator+rand+reset+2", "+verilator+seed+1"),  # it has no X, so power up at random
        waves="dump.*",
    ),
    "ghdl": Simulator(
        "ghdl",
        "vhdl",
        build=("--std=08",),
        test=("--std=08",),
        run=("--ieee-asserts=disable",),  # registers with no reset are unknown at first
        waves="*.ghw",
    ),
}


def _reading(hdl: Hdl, asked: str | None = None) -> str:
    """The simulator that was asked for, if it reads this language, or else the usual one."""
    able = [name for name, simulator in SIMULATORS.items() if simulator.hdl == hdl]
    if asked is None or asked in able:
        return asked or able[0]
    other = f", or build with --hdl {SIMULATORS[asked].hdl}" if asked in SIMULATORS else ""
    raise InputError(f"--simulator {asked}: for {hdl}, choose {' or '.join(able)}{other}")


def require_simulator(hdl: Hdl, asked: str | None = None) -> str:
    """The simulator for a short run. Fails now, and not after a long fit, if it cannot run."""
    simulator = _reading(hdl, asked)
    if not asked and hdl == "verilog" and not tools.find("iverilog") and _has_verilator():
        simulator = "verilator"
    tools.require(SIMULATORS[simulator].program)
    if find_libpython() is None:
        raise MissingToolError("cocotb needs a shared Python library (apt install libpython3-dev)")
    if simulator == "verilator" and not _has_verilator():
        raise MissingToolError(
            f"{tools.require('verilator')} is older than Verilator 5.036, which cocotb needs; put "
            "a newer one first on the path (conda-forge and Homebrew have it), or use "
            "--simulator icarus"
        )
    return simulator


def is_worth_compiling(design: Design) -> bool:
    """Whether Verilator is there, and would be done with the core before Icarus."""
    return design.hdl == "verilog" and _work(design) > LONG_RUN and _has_verilator()


def tell_of_a_long_wait(design: Design) -> None:
    if minutes := int(_work(design) / ICARUS_PACE / 60):
        log.info(
            f"Icarus may need {counted(minutes, 'minute')} for this core. Verilator is much "
            "faster, and is used if 5.036 or later is on the path."
        )


def _work(design: Design) -> float:
    return sum(map(len, design.job.targets)) * design.clocks * design.cells


def _has_verilator() -> bool:
    program = tools.find("verilator")
    return program is not None and _version(program) >= OLDEST_VERILATOR


@cache
def _version(_program: str) -> tuple[int, ...]:
    try:
        found = re.search(r"Verilator (\d+)\.(\d+)", tools.run("verilator", ["--version"], Path()))
    except CheckError:
        return ()
    return tuple(map(int, found.groups())) if found else ()
