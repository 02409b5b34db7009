import click

from oschw.cli.reporting import Outcome, reporting


@click.command("verify")
@click.argument("folder", metavar="DIR")
@click.option(
    "--simulator",
    metavar="icarus|verilator|ghdl",
    help="By default Icarus, or Verilator for a long run if it is there; GHDL for VHDL.",
)
@click.option("--netlist", is_flag=True, help="Also run it on the synthesized iCE40 cells.")
@click.option(
    "--formal", is_flag=True, help="Also prove the stream rules for all stalls and resets."
)
@reporting
def command(folder: str, simulator: str | None, netlist: bool, formal: bool) -> Outcome:
    """Run the testbench of a build folder on the HDL that is in it."""
    from oschw.checking import verify
    from oschw.report.terminal import show

    result = verify(folder, simulator=simulator, netlist=netlist, formal=formal)

    def show_all() -> None:
        show(result)
        click.echo("\n".join(result.checks))

    return Outcome(result.model_dump(), show_all)
