"""The content of `report.json`."""

from dataclasses import asdict
from typing import Any

from oschw.folder.paths import REPORT
from oschw.networks.design import Design
from oschw.records import Record
from oschw.report.controls import ControlReport, control_report
from oschw.report.page import page
from oschw.report.table import PlainTable, plain_table
from oschw.spec import Channel

PAGE_NAME = "report.html"


class ChannelReport(Channel):
    """A channel and its errors, in the file's units and in LSBs."""

    max_error: float
    max_error_lsb: float
    mean_error: float
    mean_error_lsb: float


class Report(Record):
    name: str
    network: str
    description: tuple[str, ...]
    units: int
    estimated_cells: int
    """iCE40 logic cells. `oschw synth` measures them."""
    plain_table: PlainTable
    samples: int
    rate: float | None
    """The samples a second at which the trajectory has its duration, if it has one."""
    periodic: bool
    bits: int
    lanes: int
    clocks_per_sample: int
    """The most that the core takes, which may be fewer than the job allows."""
    verified: bool
    channels: tuple[ChannelReport, ...]
    controls: ControlReport | None = None
    stage: dict[str, Any] | None = None


def summarize(design: Design, verified: bool) -> Report:
    job, network = design.job, design.network
    return Report(
        name=design.name,
        network=network.kind,
        description=tuple(design.description),
        units=network.units,
        estimated_cells=round(design.cells),
        plain_table=plain_table(job),
        samples=job.samples,
        rate=job.rate,
        periodic=job.periodic,
        bits=job.bits,
        lanes=job.lanes,
        clocks_per_sample=design.clocks,
        verified=verified,
        controls=control_report(design),
        stage=design.stage.figures() if design.stage else None,
        channels=tuple(
            ChannelReport(**channel.model_dump(), **asdict(error))
            for channel, error in zip(job.channels, design.errors(), strict=True)
        ),
    )


def report_files(design: Design, report: Report) -> dict[str, str]:
    return {REPORT: report.model_dump_json(indent=1) + "\n", PAGE_NAME: page(design, report)}
