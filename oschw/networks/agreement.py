"""Whether the parts of a design agree. Planning sees to that, but a file may have been edited."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oschw.networks.design import Design


def disagreements(design: Design) -> Iterator[str]:
    """Each check counts on those before it, so take only the first."""
    job, stage, count = design.job, design.stage, len(design.job.channels)
    if all(port.output for port in job.control_ports) != (job.inner is None):
        yield "job.inner and the inputs in job.controls go together"
    if job.controls and (park := job.controls.park) is not None:
        half = 1 << job.bits - 1
        if len(park) != count or not all(-half <= code < half for code in park):
            yield f"job.controls.park needs a code from {-half} to {half - 1} for each channel"
    if design.played.shape != job.network_job.target.shape:
        yield f"its network plays {design.played.shape}, not {job.network_job.target.shape}"
    if (clocks := design.clocks) > job.clocks_per_sample:
        yield f"job.clocks_per_sample is {job.clocks_per_sample}, and the core takes {clocks}"
    if stage is None:
        return
    wanted = {"clock": job.clock, "rate": job.rate, "channels": count, "bits": job.bits}
    for name, value in wanted.items():
        if getattr(stage, name) != value:
            yield f"stage.{name} is {getattr(stage, name)}, and the job's is {value}"
    if (needed := stage.nearest_period(clocks)) != stage.period:
        yield f"the stage needs {needed} clocks a sample, not {stage.period}"
    stage.check(job)
