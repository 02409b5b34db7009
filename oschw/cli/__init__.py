"""The command line: options and exit status only."""

import json
from importlib import import_module
from typing import Any

import click

COMMANDS = {
    "build": "Read, fit, generate and verify.",
    "inspect": "Say what a file holds.",
    "fit": "Stop at network.json.",
    "generate": "Write the HDL and its testbench from a network.json.",
    "verify": "Run the testbench of a build folder.",
    "synth": "Count cells and find the clock rate, or make a bitstream.",
    "explore": "Plot size against tolerance, or build many files at once.",
    "study": "Reproduce the claims of the paper.",
}
"""Each has a module here that defines `command`."""


class _Commands(click.Group):
    """Imports only the command that is run, so that `oschw --help` answers at once."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if as_json:
                click.echo(json.dumps({"error": error.format_message(), "status": error.exit_code}))
            raise

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 done; 1 a check failed or the job cannot be met; "
    "2 bad input or usage; 3 a tool is missing.",
)
@click.version_option(package_name="oschw")
def main() -> None:
    """Turn a trajectory into the smallest verified circuit that plays it."""
