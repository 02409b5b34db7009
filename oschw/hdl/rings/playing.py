"""The registers of the rings, and the stream that they feed."""

from dataclasses import dataclass

from myhdl import block

from oschw.hdl import registers
from oschw.hdl.logic import both, either, equals
from oschw.hdl.rings import blocks
from oschw.hdl.rings.datapath import Datapath, logic
from oschw.hdl.signals import Instances, Wire, flag, label_of, like, wire
from oschw.hdl.stepping import beat_each_step
from oschw.hdl.stream import Stream
from oschw.hdl.wiring import align, bit, copy, discard
from oschw.networks.rings import Rings
from oschw.networks.rings.cycle import Cycle
from oschw.networks.rings.nodes import Line, Node, Store, Timer, Values
from oschw.spec import Job


@dataclass(frozen=True)
class _Timing:
    """When the registers of one ring move, and what they load instead."""

    clk: Wire
    step: Wire
    load: Wire
    """Loads the state of the first sample."""
    hold: Wire | None
    """Loads the seeds, where `load` does not see to that."""


@block
def player(clk: Wire, rst: Wire, stream: Stream, network: Rings, job: Job) -> Instances:
    cycle = network.cycle(job)
    net = cycle.machine.net
    step = flag("step", "Every ring takes one step for each sample that is sent.")
    final = flag("final_sample", "The free rings are in the state of the period's last sample.")
    path = Datapath(cycle.machine)

    rings = {ring.name: ring for ring in network.fixed.rings}
    timings: dict[str, _Timing] = {}
    parts = [beat_each_step(clk, rst, stream, step, final, job.periodic)]
    for part in net.parts.values():
        if isinstance(part, Node):
            parts.append(logic(part, path))
            continue
        ring, load, causes = rings[part.ring], rst, []
        if ring.name not in timings:
            hold = path.read(net.holds[ring.name]) if ring.released_by else None
            if ring.restart or (hold is not None and _starts_at_seeds(cycle, ring.name)):
                load = flag(f"{ring.name}_load")
                causes.append(either(load, rst, final if ring.restart else hold))
                hold = hold if ring.restart else None
            timings[ring.name] = _Timing(clk, step, load, hold)
        parts += [_registers(part, path, cycle.start, timings[ring.name]), causes]

    for lane, name in zip(stream.lanes, net.outputs, strict=True):
        code = like(lane, "next")
        parts += [align(code, path.read(name, 0, len(code))), registers.hold(clk, lane, code, step)]
    parts.append(_mark(final, path))
    return parts, [discard(signal) for signal in path.partly_read()]


def _starts_at_seeds(cycle: Cycle, ring: str) -> bool:
    """Then a reset and a hold load the same values, through the flip-flops' own set and reset."""
    stores = [store for store in cycle.machine.net.stores if store.ring == ring]
    return all(store.seeds().items() <= cycle.start.items() for store in stores)


@block
def _registers(part: Store, path: Datapath, start: Values, timing: _Timing) -> Instances:
    q, source = path.signals[part.name], path.read(part.source)
    if isinstance(part, Timer):
        path.signals[part.count] = wire(f"{label_of(q)}_count", path.machine.words[part.count].bits)
        count = path.read(part.count)
        q_next, count_next = like(q, "next"), like(count, "next")
        return (
            _register(q, q_next, timing, start[part.name], part.seed),
            _register(count, count_next, timing, start[part.count], 0),
            blocks.timer(q_next, count_next, q, count, source, part.length),
        )
    if isinstance(part, Line):
        path.signals[part.stages] = wire(f"{label_of(q)}_stages", part.length * len(q))
        stages = path.read(part.stages)
        moved = like(stages, "next")
        first, seeds = (_packed(part, state, len(q)) for state in (start, part.seeds()))
        return (
            _stage(q, stages, part.length - 1),
            blocks.shifted_in(moved, stages, source),
            _register(stages, moved, timing, first, seeds),
        )
    return _register(q, source, timing, start[part.name], part.seed)


@block
def _register(q: Wire, d: Wire, timing: _Timing, start: int, seed: int) -> Instances:
    return blocks.store(timing.clk, q, d, timing.step, timing.load, start, timing.hold, seed)


def _packed(line: Line, state: Values, bits: int) -> int:
    values = (*state[line.stages], state[line.name])
    return sum(value % (1 << bits) << bits * stage for stage, value in enumerate(values))


@block
def _stage(out: Wire, stages: Wire, stage: int) -> Instances:
    pick = bit if isinstance(out.val, bool) else align
    return pick(out, stages, stage * len(out))


@block
def _mark(final: Wire, path: Datapath) -> Instances:
    parts, found = [], None
    for index, ((name, stage), value) in enumerate(path.machine.mark.items()):
        register = path.read(name)
        if stage is not None:
            line = path.signals[name.removesuffix(".stages")]
            stages, register = register, like(line, f"stage{stage}")
            parts.append(_stage(register, stages, stage))
        equal = like(final, f"part{index}")
        parts.append(equals(equal, register, value))
        if found is not None:
            earlier, equal = (found, equal), like(final, f"upto{index}")
            parts.append(both(equal, *earlier))
        found = equal
    return copy(final, found), parts
