"""The commands, from a file to a build folder, and what they do with bad input."""

import json
import math
import runpy
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from myhdl import Signal, Simulation, StopSimulation, block, delay, instance, intbv

from oschw import api
from oschw.cli import COMMANDS, main
from oschw.errors import InputError
from oschw.networks.design import Design

QUICK = ("--effort", "draft", "--plain", "--network", "gated")


def oschw(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


def write_wave(path, header="t,hip,knee"):
    t = np.arange(40) / 40
    rows = np.column_stack([t, 30 * np.sin(2 * np.pi * t), 10 + 5 * np.cos(4 * np.pi * t)])
    np.savetxt(path, rows, "%.6f", ",", header=header, comments="", encoding="utf-8")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("built")
    result = oschw("build", write_wave(home / "gait.csv"), *QUICK, "-o", home / "out", "--json")
    assert result.exit_code == 0, result.stderr
    return home / "out", json.loads(result.stdout)


def test_a_build_reports_errors_in_the_files_units_and_in_lsbs(built):
    folder, printed = built
    report = json.loads((folder / "report.json").read_text())
    assert printed == report | {"folder": str(folder)}
    assert (report["network"], report["samples"], report["lanes"]) == ("gated", 256, 2)
    assert report["verified"]
    hip, knee = report["channels"]
    assert (hip["name"], hip["offset"], hip["scale"]) == ("hip", 0, knee["scale"])
    assert hip["tolerance"] == pytest.approx(0.3, rel=0.01)
    assert 0 < hip["max_error"] <= hip["tolerance"]
    assert hip["max_error"] == pytest.approx(hip["max_error_lsb"] * hip["scale"])


def test_generate_gives_the_bytes_that_build_gave(built, tmp_path):
    folder, _ = built
    command = [sys.executable, "-m", "oschw", "generate", folder / "network.json", "-o", tmp_path]
    subprocess.run(command, check=True, capture_output=True)  # another process, another hash seed
    again, first = contents(tmp_path), contents(folder)
    assert set(again) == set(first)
    assert {name for name in first if first[name] != again[name]} == {"report.json", "report.html"}
    assert not json.loads(again["report.json"])["verified"]


def test_fit_stops_at_the_same_network(built, tmp_path):
    folder, _ = built
    assert oschw("fit", folder.parent / "gait.csv", *QUICK, "-o", tmp_path).exit_code == 0
    assert contents(tmp_path) == {"network.json": contents(folder)["network.json"]}


def test_fit_removes_nothing_of_an_earlier_build(built, tmp_path):
    assert oschw("generate", built[0], "-o", tmp_path).exit_code == 0
    before = contents(tmp_path)
    result = oschw("fit", built[0].parent / "gait.csv", *QUICK, "--bits", 9, "-o", tmp_path)
    assert "is of an earlier network" in result.stderr
    assert [name for name, now in contents(tmp_path).items() if now != before[name]] == [
        "network.json"
    ]
    assert contents(tmp_path).keys() == before.keys()


def test_the_rate_that_gives_the_files_duration_is_stated(built):
    assert built[1]["rate"] == pytest.approx(256)
    assert "take samples at 256Hz" in " ".join(
        (built[0] / "gait.v").read_text().replace("//", "").split()
    )


@pytest.mark.parametrize(
    "words", ["build", "build a.csv --bogus", "explore nowhere.csv", "nothing"]
)
def test_json_is_one_object_after_any_failure(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = oschw(*words.split(), "--json")
    printed = json.loads(result.stdout)
    assert printed["error"] and printed["status"] == result.exit_code == 2


def test_plain_pytest_runs_the_testbench_in_the_folder(built):
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=built[0], capture_output=True, text=True)
    assert "1 passed" in done.stdout


@pytest.mark.parametrize("ordinary", [False, True])
def test_the_myhdl_core_simulates_like_the_integer_model(built, ordinary):
    module = runpy.run_path(str(built[0] / "gait_myhdl.py"))
    port, words = module["make_ports"](), []
    if ordinary:
        port = {
            name: Signal(intbv(0)[len(s) :] if len(s) > 1 else False) for name, s in port.items()
        }

    @block
    def bench():
        @instance
        def drive():
            port["rst"].next = port["m_axis_tready"].next = True
            while len(words) < 300:
                for level in (False, True):
                    port["clk"].next = level
                    yield delay(1)
                port["rst"].next = False
                words.extend([int(port["m_axis_tdata"])] * port["m_axis_tvalid"].val)
            raise StopSimulation

        return module["gait"](**port), drive

    Simulation(bench()).run(quiet=True)
    played = np.array(words, "<u4").view("<i2").reshape(-1, 2)
    np.testing.assert_array_equal(played, np.tile(Design.load(built[0]).codes, (2, 1))[:300])


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--bits 6", 2, "--bits 7 or --tolerance"),
        ("--range=-20:20", 2, "hip is 30, outside --range -20:20"),
        ("--range 5:1", 2, "--range 5:1: LOW must be below HIGH"),
        ("--name logic", 2, "SystemVerilog keyword; logic_core would work"),
        ("--name Signal", 2, "reserved in VHDL"),
        ("--name gain --gain", 2, "it is the name of a port; gain_core would work"),
        ("--name a-b", 2, "a_b would work"),
        ("--samples 0", 2, "--samples 0"),
        ("--samples 99999999", 2, "--samples 99999999"),
        ("--tolerance nan", 2, "--tolerance nan: must be one number above zero"),
        ("--tolerance 0 --bits x", 2, "--bits x"),
        ("--clock 12MB", 2, "is not a quantity"),
        ("--beat channel", 2, "--clocks-per-sample 2"),
        ("--network table", 2, "choose auto"),
        ("--network rings --band 1:2", 2, "--band is for bank"),
        ("--clock 1kHz --rate 2kHz", 1, "the nearest rate that can is 1kHz"),
    ],
)
def test_a_bad_option_is_named_and_the_earlier_build_stays(built, options, status, message):
    folder, before = built[0], contents(built[0])
    result = oschw("build", folder.parent / "gait.csv", *options.split(), "-o", folder, "--json")
    assert result.exit_code == status
    assert message in result.stderr
    assert message in json.loads(result.stdout)["error"]
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (bytes(range(256)), "bad.csv"),
        (b"y\n1\n2\nnan\n4\n", "line 4"),
        (b"a,b\n1,2\n3,x\n5,6\n7,8\n", "line 3"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "bad.csv").write_bytes(content)
    result = oschw("build", tmp_path / "bad.csv", "-o", tmp_path / "out")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_without_a_simulator_the_status_is_3_unless_verifying_is_skipped(
    built, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    words = ["build", built[0].parent / "gait.csv", *QUICK, "-o", tmp_path]
    result = oschw(*words)
    assert (result.exit_code, "install Icarus" in result.stderr) == (3, True)
    assert "Not verified" in oschw(*words, "--no-verify").stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.update(format=2), "has format 2"),
        (lambda d: d.update(name="a;b"), "name"),
        (lambda d: d["job"]["target"].pop(), "does not meet its tolerance"),
        (lambda d: d["network"]["modules"][0]["levels"].pop(), "one level"),
        (lambda d: d["network"].update(kind="other"), "kind"),
    ],
)
def test_a_damaged_network_file_is_refused(built, tmp_path, change, message):
    data = json.loads((built[0] / "network.json").read_text())
    change(data)
    (tmp_path / "network.json").write_text(json.dumps(data))
    result = oschw("generate", tmp_path / "network.json", "-o", tmp_path / "out")
    assert result.exit_code in (1, 2)
    assert message in result.stderr


