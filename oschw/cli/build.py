from typing import TYPE_CHECKING, Any

import click

from oschw.cli.options import Sectioned, options_of, output_option
from oschw.cli.reporting import Outcome, reporting
from oschw.options import Options

if TYPE_CHECKING:
    from oschw.api import Build


@click.command("build", cls=Sectioned)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options_of(Options)
@output_option
@click.option("--no-verify", is_flag=True, help="Do not run the testbench. The report says so.")
@reporting
def command(files: tuple[str, ...], no_verify: bool, **options: Any) -> Outcome:
    """Read a trajectory, fit a network, generate its core and verify it."""
    from oschw import api

    return built(api.build(*files, verify=not no_verify, **options))


def built(build: "Build") -> Outcome:
    from oschw.report.terminal import show

    def tell() -> None:
        show(build.report)
        click.echo(f"Wrote {build.folder}")

    return Outcome(build.report.model_dump() | {"folder": str(build.folder)}, tell)
