"""The proofs hold for every network, and fail on faults that no short simulation would meet."""

import itertools

import numpy as np
import pytest

from oschw.errors import CheckError
from oschw.networks.design import Design
from oschw.verify.formal import gates, prove, walk
from tests.support import check_folder
from tests.verify.builds import NO_RESET, RESTARTS, WRONG_LSB, wrap, write_build

CONTROLS = {"patterns": 2, "speed": "0.5:2", "gain": True, "park": "first", "ramp": 4}
slow = pytest.mark.slow


def proved(folder, waves=None):
    return prove(folder, Design.load(folder), waves)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"network": "bank", "clocks_per_sample": 40, "periodic": False},
        {"network": "rings", "tolerance": "10%"},
        {"patterns": 2, "trigger": True, "sync": True},
        pytest.param({"plain": True, "clocks_per_sample": 100}, marks=slow),
        pytest.param({"block_ram": True}, marks=slow),
        pytest.param({"hdl": "vhdl"}, marks=slow),
        pytest.param(CONTROLS | {"clocks_per_sample": 300, "trigger": True}, marks=slow),
        pytest.param(CONTROLS | {"network": "bank", "offset": True}, marks=slow),
        pytest.param(CONTROLS | {"network": "rings", "tolerance": "10%"}, marks=slow),
    ],
    ids=str,
)
def test_every_kind_of_core_is_proved(tmp_path, options):
    handshake, registers, beats = proved(write_build(tmp_path, **options))
    assert "a beat stays as it is until it is taken" in handshake
    assert ("sync" in handshake) == ("sync" in options)
    assert "no input reaches an output" in registers
    assert beats.startswith("Proved for all stalls, resets and power-up values")


def after_a_stall(clocks, then):
    """A flag `late` that rises once a single stall has lasted this long."""
    return f"""reg [9:0] waited; reg late;
      always @(posedge clk) begin
        waited <= rst || m_axis_tready || !v ? 0 : waited + (waited != {clocks});
        late <= !rst && {then};
      end"""


def test_a_fault_that_needs_a_long_stall_passes_the_testbench_and_fails_the_proof(tmp_path):
    extra = after_a_stall(300, "(late || waited == 300 && m_axis_tready)")
    folder = wrap(write_build(tmp_path), extra, data="d ^ late")
    check_folder(folder)
    with pytest.raises(CheckError, match=r"m_axis_tdata\[0\] is .* m_axis_tready low on edges"):
        proved(folder)


def test_a_beat_that_is_given_up_leaves_a_counterexample(tmp_path):
    folder = wrap(write_build(tmp_path), after_a_stall(7, "waited == 7"), valid="v && !late")
    with pytest.raises(CheckError, match="until it is taken is broken"):
        proved(folder, tmp_path / "waves.vcd")
    assert "m_axis_tready" in (tmp_path / "waves.vcd").read_text()


FAULTS = {
    "one wrong LSB": (WRONG_LSB, r"sample 17: m_axis_tdata\[16\]"),
    "a wrong tlast": ({"last": "l || n == 22"}, "sample 22: m_axis_tlast is 1"),
    "no reset": (
        {"extra": "reg q; always @(posedge clk) q <= q;", "data": "d ^ q"},
        "a register that no reset has set",
    ),
    "changes in a stall": (NO_RESET, "until it is taken is broken"),
    "ignores tready": ({"ready": "1'b1"}, "until it is taken is broken"),
    "ignores a reset in a stall": ({"reset": "rst && m_axis_tready"}, "of a reset is broken"),
    "stops for ever": ({"valid": "v && n < 9", "ready": "m_axis_tready && n < 9"}, "not come"),
    "no output register": ({"data": "v ? d : m_axis_tready"}, "depends on m_axis_tready"),
    "gives up very late": (
        {"extra": after_a_stall(300, "waited == 300"), "valid": "v && !late"},
        "does not follow from 24 steps",
    ),
}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        pytest.param(*case, id=name, marks=[slow] * (index > 2))
        for index, (name, case) in enumerate(FAULTS.items())
    ],
)
def test_a_wrong_core_is_not_proved(tmp_path, fault, message):
    with pytest.raises(CheckError, match=message):
        proved(wrap(write_build(tmp_path), **fault))


def test_a_core_that_plays_past_its_end_is_not_proved(tmp_path):
    with pytest.raises(CheckError, match="a beat comes after the last"):
        proved(wrap(write_build(tmp_path, periodic=False), **RESTARTS))


AGE = """reg [39:0] age; reg woken;
  always @(posedge clk) begin
    age <= rst || n < 24 ? 0 : age + 1;
    woken <= !rst && (woken || age[39]);
  end"""


def test_a_register_may_run_on_after_the_end(tmp_path):
    folder = wrap(write_build(tmp_path, periodic=False), AGE, data="v ? d : age[39:8]")
    assert proved(folder)[-1].startswith("Proved")


@slow
def test_a_beat_that_comes_hours_after_the_end_is_not_proved_away(tmp_path):
    folder = wrap(write_build(tmp_path, periodic=False), AGE, valid="v || woken")
    with pytest.raises(CheckError, match="sample 24: m_axis_tvalid"):
        proved(folder)


@slow
def test_past_the_limit_it_says_what_is_not_proved(tmp_path, monkeypatch):
    monkeypatch.setattr(walk, "MOST_STATES", 30)
    handshake, _, beats = proved(write_build(tmp_path))
    assert handshake.startswith("Proved") and beats.startswith("Not proved")


def test_three_valued_gates_give_exactly_the_values_that_are_possible():
    possible = {gates.LOW: {0}, gates.HIGH: {1}, gates.UNKNOWN: {0, 1}}
    logic = np.array([(2, 0, 1), (3, 2, -1)], np.int32)  # a NAND of two flip-flops
    flops = np.array([(0, 2), (1, 3)], np.int32)
    for a, b in itertools.product(possible, repeat=2):
        following = gates.clock(logic, flops, np.zeros(4, np.uint8), np.array([a, b], np.uint8))
        both = {x & y for x in possible[a] for y in possible[b]}
        for case in following:
            assert [possible[level] for level in case] == [both, {1 - each for each in both}]
