"""Options mean the same from Python and typed, so a build's stated command remakes it."""

import shlex
import subprocess

import numpy as np
import pytest

from oschw import api
from oschw.cli.build import command as build
from oschw.errors import InputError
from oschw.options import Options, command_line, parse
from oschw.text import pasteable, printable


@pytest.mark.parametrize(
    "given",
    [
        {"range": (-1, 1), "speed": (0.5, 2), "band": (1, 9), "lines": (2, 30)},
        {"range": [-1, 1], "speed": [0.5, 2], "band": [1, 9], "lines": [2, 30]},
        {"columns": (2, 3), "weights": (1, 4), "park": (0.5, -1), "reverse": (0, 1)},
        {"columns": np.array([2, 3]), "park": np.array([0.5, -1])},
        {"pulse": ("500us", "2500us"), "centre": ("1400us", "1600us")},
        {"pulse": ["500us:2500us", "knee=900us:2100us"], "park": -3, "speed": 2},
        {"periodic": False, "tolerance": 0.01, "rate": 50, "duration": "1.5s", "plain": True},
    ],
)
def test_the_stated_command_gives_the_same_options(given):
    words = shlex.split(command_line(["walk.csv"], given))[2:]
    typed = build.make_context("build", words).params
    again = {name: typed[name] for name in Options.model_fields if typed[name] is not None}
    assert parse(Options, again) == parse(Options, given)


@pytest.mark.parametrize(
    ("typed", "hertz"),
    [
        *(
            (text, 12e6)
            for text in ("12MHz", "12mhz", "12 MHZ", "12Mhz", "12e6", "12M", "0.012ghz")
        ),
        *((text, 48e3) for text in ("48kHz", "48khz", "48KHz", "48KHZ", "48000hz", "48k")),
        ("500mHz", 0.5),
    ],
)
def test_a_rate_is_read_in_any_case_but_that_of_millihertz(typed, hertz):
    assert parse(Options, {"clock": typed}).clock == hertz


def test_no_design_is_generated_under_the_name_of_its_port(tmp_path):
    design = api.fit(np.zeros(4), effort="draft")
    with pytest.raises(InputError, match="clk_core would work"):
        api.build_network(design.job, design.network, name="clk", output=tmp_path)


def test_a_pitch_is_a_duration():
    given = {"duration": "440Hz", "rate": "48kHz", "periodic": True}
    job = api.prepare((np.sin(2 * np.pi * np.arange(64) / 64),), given).job
    assert (job.samples, job.cycles) == (1200, 11)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"once": True}, "try periodic=False"),
        ({"tolerence": 1}, "try tolerance"),
        ({"bits": "x"}, "--bits x: must be a whole number$"),
    ],
)
def test_a_wrong_option_is_told_plainly(given, message):
    with pytest.raises(InputError, match=message):
        parse(Options, given)


@pytest.mark.parametrize("name", ["gait's é.csv", "synthesis/a`b\\.csv", "a\nb", "plain.csv"])
def test_the_command_in_a_header_can_be_pasted(name):
    command = pasteable(command_line([name], {"columns": "hüft,*/"}))
    assert printable(command) == command
    script = f'oschw() {{ printf "%s\\0" "$@"; }}; {command}'
    words = subprocess.check_output(["bash", "-c", script]).decode().split("\0")
    assert words == ["build", name, "--columns", "hüft,*/", ""]
