"""Several files and every control, from the command line to the report."""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from myhdl import StopSimulation, block, delay, instance

from oschw import api
from oschw.cli import main
from tests.controls.support import EVERY_CONTROL, fitted, wave
from tests.controls.test_testbench import write
from tests.support import check_folder

GAITS = Path(__file__).parents[2] / "examples" / "gaits"
QUICK = {"network": "gated", "effort": "draft", "plain": True}


def test_two_files_make_one_verified_core(tmp_path):
    files = [str(GAITS / "walk.csv"), str(GAITS / "trot.csv")]
    options = ["--samples=30", "--columns=front_left*", "--network=gated", "--effort=draft"]
    result = CliRunner().invoke(main, ["build", *files, *options, "--plain", "-o", str(tmp_path)])
    assert result.exit_code == 0, result.output
    report = json.loads((tmp_path / "report.json").read_text())
    patterns = report["controls"]["patterns"]
    assert report["verified"]
    assert [(p["name"], p["samples"]) for p in patterns] == [("walk", 30), ("trot", 20)]
    for index, channel in enumerate(report["channels"]):
        worst = max(pattern["max_error"][index] for pattern in patterns)
        assert channel["max_error"] == pytest.approx(worst)
        assert worst <= channel["tolerance"]
    assert "0 walk, 1 trot" in (tmp_path / "walk.v").read_text()


def test_the_controls_simulate_in_myhdl(tmp_path):
    design = fitted(wave(1, 1), wave(2, 1, duration=0.5), samples=8, ramp=4, **EVERY_CONTROL)
    write(design, tmp_path)
    module = runpy.run_path(str(tmp_path / "core_myhdl.py"))
    port, codes = module["make_ports"](), []

    @block
    def bench():
        @instance
        def drive():
            for control in design.job.controls.ports(16):
                if not control.output:
                    port[control.name].next = control.rest
            for clock in range(20 * design.clocks):
                port["clk"].next, port["m_axis_tready"].next = False, True
                port["rst"].next, port["trigger"].next = clock == 0, clock == 3
                yield delay(1)
                if port["m_axis_tvalid"]:
                    codes.append([int(port["m_axis_tdata"].signed())])
                port["clk"].next = True
                yield delay(1)
            raise StopSimulation

        return module["core"](**port), drive

    simulation = bench()
    simulation.run_sim(quiet=True)
    simulation.quit_sim()
    assert codes == design.playback(100).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("clocks", [None, 100])
def test_no_step_exceeds_the_reports_bound_under_restless_controls(tmp_path, monkeypatch, clocks):
    turn = 2 * np.pi * np.arange(256) / 256
    loops = [np.column_stack([np.cos(k * turn), r * np.sin(turn)]) for k, r in ((1, 1), (2, 0.5))]
    options = EVERY_CONTROL | {"range": "-2:2", "ramp": 128, "clocks_per_sample": clocks}
    build = api.build(
        *loops, -loops[0], periodic=True, name="core", output=tmp_path, **options, **QUICK
    )
    shutil.copy(Path(__file__).with_name("restless.py"), tmp_path / "test_core.py")
    monkeypatch.setenv("FIGURES", str(tmp_path / "figures.json"))
    check_folder(tmp_path)
    figures = json.loads((tmp_path / "figures.json").read_text())
    bound = max(build.report.controls.max_step_lsb)
    print(figures, "bound", bound)
    assert min(figures["changes"].values()) > 0
    assert bound / 3 < figures["largest_step"] <= bound < 2**16 / 6
