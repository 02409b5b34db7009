"""NAME_top with its ports wired to pins."""

from collections.abc import Sequence
from dataclasses import dataclass

from myhdl import always, always_comb, block, intbv

from oschw.hdl import top
from oschw.hdl.instance import instance
from oschw.hdl.signals import Instances, Wire, flag, like, wire
from oschw.hdl.wiring import bit, constant, copy, discard, join
from oschw.spec import Job
from oschw.stages import Stage


@dataclass(frozen=True)
class Input:
    """How `rst` or a control reaches NAME_top from its pins."""

    name: str
    bits: int
    rest: int = 0
    low: bool = False
    """The pins are active low, and their port ends in `_n`."""
    relative: bool = False
    """An active pin flips its bit of the resting value, so that idle pins leave it at rest."""
    settles: bool = False
    """A value counts only once it is steady: a switch bounces, and a bus's bits are skewed."""

    @property
    def port(self) -> str:
        return f"{self.name}_n" if self.low else self.name


def inputs_of(job: Job) -> list[Input]:
    found = [Input(c.name, c.bits or 1, c.rest) for c in job.control_ports if not c.output]
    return [Input("rst", 1), *found]


def outputs_of(job: Job, stage: Stage) -> dict[str, int]:
    """The stage's pins and then `sync`, each with its width."""
    ports, names = top.ports(job, stage), top.outputs(job, stage)
    return {name: len(ports[name]) for name in sorted(names, key=lambda n: n not in stage.pins)}


def board_ports(job: Job, stage: Stage, wired: Sequence[Input]) -> dict[str, Wire]:
    """A port of one bit is a plain wire, because pin files disagree on how to index one."""
    widths = {"clk": 1} | {each.port: each.bits for each in wired} | outputs_of(job, stage)
    return {name: flag(name) if bits == 1 else wire(name, bits) for name, bits in widths.items()}


@block
def wired_top(
    port: dict[str, Wire],
    module: str,
    job: Job,
    stage: Stage,
    wired: Sequence[Input],
    look: Wire,
    starting: Wire,
) -> Instances:
    clk, pressed = port["clk"], flag("reset_pin")
    inner, outputs = top.ports(job, stage), top.outputs(job, stage)
    inner = {name: like(s, "inner") for name, s in inner.items()} | {"clk": clk}
    reset, given = inner["rst"], {each.name: each for each in wired}
    parts = [] if any(each.settles for each in wired) else [discard(look)]
    for each in inputs_of(job):
        value = pressed if each.name == "rst" else inner[each.name]
        if each.name in given:
            source = given[each.name]
            parts.append(_synchronise(clk, value, port[source.port], source, look))
        else:
            parts.append(constant(value, each.rest))
    for name in outputs:
        alone = isinstance(port[name].val, bool) and not isinstance(inner[name].val, bool)
        parts.append(bit(port[name], inner[name], 0) if alone else copy(port[name], inner[name]))

    @always_comb
    def resets() -> None:
        reset.next = pressed or starting

    return instance(module, inner, outputs), resets, parts


@block
def _synchronise(clk: Wire, out: Wire, pins: Wire, source: Input, look: Wire) -> Instances:
    bits, name = source.bits, source.name
    flips = ((1 << bits) - 1) * source.low ^ source.rest * source.relative
    first, second, seen, steady = (
        flag(f"{name}_{step}") if bits == 1 else wire(f"{name}_{step}", bits)
        for step in ("metastable", "synchronous", "seen", "steady")
    )
    flip = bool(flips)

    @always(clk.posedge)
    def synchronise_wire() -> None:
        first.next = pins != flip
        second.next = first

    @always(clk.posedge)
    def synchronise_bus() -> None:
        first.next = pins ^ intbv(flips)[bits:]
        second.next = first

    @always(clk.posedge)
    def settle() -> None:
        if look:
            seen.next = second
            if seen == second:
                steady.next = seen

    return (
        synchronise_wire if bits == 1 else synchronise_bus,
        [settle] if source.settles else [],
        join(out, [steady if source.settles else second]),
    )
