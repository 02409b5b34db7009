"""The table of levels: a readable `case`, or the same table packed into LUTs."""

from itertools import count, islice

from myhdl import block

from oschw.hdl.gated.flags import Gates
from oschw.hdl.lut import lut_network
from oschw.hdl.registers import register
from oschw.hdl.signals import Instances, Wire, flag
from oschw.hdl.tables import rom
from oschw.hdl.wiring import constant, join
from oschw.networks.gated import Gated
from oschw.networks.gated.registers import Register


@block
def table(
    clk: Wire,
    gates: Gates,
    state: dict[str, Wire],
    upcoming: dict[str, Wire],
    word: dict[str, Register],
    network: Gated,
) -> Instances:
    """As the gates turn, load the `upcoming` word. The first word is the seed."""
    parts = []
    for place, (name, field) in enumerate(word.items()):
        which = "the next" if name == "duration" else "this"
        state[name].note = "---- Table ----\n" * (place == 0) + f"The {name} of {which} segment."
        parts.append(register(clk, state[name], upcoming[name], gates.turn, gates.seed, field.seed))
    if network.packing:
        return parts, _packed(upcoming, state, network)
    for name, field in word.items():
        upcoming[name].note = f"What {name} takes as the gates turn."
        if "segment" in state:
            words = [0] * network.first_segment + field.at_turns[1:].tolist()
            parts.append(rom(upcoming[name], state["segment"], words))
        else:
            parts.append(constant(upcoming[name], field.at_turns[-1]))
    return parts


@block
def _packed(upcoming: dict[str, Wire], state: dict[str, Wire], network: Gated) -> Instances:
    flags = (flag(f"lut{number}", _PACKED * (number == 0)) for number in count())
    parts = []
    sources: dict[tuple[str, int], Wire] = {}
    for packing in network.packing:
        signals = [state[name](bit) for name, bit in packing.reads]
        signals += islice(flags, len(packing.luts.luts))
        if packing.luts.luts:
            parts.append(lut_network(signals, packing.luts))
        sources |= {
            bit: signals[i] for bit, i in zip(packing.drives, packing.luts.outputs, strict=True)
        }
    return parts, [
        join(field, [sources[name, bit] for bit in range(len(field))])
        for name, field in upcoming.items()
    ]


_PACKED = """\
---- Packed table ----
These LUTs give the next segment's word. They are right only as the gates turn, which leaves them \
free to read any state beside the segment counter. Build with --plain for a readable table."""
