"""Cells, clock rates and bitstreams."""

import json

import pytest
from click.testing import CliRunner

from oschw import tools
from oschw.cli import main
from oschw.errors import InputError, MissingToolError, UnmetError
from oschw.synth import measure, synthesize
from oschw.synth.boards import BOARDS
from tests.stages.common import SERVO, angles, built

slow = pytest.mark.slow


def shifter(bits):
    """One flip-flop, and so one iCE40 cell, for each bit, and as many outputs."""
    return f"""module core(input clk, input d, output reg [{bits - 1}:0] q);
      always @(posedge clk) q <= {{q[{bits - 2}:0], d}}; endmodule"""


def test_a_core_with_more_outputs_than_pins_is_counted_and_timed():
    size = measure(shifter(100), "core", "lp384")  # its package has 21 pins
    assert 100 <= size.cells <= 102 and size.capacity == 384 and size.mhz > 100


def test_a_design_that_does_not_fit_fails():
    with pytest.raises(UnmetError, match=r"needs 40\d cells and the lp384:qn32 has 384"):
        measure(shifter(400), "core", "lp384")


def test_an_unknown_package_is_bad_input():
    with pytest.raises(InputError, match="check the package"):
        measure(shifter(4), "core", "lp384:dip40")


def test_a_clock_that_is_too_fast_fails():
    with pytest.raises(UnmetError, match=r"timing is not met.*its clock is 2000 MHz"):
        measure(shifter(4), "core", "lp384", clock=2e9)


@slow
def test_block_ram_is_used_only_when_asked_for():
    entries = "".join(f"{i}: q <= {i * i * 40503 % 65521};" for i in range(256))
    table = f"""module core(input clk, input [7:0] a, output reg [15:0] q);
      always @(posedge clk) case (a) {entries} endcase endmodule"""
    logic, ram = (measure(table, "core", route=False, block_ram=ask) for ask in (False, True))
    assert (logic.block_rams, ram.block_rams) == (0, 1) and ram.cells < logic.cells


@slow
@pytest.mark.parametrize("part", ["up5k", "lfe5u-25f", "gw1nr-9"])
def test_each_family_gives_cells_and_a_clock_rate(tmp_path, part):
    built(tmp_path, angles(), stage="pwm", clock="12MHz", rate="1kHz", hdl="vhdl")
    result = synthesize(tmp_path, part=part)
    assert 0 < result.core_cells < result.cells < result.capacity and result.mhz > 12


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    options = SERVO | {"clock": "12MHz"}
    return built(tmp_path_factory.mktemp("servo"), angles(4, 1), **options).folder


def test_a_board_gets_a_bitstream_a_pin_table_and_a_command(folder):
    done = CliRunner().invoke(main, ["synth", str(folder), "--board", "icebreaker", "--json"])
    result = json.loads(done.stdout)
    assert {pin["port"]: pin["pin"] for pin in result["pins"]} == {
        "clk": "35",
        "rst_n": "10",
        "servo": "4",
    }
    assert result["load"] == f"iceprog {folder / 'w_icebreaker.bin'}"
    assert b"\x7e\xaa\x99\x7e" in (folder / "w_icebreaker.bin").read_bytes()[:64]  # its sync word


@slow
@pytest.mark.parametrize(
    ("board", "sync_word"),
    [
        ("icebreaker", b"\x7e\xaa\x99\x7e"),
        ("ulx3s", b"\xbd\xb3"),
        ("tangnano9k", b"1010010111000011"),
    ],
)
def test_eight_servos_and_their_controls_fit_every_board(tmp_path, board, sync_word):
    target, options = angles(12, 8) / 2, SERVO | {"clock": BOARDS[board].clock}
    built(tmp_path, target, -target, **options, park="0", speed="0.5:2")
    result = synthesize(tmp_path, board=board)
    assert result.mhz * 1e6 > BOARDS[board].clock
    assert sync_word in (tmp_path / result.bitstream).read_bytes()[:400]
    placed = [pin.pin for pin in result.pins if pin.pin]
    assert len(set(placed)) == len(placed) >= 12


@slow
def test_a_users_pin_file_places_the_ports(folder, tmp_path):
    pins = tmp_path / "my pins.pcf"
    pins.write_text("set_io clk 21\n# set_io rst 44\nset_io -nowarn servo 99\nset_io led 98\n")
    result = synthesize(folder, part="hx1k", pins=pins)
    assert [(pin.port, pin.pin) for pin in result.pins] == [("clk", "21"), ("servo", "99")]
    assert result.load is None and (folder / "w_board.bin").stat().st_size > 30_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"part": "xc7a35t"}, "choose one of lp384"),
        ({"board": "arty"}, "choose one of icebreaker"),
        ({"board": "ulx3s"}, "the ulx3s has 25MHz; build it again with --clock 25MHz"),
        ({"board": "icebreaker", "part": "hx8k"}, "carries the up5k:sg48"),
        ({"pins": "none.pcf"}, "needs the --part"),
        ({"pins": "none.pcf", "part": "hx1k"}, "No such file"),
        ({"pins": __file__, "part": "hx1k"}, "gives no pin to clk, servo"),
    ],
)
def test_bad_options_are_refused(folder, options, message):
    with pytest.raises(InputError, match=message):
        synthesize(folder, **options)


def test_a_board_needs_a_stage_with_few_enough_outputs(tmp_path):
    built(tmp_path, angles())
    with pytest.raises(InputError, match="--stage pwm --clock 27MHz"):
        synthesize(tmp_path, board="tangnano9k")
    built(tmp_path, angles(), stage="parallel", clock="12MHz", rate="1kHz")
    with pytest.raises(UnmetError, match="49 outputs, and the icebreaker has 16"):
        synthesize(tmp_path, board="icebreaker")


def test_a_missing_tool_names_its_extra(folder, monkeypatch):
    monkeypatch.setattr(tools, "find", lambda name: None)
    with pytest.raises(MissingToolError, match=r"\[ecp5\]"):
        synthesize(folder, part="lfe5u-12f")
