"""The comment at the top of a generated file."""

import textwrap
from importlib.metadata import version

from oschw.networks.design import Design
from oschw.quantities import hertz
from oschw.spec import Hdl
from oschw.stages import Stage
from oschw.text import pasteable, printable

WIDTH = 96


def comment(lines: list[str], hdl: Hdl = "verilog") -> str:
    marker = "--" if hdl == "vhdl" else "//"
    return "".join(f"{marker} {printable(line)}".rstrip() + "\n" for line in lines)


def core_header(design: Design) -> list[str]:
    job, errors = design.job, design.errors()
    several = {"all": "all channels, the first in the low bits", "channel": "one channel, in turn"}
    beat = several[job.beat] if len(job.channels) > 1 else "one sample"
    run = "repeats for ever" if job.periodic else "plays once after each reset"
    if job.controls and job.controls.trigger:
        run = "plays when triggered"
    clocks = design.clocks
    pace = f"For the file's duration, take samples at {hertz(job.rate, 7)}. " if job.rate else ""
    paragraphs = [
        f"{design.name}: {job.samples} samples of {len(job.channels)} x {job.bits} bits; {run}.",
        "",
        f"AXI4-Stream. A beat carries {beat}. m_axis_tlast marks the last beat of a period. "
        f"A sample takes {'one clock' if clocks == 1 else f'at most {clocks} clocks'}. "
        f"{pace}Reset is synchronous and active high.",
        "",
        *design.description,
    ]
    lines = _wrapped(paragraphs) + _controls(design)
    lines += ["", "value = code * scale + offset", ""]
    rows = [("channel", "scale", "offset", "tolerance", "worst error", "name")]
    for index, (channel, error) in enumerate(zip(job.channels, errors, strict=True)):
        name = f"{channel.name} ({channel.unit})" if channel.unit else channel.name
        scaling = (f"{channel.scale:.10g}", f"{channel.offset:.10g}")
        worst = f"{error.max_error:.4g} ({error.max_error_lsb:.2f} LSB)"
        rows.append((str(index), *scaling, f"{channel.tolerance:.4g}", worst, f'"{name}"'))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return lines + ["  ".join(map(str.ljust, row, widths)) for row in rows] + _origin(design)


def top_header(design: Design, name: str, stage: Stage) -> list[str]:
    jitter = float(stage.jitter)
    pace = (
        f"A sample comes every {stage.period} clocks"
        + (f" on average, with a jitter of {jitter:.4g} clocks" if jitter else "")
        + ". Reset is synchronous and active high"
        + (", and the controls are those of the core." if design.job.controls else ".")
    )
    rates = f"at {hertz(stage.rate)} from a clock of {hertz(stage.clock)}"
    return _wrapped(
        [f"{name}: plays {design.name} {rates}.", "", pace, "", *stage.describe()]
    ) + _origin(design)


def _wrapped(paragraphs: list[str]) -> list[str]:
    return [line for text in paragraphs for line in textwrap.wrap(printable(text), WIDTH) or [""]]


def _origin(design: Design) -> list[str]:
    made = f"Made by oschw {version('oschw')} and MyHDL. Use it on any terms."
    return [
        "",
        made,
        "To remake it, but for any later edits to network.json:",
        f"$ {pasteable(design.command)}",
    ]


def _controls(design: Design) -> list[str]:
    """A short datasheet of the control ports."""
    job, controls = design.job, design.job.controls
    if controls is None:
        return []
    lines = [""]
    for port in job.control_ports:
        wrapped = textwrap.wrap(printable(port.meaning), WIDTH - 9)
        lines += [f"{'' if row else port.name:9}{text}" for row, text in enumerate(wrapped)]
    if job.inner is None:
        return lines
    settings = [p.name for p in job.control_ports if p.name not in ("trigger", "burst", "sync")]
    per_sample = (
        f"The edge that puts a sample's last beat on the port reads {', '.join(settings)} for the "
        "next sample. For the first, they count as they stood "
        f"{'at the trigger' if controls.trigger else 'on the last clock of the reset'}."
    )
    notes = [
        "All inputs are synchronous to clk.",
        *["The trigger is read on every edge."] * controls.trigger,
        *[per_sample] * bool(settings),
        "Whatever the inputs do, two samples in a row differ by at most these LSBs, by channel: "
        f"{', '.join(map(str, design.step_bounds))}.",
    ]
    if len({len(target) for target in job.targets}) > 1:
        lengths = ", ".join(str(len(target)) for target in job.targets)
        notes.insert(0, f"The patterns take {lengths} samples.")
    return lines + _wrapped(["", " ".join(notes)])
