"""The gated network: gates, a table of levels, and the modules that the levels drive."""

from myhdl import block

from oschw.hdl.gated.flags import new_gates
from oschw.hdl.gated.gates import gate_tree
from oschw.hdl.gated.module import module
from oschw.hdl.gated.sending import send_every_step, send_from_slots
from oschw.hdl.gated.table import table
from oschw.hdl.signals import Instances, Wire, like, wire
from oschw.hdl.stream import Stream
from oschw.networks.gated import Gated
from oschw.networks.gated.registers import prefix_of, registers, word_of
from oschw.spec import Job


@block
def player(clk: Wire, rst: Wire, stream: Stream, network: Gated, job: Job) -> Instances:
    timing, found = network.timing, registers(network, job)
    gates = new_gates(network, stream)
    state = {
        name: wire(name, register.width.bits, signed=register.width.signed)
        for name, register in found.items()
        if register.width.bits
    }
    word = word_of(found)
    upcoming = {name: like(state[name], "next") for name in word}
    send = send_from_slots if timing.slot else send_every_step
    return (
        send(clk, rst, stream, gates, timing, job),
        gate_tree(clk, rst, gates, state.get("segment"), state.get("duration"), network, job),
        [
            module(clk, lane, gates, state, found, prefix_of(i, network), m.shape, timing)
            for i, (lane, m) in enumerate(zip(stream.lanes, network.modules, strict=True))
        ],
        table(clk, gates, state, upcoming, word, network),
    )
