"""`oschw verify`, and the check before a build is published."""

import json
import os
import shutil

import pytest
from click.testing import CliRunner

from oschw import api
from oschw.cli import main
from oschw.errors import CheckError, MissingToolError
from oschw.folder.contents import sources
from oschw.networks.design import Design
from oschw.verify import simulators, testbenches
from tests.verify.builds import WRONG_LSB, edit_network, wrap, write_build

slow = pytest.mark.slow
WRONG_IN_SYNTHESIS = """
`ifdef SYNTHESIS
  wire slip = n == 3;
`else
  wire slip = 0;
`endif
"""


def verified(folder):
    return json.loads((folder / "report.json").read_text())["verified"]


@pytest.fixture
def verilator(monkeypatch):
    """A Verilator that cocotb can use: in the folder OSCHW_TEST_VERILATOR, or on the path."""
    if folder := os.environ.get("OSCHW_TEST_VERILATOR"):
        monkeypatch.setenv("PATH", folder, prepend=os.pathsep)


@pytest.fixture
def pretend(tmp_path_factory, monkeypatch):
    """Put a `verilator` on the path that gives this version and does nothing else."""

    def install(version):
        program = tmp_path_factory.mktemp("bin") / "verilator"
        program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "Verilator {version}"\n')
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)

    return install


def test_a_failure_names_the_sample_and_leaves_a_waveform_until_it_is_mended(tmp_path):
    right = (write_build(tmp_path) / "core.v").read_text()
    run = CliRunner().invoke(main, ["verify", str(wrap(tmp_path, **WRONG_LSB))])
    assert run.exit_code == 1
    assert "sample 17" in run.stderr and f"waveform is in {tmp_path}/failure.fst" in run.stderr
    assert b"Icarus Verilog" in (tmp_path / "failure.fst").read_bytes()
    assert not verified(tmp_path)

    (tmp_path / "core.v").write_text(right)
    run = CliRunner().invoke(main, ["verify", str(tmp_path), "--json"])
    assert json.loads(run.stdout)["checks"] == ["The testbench passed on core, under icarus."]
    assert verified(tmp_path) and not (tmp_path / "failure.fst").exists()


def test_a_build_that_fails_its_check_is_set_aside_and_the_earlier_one_stays(tmp_path, monkeypatch):
    (wrong := tmp_path / "wrong").mkdir()
    design, output = Design.load(wrap(write_build(wrong), **WRONG_LSB)), tmp_path / "out"
    api.generate(design, output=output)
    earlier = {path: path.read_bytes() for path in output.iterdir() if path.is_file()}
    with monkeypatch.context() as patch:
        faulty = sources(design) | {"core.v": (wrong / "core.v").read_text()}
        patch.setattr(api, "sources", lambda _: faulty)
        with pytest.raises(CheckError, match=r"(?s)sample 17.*\.oschw/failed/failure\.fst"):
            api.generate(design, output=output, verify=True)
    assert earlier == {path: path.read_bytes() for path in output.iterdir() if path.is_file()}
    assert (output / ".oschw/failed/core.v").read_text() == faulty["core.v"]
    api.generate(design, output=output)
    assert not (output / ".oschw/failed").exists()


def test_a_build_that_lands_during_a_check_is_not_called_verified(tmp_path, monkeypatch, caplog):
    (other := tmp_path / "other").mkdir()
    later, output = Design.load(write_build(other, periodic=False)), tmp_path / "out"
    api.generate(Design.load(write_build(tmp_path)), output=output)
    monkeypatch.setattr(
        testbenches, "simulate", lambda *_, **__: api.generate(later, output=output)
    )
    api.verify(output)
    assert not verified(output)
    assert "changed while it was being checked" in caplog.text


def test_the_netlist_is_what_is_checked(tmp_path):
    wrap(write_build(tmp_path), WRONG_IN_SYNTHESIS, data="d ^ slip")
    with pytest.raises(CheckError, match=r"(?s)netlist.*sample 3,.*failure\.fst"):
        api.verify(tmp_path, netlist=True)
    assert not verified(tmp_path)


@slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"block_ram": True},
        {"hdl": "vhdl"},
        {"network": "bank", "periodic": False},
        {"network": "rings", "tolerance": "10%"},
        {"patterns": 2, "gain": True, "trigger": True, "sync": True},
        {"stage": "spi", "clock": "1MHz", "rate": "5kHz"},
    ],
    ids=str,
)
def test_every_kind_of_netlist_passes(tmp_path, options):
    checks = api.verify(write_build(tmp_path, **options), netlist=True).checks
    assert sum("iCE40 netlist" in check for check in checks) == 1 + ("stage" in options)


@slow
def test_a_failed_proof_leaves_its_counterexample(tmp_path):
    extra = "reg [3:0] w; always @(posedge clk) w <= rst || m_axis_tready ? 0 : w + 1;"
    wrap(write_build(tmp_path), extra, valid="v && w != 12")
    with pytest.raises(CheckError, match=r"(?s)is broken.*failure\.vcd"):
        api.verify(tmp_path, formal=True)
    assert "$var" in (tmp_path / "failure.vcd").read_text() and not verified(tmp_path)


@slow
def test_a_long_run_takes_verilator(tmp_path, verilator, monkeypatch):
    monkeypatch.setattr(simulators, "LONG_RUN", 0)
    checks = api.verify(write_build(tmp_path, patterns=2, sync=True)).checks
    assert checks == ("The testbench passed on core, under verilator.",)


@slow
def test_verilator_finds_a_wrong_sample(tmp_path, verilator):
    with pytest.raises(CheckError, match=r"(?s)sample 17.*failure\.vcd"):
        api.verify(wrap(write_build(tmp_path), **WRONG_LSB), simulator="verilator")
    assert "m_axis_tdata" in (tmp_path / "failure.vcd").read_text()


def test_an_old_verilator_is_refused_and_never_chosen(tmp_path, pretend, monkeypatch):
    pretend("5.006 2023-01-22")
    monkeypatch.setattr(simulators, "LONG_RUN", 0)
    assert not simulators.is_worth_compiling(Design.load(write_build(tmp_path)))
    with pytest.raises(MissingToolError, match=r"older than Verilator 5\.036"):
        api.verify(tmp_path, simulator="verilator")
    assert not (tmp_path / "report.json").exists()


def test_icarus_steps_in_for_a_verilator_that_does_not_work(tmp_path, pretend, monkeypatch):
    pretend("5.040 2025-08-30")
    design = Design.load(write_build(tmp_path))
    assert not simulators.is_worth_compiling(design)
    monkeypatch.setattr(simulators, "LONG_RUN", 0)
    assert simulators.is_worth_compiling(design)
    assert api.verify(tmp_path).checks == ("The testbench passed on core, under icarus.",)


def test_only_a_long_wait_for_icarus_is_announced(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "oschw")
    design = Design.load(write_build(tmp_path))
    simulators.tell_of_a_long_wait(design)
    assert "Icarus" not in caplog.text
    monkeypatch.setattr(simulators, "ICARUS_PACE", design.job.samples * design.cells / 200)
    api.verify(tmp_path, simulator="icarus")
    assert "Icarus may need 3 minutes" in caplog.text


def test_with_no_simulator_it_says_how_to_install_one(tmp_path, monkeypatch):
    write_build(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    run = CliRunner().invoke(main, ["verify", str(tmp_path)])
    assert run.exit_code == 3 and "install Icarus Verilog" in run.stderr


def test_a_copy_of_a_build_verifies_and_its_report_is_left_alone(tmp_path, caplog):
    (write_build(tmp_path) / "report.json").write_text("mine")
    assert api.verify(tmp_path).verified
    assert (tmp_path / "report.json").read_text() == "mine" and "left as it was" in caplog.text


def test_a_missing_file_is_named(tmp_path):
    shutil.move(write_build(tmp_path) / "core.v", tmp_path / "moved.v")
    run = CliRunner().invoke(main, ["verify", str(tmp_path)])
    assert run.exit_code == 2 and f"{tmp_path}/core.v is missing" in run.stderr


@slow
def test_a_failure_in_vhdl_leaves_a_waveform_too(tmp_path):
    def move(content):
        content["job"]["target"][9][1] += 1

    with pytest.raises(CheckError, match=r"(?s)sample 9,.*failure\.ghw"):
        api.verify(edit_network(write_build(tmp_path, hdl="vhdl"), move))
    assert (tmp_path / "failure.ghw").read_bytes().startswith(b"GHDLwave")
