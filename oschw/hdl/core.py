"""The core: a network behind an AXI4-Stream port."""

from importlib import import_module

from myhdl import block

from oschw.errors import InputError
from oschw.hdl.controls import controlled, lanes_wanted, sync_pulse
from oschw.hdl.signals import Instances, Named, Wire, flag, like, wire
from oschw.hdl.stream import Stream, gather, lanes_of, new_stream, pack_lanes, serialize
from oschw.hdl.wiring import reinterpret
from oschw.networks import Network
from oschw.networks.controls import overflows
from oschw.spec import Job
from oschw.text import counted

OUTPUTS = ("m_axis_tvalid", "m_axis_tdata", "m_axis_tlast", "sync")
"""Every port that is an output, in any core that has it."""


def ports(job: Job) -> dict[str, Wire]:
    """Fresh signals for the ports of the job's core, in order. All but `OUTPUTS` are inputs."""
    signals = [
        flag("clk"),
        flag("rst"),
        flag("m_axis_tvalid"),
        flag("m_axis_tready"),
        wire("m_axis_tdata", job.lanes * job.lane_bits, "Each lane is sign-extended to bytes."),
        flag("m_axis_tlast"),
    ]
    for port in job.control_ports:
        name, bits = port.name, port.bits
        signals.append(flag(name) if bits is None else wire(name, bits, signed=port.signed))
    return {signal.label: signal for signal in signals}


@block
def core(port: dict[str, Wire], network: Network, job: Job) -> Instances:
    """Play `network` on signals named as in `ports`."""
    clk, rst = port["clk"], port["rst"]
    lanes = lanes_of("out", job.lanes, job.bits)
    out = Stream(port["m_axis_tvalid"], port["m_axis_tready"], port["m_axis_tlast"], lanes)
    if job.inner is None:
        parts = [source(clk, rst, out, network, job)]
    else:
        inner = new_stream("network", lanes_wanted(job, network), job.inner.bits)
        parts = [
            source(clk, rst, inner, network, job.inner),
            controlled(port, out, inner, job, overflows(job, network.play(job.inner))),
        ]
    if "sync" in port:
        parts.append(sync_pulse(clk, rst, port["sync"], out))
    return parts, pack_lanes(port["m_axis_tdata"], lanes)


@block
def core_on(signals: dict[str, Wire], network: Network, job: Job) -> Instances:
    """`core` for any MyHDL signals of the right widths, where it needs those of `ports`."""
    port, parts = ports(job), []
    for name, theirs in signals.items():
        if len(theirs) != len(port[name]):
            raise InputError(
                f"{name} must have {counted(len(port[name]), 'bit')}, not {len(theirs)}"
            )
        if isinstance(theirs, Named) or name == "clk":
            port[name] = theirs
            continue
        ours = port[name] = like(port[name], "inner")
        parts.append(reinterpret(theirs, ours) if name in OUTPUTS else reinterpret(ours, theirs))
    return parts, core(port, network, job)


@block
def source(clk: Wire, rst: Wire, out: Stream, network: Network, job: Job) -> Instances:
    """Play `network` on `out`, whether that takes all channels in a beat or one at a time."""
    player = import_module(f"oschw.hdl.{network.kind}").player
    lanes = 1 if network.serial else len(job.channels)
    if lanes == len(out.lanes):
        return player(clk, rst, out, network, job)
    inner = new_stream("sample", lanes, job.bits)
    reshape = gather if network.serial else serialize
    return player(clk, rst, inner, network, job), reshape(clk, rst, out, inner)
