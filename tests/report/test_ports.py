"""The instantiation is pasted and run, and the timing diagram must keep the stream's rules."""

import subprocess
from itertools import pairwise

import pytest

from oschw import tools
from oschw.hdl.files import hdl_files
from oschw.report.ports import core_interface, top_interface
from oschw.report.timing import clocks_of
from tests.support import icarus

BENCH = """`default_nettype none
module bench;
reg clk = 0, rst = 1;
always #1 clk = !clk;
initial begin #2 rst = 0; #{time} $finish; end
{pasted}
{more}
endmodule
`default_nettype wire"""


def test_the_pasted_verilog_plays_every_channel(forty):
    lanes = ", ".join(f"forty_ch{k}" for k in range(40))
    more = f'always @(posedge clk) if (forty_tvalid && !rst) $display("{"%0d " * 40}", {lanes});'
    bench = BENCH.format(pasted=core_interface(forty).instantiation, more=more, time=60)
    lines = icarus(*hdl_files(forty).values(), bench).splitlines()
    assert [list(map(int, line.split())) for line in lines[:20]] == forty.codes[:20].tolist()


def test_pasted_controls_rest_and_the_stage_connects(gaits):
    pasted = core_interface(gaits).instantiation + "\n" + top_interface(gaits).instantiation
    more = """integer beats = 0;
    always @(posedge clk) if (gaits_tvalid && !rst) begin
      $display("%0d", $signed(gaits_tdata)); beats = beats + 1; if (beats == 6) $finish;
    end"""
    bench = BENCH.format(pasted=pasted, more=more, time=12 * gaits.clocks)
    played = icarus(*hdl_files(gaits).values(), bench).split()
    assert list(map(int, played)) == gaits.codes[:3].ravel().tolist()


def test_the_pasted_vhdl_elaborates(tones, tmp_path):
    before, after = core_interface(tones).instantiation.split("-- After `begin`.")
    files = hdl_files(tones)
    files["bench.vhd"] = f"""library ieee; use ieee.std_logic_1164.all, ieee.numeric_std.all;
    entity bench is port (clk, rst : in std_logic); end;
    architecture pasted of bench is\n{before}\nbegin\n{after}\nend;"""
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = [tools.require("ghdl"), "-c", "--std=08", *files, "-e", "bench"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("sine", ["s0", "s1", "s2", "s255", "s0"]),
        ("tones", ["s0", "s1", "s2", "s255"]),
        ("gaits", ["s0 c0", "s0 c1", "s1 c0", "s39 c1", "s0 c0"]),
    ],
)
def test_the_timing_diagram_keeps_the_rules(request, name, taken):
    clocks = clocks_of(request.getfixturevalue(name))
    assert [clock.beat for clock in clocks if clock.beat and clock.ready] == taken
    assert [clock.beat for clock in clocks if clock.last] == [taken[3]]
    assert [after.beat for clock, after in pairwise(clocks) if not clock.ready] == [taken[1]]
    assert any(clock.trigger for clock in clocks) == (name == "tones")
