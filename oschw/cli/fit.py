from typing import Any

import click

from oschw.cli.options import Sectioned, options_of, output_option
from oschw.cli.reporting import Outcome, reporting
from oschw.options import Options


@click.command("fit", cls=Sectioned)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options_of(Options)
@output_option
@reporting
def command(files: tuple[str, ...], output: str | None, **options: Any) -> Outcome:
    """Read a trajectory, fit a network and write network.json."""
    from oschw import api
    from oschw.report.summary import summarize

    design = api.fit(*files, **options)
    path, report = api.save(design, output), summarize(design, verified=False)
    text = f"{report.description[0]}\nWrote {path}"
    return Outcome(report.model_dump() | {"file": str(path)}, lambda: click.echo(text))