def test_users_text_stays_text(tmp_path):
    header = 't,"*/ `define X $finish; [red]é",synthesis translate_off \\'
    path = write_wave(tmp_path / "3 gait's\nendmodule.csv", header)
    result = oschw("build", path, *QUICK, "-o", tmp_path / "out")
    assert result.exit_code == 0, result.stderr
    assert "[red]é" in result.stdout
    header = (tmp_path / "out" / "core_3_gait_s_endmodule.v").read_text().split("\n\n")[0]
    assert all(line.startswith("//") for line in header.splitlines())
    assert "`" not in header and "translate_off" not in header


def test_the_api_takes_arrays_and_functions():
    quick = {"effort": "draft", "plain": True, "network": "gated", "range": (-1, 1), "bits": 12}
    from_function = api.fit(lambda t: 0.5 * np.sin(2 * np.pi * t), samples=64, **quick)
    from_array = api.fit(0.5 * np.sin(2 * np.pi * np.arange(64) / 64), samples=64, **quick)
    np.testing.assert_allclose(from_function.job.codes, from_array.job.codes, atol=1e-9)
    assert from_array.job.codes.max() == 1024
    with pytest.raises(InputError, match="--colour"):
        api.fit(np.ones(3), colour="red")


def test_the_api_takes_named_columns_and_functions_of_one_time():
    t = np.arange(64) / 32
    named = api.prepare(({"t": t, "hip (deg)": np.sin(np.pi * t)},), {"samples": 64}).job
    assert (named.channels[0].name, named.channels[0].unit, named.rate) == ("hip", "deg", 32)
    scalar = api.prepare((lambda t: math.sin(math.pi * t),), {"samples": 64, "duration": 2}).job
    np.testing.assert_allclose(scalar.target, named.target, atol=1e-12)
    assert api.fit(np.zeros(4)).command == "oschw generate network.json"


def test_a_period_that_is_no_whole_number_of_samples_is_not_rounded():
    options = {"duration": 1 / 440, "rate": "48kHz", "periodic": True}
    job = api.prepare((np.sin(2 * np.pi * np.arange(64) / 64),), options).job
    assert (job.samples, job.cycles) == (1200, 11)


def test_a_narrow_channel_gets_one_lsb():
    wave = np.sin(2 * np.pi * np.arange(256) / 256)
    wide, narrow = api.prepare((np.column_stack([wave, wave / 1e4]),), {}).job.channels
    assert (wide.floored, narrow.floored, narrow.tolerance) == (False, True, narrow.scale)


def test_help_loads_no_heavy_library():
    code = "import sys, oschw.cli; print(*sorted({'numpy', 'pydantic', 'rich'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"
    assert all(oschw(command, "--help").exit_code == 0 for command in COMMANDS)
