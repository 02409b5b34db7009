"""What goes around a build: a board's wrapper, Tiny Tapeout's, and the FuseSoC core file."""

import subprocess

import numpy as np
import pytest
import yaml

from oschw import tools
from oschw.hdl.convert import convert
from oschw.hdl.files import hdl_files
from oschw.hdl.wrappers.board import board_top
from oschw.hdl.wrappers.pins import board_ports, inputs_of, outputs_of
from oschw.synth import boards, synthesize
from tests.stages.common import angles, built, fitted
from tests.support import icarus


def test_a_board_starts_itself_and_takes_a_button_only_once_it_is_steady():
    patterns = np.full((4, 1), 0.5), np.full((4, 1), -0.5)
    design = fitted(
        *patterns, clock="10kHz", rate="1kHz", bits=6, tolerance=0.05, fade=0, gain=True
    )
    job, stage = design.job, design.stage
    wired, sites = boards.assign("tangnano9k", inputs_of(job), outputs_of(job, stage))
    assert sites["pattern_n"].label == "S2" and len(sites) == 2 + 7 + 1 + 9
    wrapper = convert(
        lambda port: board_top(port, "w_top", job, stage, wired),
        board_ports(job, stage, wired),
        "dut",
        initial=True,
    )
    bench = """`timescale 1ns/1ps
    module bench; reg clk = 0, button = 1; wire signed [5:0] data; wire update;
      dut dut(.clk(clk), .rst_n(1'b1), .pattern_n(button), .gain_n(9'h1ff),
              .sample_data(data), .sample_update(update));
      always #1 clk = !clk;
      always @(posedge clk) if (update) $display($time / 2,, data);
      initial begin
        #1000 repeat (3) begin button = 0; #100 button = 1; #200; end
        #100 button = 0; #1000 $finish;
      end
    endmodule"""
    output = icarus(*hdl_files(design).values(), wrapper, bench)
    times, codes = np.array(output.split(), int).reshape(-1, 2).T
    values = codes * job.channels[0].scale
    assert times[0] < 300
    assert values[times < 1000] == pytest.approx(0.5, abs=0.05)  # open pins leave the gain at 1
    assert values[times > 1200] == pytest.approx(-0.5, abs=0.05)


def test_tiny_tapeout_gets_a_wrapper_that_plays_and_a_project_file(tmp_path):
    options = {"stage": "parallel", "clock": "1MHz", "rate": "100kHz", "bits": 10}
    design = built(tmp_path, angles(12, 1), **options, trigger=True, sync=True).design
    result = synthesize(tmp_path, board="tinytapeout")
    info = yaml.safe_load((tmp_path / "info.yaml").read_text())
    files, pins = info["project"]["source_files"], info["pinout"]
    assert (info["project"]["tiles"], len(pins)) == ("1x1", 24)
    assert (pins["ui[0]"], pins["uio[2]"], pins["uio[3]"]) == ("trigger", "dac_clk", "sync")
    assert 20 * result.area.flip_flops < result.area.square_microns < 8000

    bench = """`timescale 1ns/1ps
    module bench; reg clk = 0, rst_n = 0; reg [7:0] ui = 0; wire [7:0] uo, uio, oe;
      tt_um_w dut(.ui_in(ui), .uo_out(uo), .uio_in(8'h0), .uio_out(uio), .uio_oe(oe),
                  .ena(1'b1), .clk(clk), .rst_n(rst_n));
      always #1 clk = !clk;
      initial begin #20 rst_n = 1; #100 ui = 1; #600 $display(oe); $finish; end
      always @(posedge uio[2]) if (rst_n) $display({uio[1:0], uo});
    endmodule"""
    *words, enables = map(int, icarus(*((tmp_path / f).read_text() for f in files), bench).split())
    assert (words, enables) == ((design.codes[:, 0] + 512).tolist(), 0b1111)
    lint = [tools.require("verilator"), "--lint-only", "-Wall", *files]
    assert subprocess.run(lint, cwd=tmp_path, capture_output=True, text=True).stderr == ""


@pytest.mark.parametrize("hdl", ["verilog", pytest.param("vhdl", marks=pytest.mark.slow)])
def test_fusesoc_compiles_a_build(tmp_path, hdl):
    built(tmp_path, angles(), stage="pdm", clock="12MHz", rate="1kHz", hdl=hdl)
    command = [
        tools.find("fusesoc"),
        "--cores-root",
        ".",
        "run",
        "--build",
        "--target=compile",
        "w",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert list((tmp_path / "build").rglob("w_top.v*"))
