"""Run a cocotb test module against HDL files."""

import logging
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

from oschw import tools
from oschw.errors import CheckError
from oschw.verify.harness import RESULTS_FILE, TOP
from oschw.verify.simulators import SIMULATORS


class NotRunError(CheckError):
    """The simulator gave no verdict."""


def simulate(
    harness: str,
    sources: Sequence[Path],
    test: Path,
    data: Sequence[Path],
    simulator: str,
    *,
    arguments: Sequence[str] = (),
    waves: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> None:
    """Run the module `test` in a scratch folder, beside copies of `data`. All tests must pass.

    `arguments` go to the compiler. `waves` receives a waveform, whether they pass or not: FST from
    Icarus, VCD from Verilator, GHW from GHDL.
    """
    from cocotb_tools.runner import get_runner

    flags = SIMULATORS[simulator]
    variables = {"COCOTB_REWRITE_ASSERTION_FILES": "", "OPENBLAS_NUM_THREADS": "1"}
    with TemporaryDirectory() as name:
        scratch = Path(name)
        for path in (test, *data):
            shutil.copy(path, scratch)
        output, results = scratch / "log.txt", scratch / RESULTS_FILE
        bench = scratch / f"{TOP}.{'vhd' if flags.hdl == 'vhdl' else 'v'}"
        bench.write_text(harness)
        runner = get_runner(simulator)
        if simulator == "verilator":
            _make_with_this_python(runner)
        runner.log.setLevel(logging.CRITICAL)
        # The runner fails in several ways, or not at all. The results file is the one judge.
        with suppress(RuntimeError, SystemExit):
            runner.build(
                sources=[bench, *sources],
                hdl_toplevel=TOP,
                hdl_library="work",
                build_dir=scratch,
                build_args=[*flags.build, *arguments],
                waves=waves is not None,
                log_file=output,
            )
            runner.test(
                test_module=test.stem,
                hdl_toplevel=TOP,
                hdl_toplevel_library="work",
                results_xml=str(results),
                test_args=flags.test,
                plusargs=flags.run,
                extra_env=variables | dict(environment or {}),
                seed=0,
                waves=waves is not None,
                log_file=output,
            )
        if waves and (written := next(scratch.glob(flags.waves), None)):
            shutil.move(written, waves)
        _judge(results, output)


def _make_with_this_python(runner: Any) -> None:
    """Verilator's makefile would run any `python3`, under this one's `PYTHONPATH`."""
    commands = runner._build_command

    def amended() -> list[list[str]]:
        verilate, make = commands()
        return [verilate, [*make, f"PYTHON3={shlex.quote(sys.executable)}"]]

    runner._build_command = amended


def _judge(results: Path, output: Path) -> None:
    cases = ElementTree.parse(results).findall(".//testcase") if results.exists() else []
    if not cases or any(case.find("skipped") is not None for case in cases):
        text = output.read_text(errors="replace")
        raise NotRunError(f"the testbench did not run:\n{tools.tail(text)}")
    for case in cases:
        for fault in (*case.findall("failure"), *case.findall("error")):
            raise CheckError(f"the testbench failed: {fault.get('message')}")
