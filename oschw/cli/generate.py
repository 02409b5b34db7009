import click

from oschw.cli.build import built
from oschw.cli.options import output_option
from oschw.cli.reporting import Outcome, reporting


@click.command("generate")
@click.argument("network")
@output_option
@reporting
def command(network: str, output: str | None) -> Outcome:
    """Write the HDL and its testbench from NETWORK, a network.json."""
    from oschw import api

    return built(api.generate(network, output=output))
