from contextlib import AbstractContextManager, nullcontext
from typing import Any

import click

from oschw.cli.options import Sectioned, options_of
from oschw.cli.reporting import Outcome, reporting
from oschw.errors import InputError
from oschw.explore import cluster, explore, processes
from oschw.explore.options import ExploreOptions
from oschw.explore.terminal import show
from oschw.options import Options
from oschw.text import visible


@click.command("explore", cls=Sectioned)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options_of(ExploreOptions, Options)
@click.option("--output", "-o", metavar="DIR", default="build", show_default=True)
@click.option("--jobs", "-j", type=click.IntRange(1), help="Fits at a time.  [default: each CPU]")
@click.option("--scheduler", metavar="ADDRESS", help="Fit on the Dask cluster at this address.")
@click.option("--no-verify", is_flag=True, help="With --build, do not run the testbenches.")
@reporting
def command(
    files: tuple[str, ...], jobs: int | None, scheduler: str | None, no_verify: bool, **options: Any
) -> Outcome:
    """Plot cells against tolerance for each network, or build many files at once.

    Each FILE is explored on its own, and a folder stands for the files in it. One that fails does
    not stop the rest.
    """
    if jobs and scheduler:
        raise InputError("--jobs is for this machine, and --scheduler for a cluster; give one")
    workers: AbstractContextManager[Any] = (
        cluster(scheduler) if scheduler else nullcontext() if jobs == 1 else processes(jobs)
    )
    with workers as executor:
        found = explore(*files, executor=executor, verify=not no_verify, **options)
    errors = [file.error for file in found.files if file.error]
    for error in errors:
        click.echo(f"error: {visible(error)}", err=True)
    ending = {"status": found.status} | ({"error": "\n".join(errors)} if errors else {})
    return Outcome(found.model_dump() | ending, lambda: show(found), found.status)
