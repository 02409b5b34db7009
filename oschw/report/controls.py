"""What a report says of the run-time controls."""

from dataclasses import asdict
from typing import Any

import numpy as np

from oschw.networks.design import Design
from oschw.records import Record
from oschw.text import visible


class PatternReport(Record):
    name: str
    samples: int
    max_error: tuple[float, ...]
    """By channel, in the file's units."""


class ControlReport(Record):
    ports: tuple[dict[str, Any], ...]
    patterns: tuple[PatternReport, ...]
    fade: int | None
    ramp: int | None
    slots: int
    """The phases of a period that the core can play. Each sample is the nearest of them."""
    max_step: tuple[float, ...]
    """By channel, in the file's units: the most between two samples, whatever the inputs do."""
    max_step_lsb: tuple[int, ...]

    def summary(self) -> str:
        lines = [f"{port['name']}: {port['meaning']}" for port in self.ports]
        if len({pattern.samples for pattern in self.patterns}) > 1:
            lines.append(f"Samples: {', '.join(f'{p.name} {p.samples}' for p in self.patterns)}.")
        lines.append(
            f"Whatever the inputs do, no step between samples exceeds {max(self.max_step):.4g} "
            f"({max(self.max_step_lsb)} LSB)."
        )
        return visible("\n".join(lines))


def control_report(design: Design) -> ControlReport | None:
    job, controls = design.job, design.job.controls
    if controls is None:
        return None
    patterns = zip(controls.names, job.targets, design.patterns, strict=True)
    return ControlReport(
        ports=[asdict(port) for port in job.control_ports],
        patterns=[
            PatternReport(
                name=name,
                samples=len(target),
                max_error=np.abs(job.to_values(codes) - target).max(axis=0).tolist(),
            )
            for name, target, codes in patterns
        ],
        fade=controls.fade if controls.others else None,
        ramp=controls.ramp if controls.ramps else None,
        slots=job.network_job.samples,
        max_step=(design.step_bounds * job.scales).tolist(),
        max_step_lsb=design.step_bounds.tolist(),
    )
