"""A timing diagram of a core's stream: reset, the first beats, a stall and the end of a period."""

from dataclasses import dataclass
from itertools import groupby

from oschw.networks.design import Design

LEFT, RIGHT, TOP, ROW, HIGH, SLOPE = 118, 1030, 22, 30, 17, 3
"""Pixels."""


@dataclass(frozen=True)
class Clock:
    """The ports during one clock."""

    beat: str = ""
    """The name of the beat on offer, if there is one."""
    rst: bool = False
    trigger: bool = False
    ready: bool = True
    last: bool = False
    note: str = ""
    skipped: bool = False
    """It stands for any number of clocks."""


@dataclass(frozen=True)
class Wave:
    name: str
    y: float
    path: str
    values: tuple[tuple[str, float, str], ...] = ()
    """Of a bus: the outline of each value, its middle and its text."""


@dataclass(frozen=True)
class Diagram:
    height: int
    waves: list[Wave]
    clocks: list[tuple[float, float, Clock]]
    """Each with its left edge and its width."""


def clocks_of(design: Design) -> list[Clock]:
    job = design.job
    total, triggered = job.samples * job.beats, bool(job.controls and job.controls.trigger)
    slow = design.clocks > job.beats

    def beat(number: int, ready: bool = True, note: str = "") -> Clock:
        sample, channel = divmod(number, job.beats)
        name = f"s{sample}" + f" c{channel}" * (job.beats > 1)
        return Clock(name, ready=ready, last=number == total - 1, note=note)

    wait = [Clock(skipped=True)]
    clocks = [Clock(rst=True, note="reset")]
    clocks += [Clock(), Clock(trigger=True, note="start")] * triggered + wait
    for number in range(min(total, 3)):
        clocks += wait * (slow and number > 0)
        clocks += [beat(number, ready=False, note="stall")] * (number == 1) + [beat(number)]
    if total > 3:
        clocks += [*wait * (slow or total > 4), beat(total - 1)]
    if job.periodic and not triggered:
        return clocks + wait * slow + [beat(0, note="again")]
    return [*clocks, Clock(note="done")]


def diagram(design: Design) -> Diagram:
    clocks = clocks_of(design)
    width = (RIGHT - LEFT) // len(clocks)
    rows: dict[str, list[bool]] = {"rst": [c.rst for c in clocks]}
    if any(c.trigger for c in clocks):
        rows["trigger"] = [c.trigger for c in clocks]
    rows["m_axis_tvalid"] = [bool(c.beat) for c in clocks]
    rows["m_axis_tready"] = [c.ready for c in clocks]
    rows["m_axis_tlast"] = [c.last for c in clocks]

    waves = [_wire("clk", TOP, [True, False] * len(clocks), width / 2, 0)]
    for name, levels in rows.items():
        waves.append(_wire(name, TOP + ROW * len(waves), levels, width, SLOPE))
    waves.append(_bus("m_axis_tdata", TOP + ROW * len(waves), [c.beat for c in clocks], width))
    edges = [(float(LEFT + k * width), float(width), clock) for k, clock in enumerate(clocks)]
    return Diagram(TOP + ROW * len(waves), waves, edges)


def _wire(name: str, y: int, levels: list[bool], width: float, slope: int) -> Wave:
    points = []
    for k, level in enumerate(levels):
        rise = slope * (k > 0)
        points.append(f"{LEFT + k * width + rise:g} {y + HIGH * (not level)}h{width - rise:g}")
    return Wave(name, y, "M" + "L".join(points))


def _bus(name: str, y: int, texts: list[str], width: int) -> Wave:
    values, left = [], LEFT
    for text, same in groupby(texts):
        span = width * len(list(same))
        top, half = span - 2 * SLOPE, HIGH / 2
        outline = f"M{left} {y + half}l{SLOPE} -{half}h{top}l{SLOPE} {half}l-{SLOPE} {half}h-{top}z"
        values.append((outline, left + span / 2, text))
        left += span
    return Wave(name, y, "", tuple(values))
