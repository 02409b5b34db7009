"""Each stage under the testbench that ships with it, and faults that this testbench must find."""

import json
import random
import re
import subprocess

import pytest

from oschw import api, tools
from oschw.errors import CheckError, UnmetError
from oschw.hdl.files import top_name
from oschw.networks.design import Design
from oschw.verify.testbenches import check_module
from tests.stages.common import SERVO, angles, built

STAGES = {
    "servo": SERVO | {"clock": "2MHz", "rate": "30Hz", "reverse": "1", "centre": "2=1520us"},
    "pwm": {"stage": "pwm", "rate": "7kHz"},
    "pdm": {"stage": "pdm", "rate": "44.1kHz", "bits": 12},
    "spi": {"stage": "spi", "clock": "50MHz", "rate": "44.1kHz"},
    "i2s": {"stage": "i2s", "rate": "44.1kHz"},
    "parallel": {"stage": "parallel", "rate": "2.3MHz", "bits": 10},
    "paced": {"rate": "7MHz"},
}


def check_top(folder):
    check_module(folder / "network.json", top_name(Design.load(folder)))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    made = {}

    def folder_of(kind):
        if kind not in made:
            options = {"clock": "12MHz"} | STAGES[kind]
            made[kind] = built(tmp_path_factory.mktemp(kind), angles(), **options).folder
        return made[kind]

    return folder_of


def lint(folder):
    command = [tools.require("verilator"), "--lint-only", "-Wall", "w_top.v", "w.v"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr


@pytest.mark.parametrize("kind", STAGES)
def test_the_pins_give_the_target(folders, kind):
    check_top(folders(kind))
    assert lint(folders(kind)) == ""


@pytest.mark.parametrize(
    ("kind", "old", "new", "complaint"),
    [
        ("i2s", r"place == 1\)", "place == 3)", "at the pins"),  # the words come a bit late
        ("spi", r"3'h3", "3'h1", "doubles"),
        ("parallel", r"dac_clk <= !take", "dac_clk <= take", "between clocks"),
        ("paced", r"(lateness_lost_constant = \d+'d)\d+", r"\g<1>0", "stray"),
        ("pdm", r"(held1 <= )sample1", r"\g<1>sample1 + 4", "drifts"),
        ("pwm", r"carrier != out2_duty", "carrier != out2_duty + 1", "integer model"),
        pytest.param(
            *("servo", r"(reset_pending <= )reset_pending \|\| ", r"\1", "at the pins|stray"),
            marks=pytest.mark.slow,
        ),
        ("servo", r"running <= !(\w+)", r"running <= !\1 && !rst", "has a pulse of"),
    ],
)
def test_a_fault_in_the_stage_is_found(folders, tmp_path, kind, old, new, complaint):
    for path in folders(kind).glob("*.*"):
        if path.is_file():
            (tmp_path / path.name).write_bytes(path.read_bytes())
    text, count = re.subn(old, new, (tmp_path / "w_top.v").read_text())
    assert count == 1
    (tmp_path / "w_top.v").write_text(text)
    with pytest.raises(CheckError, match=complaint):
        check_top(tmp_path)


def test_the_report_gives_the_jitter(folders):
    def jitter(kind):
        return json.loads((folders(kind) / "report.json").read_text())["stage"]["jitter"]

    assert jitter("i2s") == pytest.approx(146 / 147 / 12e6)
    assert 500 / 12e6 < jitter("pwm") < 512 / 12e6  # a sample waits for the carrier


def test_a_stage_leaves_the_core_to_itself(tmp_path):
    def module(**options):
        folder = built(tmp_path / str(len(options)), angles(), **options).folder
        return (folder / "w.v").read_text().partition("`timescale")[2], folder

    bare, folder = module(clocks_per_sample=100)
    assert not (folder / "w_top.v").exists()
    assert module(clock="1MHz", rate="10kHz")[0] == bare


def test_generate_remakes_the_top_from_the_network(folders, tmp_path):
    again = api.generate(folders("servo") / "network.json", output=tmp_path).folder
    assert (again / "w_top.v").read_bytes() == (folders("servo") / "w_top.v").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_any_stage_plays_any_job_even_at_its_highest_rate(tmp_path, seed):
    chance = random.Random(seed)

    def pick(*choices):
        return chance.choice(choices)

    kind = ("pwm", "pdm", "spi", "i2s", "parallel", "servo")[seed % 6]
    target = angles(pick(1, 2, 7, 17), pick(1, 2, 3, 5))
    options = {"stage": kind, "clock": pick("12MHz", "27MHz"), "tolerance": 1.0}
    options |= {"periodic": pick(True, False), "hdl": pick("verilog", "verilog", "vhdl")}
    options |= pick({}, {}, {"beat": "all"}, {"trigger": True}, {"park": "0", "sync": True})
    if kind == "servo":
        options |= {"units": "deg", "clock": "100kHz", "rate": "1kHz"}
        options |= pick({}, {"centre": "0=1450us", "reverse": "0"}, {"pulse": "300us:2900us"})
    else:
        options |= pick({}, {"bits": 8}, {"bits": 24 if kind in ("i2s", "pdm") else 9})
        options["rate"] = pick("27MHz", "27MHz", "4410Hz")
    if {"trigger", "park"} & set(options):
        options["clocks_per_sample"] = 40
    try:
        build = built(tmp_path, target, **options)
    except UnmetError as error:
        options["rate"] = re.search(r"rate that can is (\S+)", str(error))[1]
        build = built(tmp_path, target, **options)
    check_top(build.folder)
    assert build.design.hdl == "vhdl" or lint(build.folder) == ""
