"""Small patterns, and cores built from them."""

from typing import NamedTuple

import numpy as np

from oschw.fit.choose import fit_network
from oschw.folder.contents import verilog
from oschw.options import Options, parse
from oschw.pack.heats import smallest_packed
from oschw.planning import plan
from oschw.trajectory import Trajectory
from tests.support import design_of, icarus

STREAM = ["clk", "rst", "m_axis_tvalid", "m_axis_tready", "m_axis_tdata", "m_axis_tlast"]
EVERY_CONTROL = {
    "speed": "0.25:2",
    "gain": True,
    "offset": True,
    "park": 0.3,
    "trigger": True,
    "sync": True,
}


def pattern(values, name="p", duration=1.0, periodic=True, names=None, unit=""):
    values = np.asarray(values, float).reshape(len(values), -1)
    names = tuple(names or (f"ch{i}" for i in range(values.shape[1])))
    return Trajectory(name, names, (unit,) * len(names), values, periodic, duration, origin=name)


def wave(seed, channels=2, rows=24, **fields):
    """A smooth loop of two harmonics about a random centre."""
    random = np.random.default_rng(seed)
    angles = 2 * np.pi * np.arange(rows)[:, None] / rows
    centre, first, second = random.uniform(-1, 1, (3, channels))
    values = centre / 2 + np.sin(angles + 3 * first) + 0.3 * np.sin(2 * angles + 3 * second)
    return pattern(values, f"p{seed}", **fields)


def planned(*patterns, **options):
    return plan(list(patterns), parse(Options, options))


def fitted(*patterns, **options):
    parsed = parse(Options, {"network": "gated", "effort": "draft", "plain": True} | options)
    job = plan(list(patterns), parsed)
    return design_of(job, fit_network(job.network_job, parsed, smallest_packed))


class Played(NamedTuple):
    codes: np.ndarray
    lasts: list[int]
    """The samples that ended with tlast."""
    syncs: list[int]
    """The samples that sync followed."""


def drive(design, clocks, script):
    """The samples of a core under Icarus, never stalled.

    `script` is Verilog that runs after the reset, when every input is at rest. In it, `sent(n);`
    waits until n samples have been taken. No model of the controls is involved.
    """
    job, controls = design.job, design.job.controls.ports(design.job.bits)
    names = [*STREAM, *(port.name for port in controls)]
    declared = [
        f"wire {p.name};" if p.output else f"reg [{(p.bits or 1) - 1}:0] {p.name} = {p.rest};"
        for p in controls
    ]
    bench = f"""module bench;
      reg clk = 0, rst = 1, m_axis_tready = 1; wire m_axis_tvalid, m_axis_tlast;
      wire [{job.lanes * job.lane_bits - 1}:0] m_axis_tdata; integer beats = 0;
      {" ".join(declared)} {"" if job.controls.sync else "wire sync = 0;"}
      core dut({", ".join(f".{name}({name})" for name in names)});
      always #1 clk = !clk;
      task sent(input integer n); while (beats < n * {job.beats}) @(negedge clk); endtask
      initial begin #2 rst = 0; {script} end
      initial #{2 * clocks} $finish;
      always @(posedge clk) if (!rst) begin
        if (sync) $display("sync %0d", beats - 1);
        if (m_axis_tvalid) begin $display("%b %h", m_axis_tlast, m_axis_tdata); beats++; end
      end
    endmodule"""
    lines = [line.split() for line in icarus(verilog(design), bench).splitlines()]
    beats = [line for line in lines if line[0] != "sync"]
    beats = beats[: len(beats) // job.beats * job.beats]
    words = b"".join(bytes.fromhex(data)[::-1] for _, data in beats)
    codes = np.frombuffer(words, f"<i{job.lane_bits // 8}").reshape(-1, len(job.channels))
    lasts = [index // job.beats for index, (last, _) in enumerate(beats) if last == "1"]
    syncs = [int(beat) // job.beats for word, beat in lines if word == "sync"]
    return Played(codes.astype(int), lasts, syncs)
