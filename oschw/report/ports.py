"""The modules of a design as their user meets them."""

from collections.abc import Collection
from dataclasses import dataclass

from oschw.controls import Port
from oschw.hdl import core, top
from oschw.hdl.files import top_name
from oschw.hdl.signals import Wire, is_signed
from oschw.networks.design import Design
from oschw.report.instantiation import in_verilog, in_vhdl
from oschw.spec import Job
from oschw.text import printable

SHARED = ("clk", "rst")
"""An instantiation takes these from the design around it."""
PINS = {
    "servo": "The pulse of each servo, the first channel in bit 0.",
    "pwm": "The pulse train of each channel, the first in bit 0.",
    "pwm_update": "High for the first clock of a new duty.",
    "pdm": "The bit stream of each channel, the first in bit 0.",
    "pdm_update": "High for the first clock of each sample.",
    "spi_cs_n": "To CS of each chip.",
    "spi_sdi": "To SDI of every chip.",
    "spi_sck": "To SCK of every chip.",
    "spi_ldac_n": "To LDAC of every chip.",
    "i2s_ws": "Word select, or LRCLK. It is low for the left channel.",
    "i2s_sck": "The bit clock, or BCLK.",
    "i2s_sd": "Serial data, a line for each pair of channels.",
    "dac_data": "Offset binary, the first channel in the low bits.",
    "dac_clk": "The data are steady at its rising edge.",
    "sample_data": "Signed codes, the first channel in the low bits.",
    "sample_update": "High for the first clock of each sample.",
}


@dataclass(frozen=True)
class Interface:
    module: str
    ports: list[Port]
    instantiation: str


def core_interface(design: Design) -> Interface:
    job = design.job
    ports = _ports(core.ports(job), core.OUTPUTS, job)
    return _interface(design, design.name, ports, lanes=job.lanes)


def top_interface(design: Design) -> Interface | None:
    job, stage = design.job, design.stage
    if stage is None:
        return None
    ports = _ports(top.ports(job, stage), top.outputs(job, stage), job)
    return _interface(design, top_name(design), ports, lanes=0)


def lane_of(job: Job, channel: int) -> tuple[int, int]:
    """The highest and lowest bit of `m_axis_tdata` that hold a channel's code."""
    low = channel % job.lanes * job.lane_bits
    return low + job.bits - 1, low


def _ports(signals: dict[str, Wire], outputs: Collection[str], job: Job) -> list[Port]:
    data = f"A signed code of {job.bits} bits"
    data += f", sign-extended to {job.lane_bits}" * (job.lane_bits > job.bits)
    if job.lanes > 1:
        data += f", for each of the {job.lanes} channels. The first is in the low bits"
    elif job.beats > 1:
        data += f". The {job.beats} channels come in turn, one to a beat"
    meanings = {
        "clk": "Everything happens on its rising edge.",
        "rst": "Synchronous and active high. One clock is enough.",
        "m_axis_tvalid": "A beat is on offer. It is low in reset.",
        "m_axis_tready": "Takes the beat, and so sets the pace. While it is low, the beat holds.",
        "m_axis_tdata": f"{data}.",
        "m_axis_tlast": f"Marks the last beat of {'a period' if job.periodic else 'the run'}.",
    }
    controls = {port.name: port for port in job.control_ports}
    return [
        controls.get(name)
        or Port(
            name,
            bits=None if isinstance(signal.val, bool) else len(signal),
            rest=int(name == "m_axis_tready"),
            meaning=(meanings | PINS)[name],
            signed=is_signed(signal),
            output=name in outputs,
        )
        for name, signal in signals.items()
    ]


def _interface(design: Design, module: str, ports: list[Port], lanes: int) -> Interface:
    """Each input is tied to the value at which the module simply plays."""
    nets = {port.name: f"{module}_{port.name.removeprefix('m_axis_')}" for port in ports}
    nets |= {name: name for name in SHARED}
    own = [port for port in ports if port.name not in SHARED]
    job = design.job
    slices = [
        (f"{module}_ch{k}", *lane_of(job, k), printable(channel.name))
        for k, channel in enumerate(job.channels if lanes == len(job.channels) else ())
    ]
    write = in_vhdl if design.hdl == "vhdl" else in_verilog
    return Interface(module, ports, "\n".join(write(module, own, nets, slices)).strip())
