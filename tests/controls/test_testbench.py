"""The generated testbench passes every form of the controls, and fails a core that is wrong."""

from itertools import compress, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oschw.errors import CheckError
from oschw.folder.contents import sources, verilog
from tests.controls.support import EVERY_CONTROL, fitted, pattern, wave
from tests.support import check_folder, lint

LOOPS = wave(1), wave(2, duration=0.75), wave(3)
MOVES = wave(1, periodic=False), wave(2, duration=0.7, periodic=False)


def write(design, folder):
    for name, text in sources(design).items():
        (folder / name).write_text(text)
    return folder / "core.v"


def verify(design, folder):
    assert design.meets_tolerance
    assert lint(write(design, folder).read_text()) == ""
    check_folder(folder)


@pytest.mark.parametrize(
    ("patterns", "options", "datapath"),
    [
        (LOOPS, {}, "wide"),
        (LOOPS, {"clocks_per_sample": 20, "beat": "all"}, "shared"),
        (LOOPS, {"clocks_per_sample": 9000, "speed": "0.5:2"}, "counted"),
        (MOVES, {"clocks_per_sample": 200}, "bitwise"),
    ],
)
def test_every_control_at_once(tmp_path, patterns, options, datapath):
    design = fitted(*patterns, samples=16, ramp=4, **EVERY_CONTROL | options)
    assert design.job.controls.datapath == datapath
    verify(design, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("clocks", [None, 400])
@pytest.mark.parametrize("periodic", [True, False])
def test_every_set_of_controls_passes_lint(periodic, clocks):
    """A control that is left out must not leave a signal behind."""
    choices = {"speed": "0.5:1", "gain": True, "park": "first", "trigger": True, "files": 2}
    for wanted in product([False, True], repeat=len(choices)):
        options = dict(compress(choices.items(), wanted))
        files = (wave(seed, periodic=periodic) for seed in range(options.pop("files", 1)))
        options |= {"max_burst": 1} if "trigger" in options else {}
        design = fitted(*files, samples=6, clocks_per_sample=clocks, **options)
        assert lint(verilog(design)) == "", options


@pytest.mark.slow
@pytest.mark.parametrize("network", ["gated", "rings", "bank"])
def test_every_network_takes_every_control(tmp_path, network):
    turn = 2 * np.pi * np.arange(64) / 64
    loops = (pattern(np.column_stack([r * np.cos(turn), np.sin(turn)])) for r in (1, 0.5))
    design = fitted(*loops, samples=64, tolerance="4%", network=network, **EVERY_CONTROL)
    assert design.network.kind == network
    verify(design, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("trigger && !trigger_before", "trigger"),
        ("periods_left - 1", "periods_left - 0"),
        ("m_axis_tready && first_beat", "first_beat"),
        ("pattern >= 2", "pattern == 2"),
        ("speed <= 64", "speed <= 32"),
        ("= 16'sd32767", "= -16'sd32768"),
        ("gain_now_reads = controls_load || sample_step", "gain_now_reads = 1'b1"),
        ("at_end && at_nominal_speed", "at_end"),
    ],
)
def test_a_fault_in_a_control_is_caught(tmp_path, right, wrong):
    core = write(fitted(*LOOPS, samples=16, ramp=4, **EVERY_CONTROL), tmp_path)
    assert right in core.read_text()
    core.write_text(core.read_text().replace(right, wrong))
    with pytest.raises(CheckError, match="the testbench failed"):
        check_folder(tmp_path)


@pytest.mark.slow
@settings(max_examples=60)
@given(data=st.data())
def test_random_jobs(tmp_path_factory, data):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    periodic, channels, bits = one_of(True, False), one_of(1, 2, 3), one_of(4, 10, 16, 29)
    rows = one_of(1, 2, 3, 7, 8, 9, 17)
    lengths = [rows] + [one_of(rows, 5, 12) if rows > 1 else 1 for _ in range(one_of(0, 1, 2, 4))]
    patterns = [
        pattern(
            wave(seed, channels, count).values.clip(-1, 1),
            duration=count - (not periodic) or None,
            periodic=periodic,
        )
        for seed, count in enumerate(lengths)
    ]
    options = {name: value for name, value in EVERY_CONTROL.items() if one_of(False, True)}
    options |= {"bits": bits, "range": "-1:1", "tolerance": one_of(2.0 ** (1 - bits), 0.13)}
    if "speed" in options:
        options["speed"] = one_of("0:1", "0.5:1") if rows < 4 else one_of("0:1", "0.5:2", "1:1.5")
    if "speed" in options or "gain" in options:
        options["fraction_bits"] = one_of(1, 8, 24)
    if options.keys() & {"gain", "offset", "park"}:
        options["ramp"] = one_of(0, 2, 5, None)
    if "park" in options:
        options["park"] = one_of(0, 1, "first")
    if "trigger" in options:
        options["max_burst"] = one_of(1, 3, 255)
    if lengths[1:]:
        options["fade"] = one_of(0, 2, 3, 8, None)
    clocks = one_of(None, 28, 60, 5000)
    beat = one_of(None, "all")
    design = fitted(*patterns, samples=rows, clocks_per_sample=clocks, beat=beat, **options)
    verify(design, tmp_path_factory.mktemp("core"))
