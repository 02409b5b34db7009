"""The testbench fails on each kind of wrong core, and says where."""

import subprocess
import sys

import pytest

from oschw.errors import CheckError
from tests.support import check_folder
from tests.verify.builds import NO_RESET, RESTARTS, WRONG_LSB, edit_network, wrap, write_build


@pytest.mark.parametrize("periodic", [True, False])
def test_a_shell_with_no_fault_passes(tmp_path, periodic):
    check_folder(wrap(write_build(tmp_path, periodic=periodic)))


FAULTS = {
    "one wrong LSB": (WRONG_LSB, r"sample 17, channel .* the integer model .* 1 LSB apart"),
    "wrong only past the wrap": ({"data": "d ^ (n == 25)"}, "sample 25, .* the integer model"),
    "an early tlast": ({"last": "l || n == 22"}, "sample 22: m_axis_tlast is 1, not 0"),
    "no tlast": ({"last": "1'b0"}, "sample 23: m_axis_tlast is 0, not 1"),
    "ignores tready": ({"ready": "1'b1"}, "changed while m_axis_tready was low"),
    "ignores tready at the end": (
        {"ready": "m_axis_tready || l"},
        "sample 23: the beat changed while m_axis_tready was low",
    ),
    "valid waits for ready": ({"valid": "v && m_axis_tready"}, "did not come"),
    "valid in reset": ({"valid": "v || rst"}, "not low in reset"),
    "heeds only its first reset": (
        {"extra": "reg on = 0; always @(posedge clk) if (v) on <= 1;", "reset": "rst && !on"},
        "not low in reset",
    ),
    "is upset by a reset at the period's end": (
        {
            "extra": "reg hurt; always @(posedge clk) if (rst) hurt <= n === 22;",
            "data": "d ^ hurt",
        },
        "sample 0, .* the integer model",
    ),
    "is upset by a reset while tlast is high": (
        {"extra": "reg hurt; always @(posedge clk) if (rst) hurt <= n === 23;", "data": "d ^ hurt"},
        "sample 0, .* the integer model",
    ),
    "shows late that a reset came in the last quarter": (
        {
            "extra": "reg hurt; always @(posedge clk) if (rst) hurt <= n === 19;",
            "data": "d ^ (hurt && n == 21)",
        },
        "sample 21, .* the integer model",
    ),
    "needs a power-up value": (NO_RESET, "sample 5: m_axis_tdata is [01]+X"),
}


@pytest.mark.parametrize(("fault", "message"), FAULTS.values(), ids=FAULTS)
def test_a_wrong_core_fails(tmp_path, fault, message):
    with pytest.raises(CheckError, match=message):
        check_folder(wrap(write_build(tmp_path), **fault))


def test_a_core_that_plays_past_its_end_fails(tmp_path):
    with pytest.raises(CheckError, match="after the last sample"):
        check_folder(wrap(write_build(tmp_path, periodic=False), **RESTARTS))


def test_the_comparison_with_the_reference_can_fail(tmp_path):
    def bend(content):
        module = content["network"]["modules"][0]
        module["real_levels"] = [1.5 * level for level in module["real_levels"]]

    with pytest.raises(CheckError, match="the floating-point reference"):
        check_folder(edit_network(write_build(tmp_path), bend))


def test_the_comparison_with_the_target_can_fail(tmp_path):
    def move(content):
        content["job"]["target"][9][1] += 2.01 * content["job"]["channels"][1]["tolerance"]

    with pytest.raises(CheckError, match=r"sample 9, channel .* the target is"):
        check_folder(edit_network(write_build(tmp_path), move))


def test_a_file_that_does_not_compile_fails(tmp_path):
    (write_build(tmp_path) / "core.v").write_text("module core(")
    with pytest.raises(CheckError, match=r"(?s)did not run.*core\.v"):
        check_folder(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "status"), [({}, 0), (WRONG_LSB, 1)])
def test_plain_pytest_in_the_folder_gives_the_verdict(tmp_path, fault, status):
    folder = wrap(write_build(tmp_path), **fault)
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True)
    assert run.returncode == status
    assert (b"sample 17" in run.stdout) == bool(status)
