from typing import Any

import click

from oschw.cli.options import Sectioned, options_of
from oschw.cli.reporting import Outcome, reporting
from oschw.trajectory import ReadOptions


@click.command("inspect", cls=Sectioned)
@click.argument("file")
@options_of(ReadOptions)
@click.option("--plot", metavar="PICTURE", help="Draw what was read, to a .png, .svg or .pdf file.")
@reporting
def command(file: str, plot: str | None, **options: Any) -> Outcome:
    """Say what a file holds: rows, channels, time step, ranges and period. FILE may be -."""
    from oschw.options import parse
    from oschw.report import inspection, recording
    from oschw.trajectory import survey

    found = survey(file, parse(ReadOptions, options))
    if plot:
        recording.save_plot(found, plot)
    return Outcome(found.facts.model_dump(), lambda: inspection.show(found.facts))
