"""Jobs from arrays, and quick runs of converted Verilog."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from oschw import tools
from oschw.folder.contents import verilog
from oschw.hdl.convert import convert
from oschw.hdl.files import module_names
from oschw.networks.design import Design
from oschw.spec import Channel, Job
from oschw.verify.testbenches import check_module


def job_of(codes, tolerance, bits=12, periodic=True, **fields):
    """A job whose target and tolerance are given in LSBs."""
    target = np.asarray(codes, float).reshape(len(codes), -1)
    tolerances = np.broadcast_to(tolerance, target.shape[1])
    channels = [Channel(name=f"ch{i}", scale=1, tolerance=t) for i, t in enumerate(tolerances)]
    return Job(bits=bits, periodic=periodic, channels=channels, target=target, **fields)


def design_of(job, network):
    return Design(name="core", command="oschw build", network=network, job=job)


def check_folder(folder):
    """Run every testbench of a build folder, and leave the folder as it is."""
    for module in module_names(Design.load(folder)):
        check_module(folder / "network.json", module)


def icarus(*texts):
    """What these Verilog sources print."""
    with TemporaryDirectory() as name:
        (Path(name) / "all.v").write_text("\n".join(texts))
        tools.run("iverilog", ["-g2012", "-o", "sim", "all.v"], Path(name))
        return tools.run("vvp", ["-n", "sim"], Path(name))


def evaluate(body, ports, output, rows):
    """The converted block's `output` for each row of inputs. A row is one clock, if it has one."""
    module = convert(body, ports, "dut")
    inputs = [name for name in ports if name not in (output, "clk")]
    lines = ["module bench;"]
    for name, signal in ports.items():
        sign = "signed " if (signal.min or 0) < 0 else ""
        lines.append(f"{'wire' if name == output else 'reg'} {sign}[{len(signal) - 1}:0] {name};")
    lines += [f"dut dut({', '.join(f'.{name}({name})' for name in ports)});", "initial begin"]
    tick = "clk = 0; #1 clk = 1;" if "clk" in ports else ""
    for row in rows:
        sets = "".join(f"{n} = 64'd{int(v) % 2**64};" for n, v in zip(inputs, row, strict=True))
        lines.append(f'{sets} {tick} #1 $display("%0d", {output});')
    return [int(word) for word in icarus(module, *lines, "end endmodule").split()]


def play_verilog(design, samples, text=None, upset=""):
    """The first samples of a core under Icarus, never stalled, with no cocotb to start.

    `upset` is Verilog that runs beside the core, which it sees as `dut`.
    """
    job = design.job
    beats = samples * job.beats
    bench = f"""module bench;
      reg clk = 0, rst = 1; wire valid, last; wire [{job.lanes * job.lane_bits - 1}:0] data;
      integer beats = 0;
      {design.name} dut(.clk(clk), .rst(rst), .m_axis_tvalid(valid), .m_axis_tready(1'b1),
                        .m_axis_tdata(data), .m_axis_tlast(last));
      always #1 clk = !clk;
      initial begin #2 rst = 0; #{2 * (samples + 2) * design.clocks + 200} $finish; end
      always @(posedge clk) if (valid && !rst) begin
        $display("%b %h", last, data); beats = beats + 1; if (beats == {beats}) $finish;
      end
      {upset}
    endmodule"""
    lines = [line.split() for line in icarus(text or verilog(design), bench).splitlines()]
    sign = 1 << job.lane_bits - 1
    codes = [
        ((int(data, 16) >> lane * job.lane_bits) % (2 * sign) ^ sign) - sign
        for _, data in lines
        for lane in range(job.lanes)
    ]
    return np.reshape(codes, (-1, len(job.channels))), np.array([last == "1" for last, _ in lines])


def lint(text, name="core"):
    """What `verilator --lint-only -Wall` has against a file."""
    with TemporaryDirectory() as folder:
        (Path(folder) / f"{name}.v").write_text(text)
        command = [tools.require("verilator"), "--lint-only", "-Wall", f"{name}.v"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr
