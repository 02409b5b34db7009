import click

from oschw.cli.reporting import Outcome, reporting
from oschw.report.synthesis import show
from oschw.synth import synthesize


@click.command("synth")
@click.argument("folder", metavar="DIR")
@click.option(
    "--part",
    metavar="NAME[:PACKAGE]",
    help="The FPGA, such as up5k, hx8k:ct256, lfe5u-25f or gw1nr-9.  [default: hx8k]",
)
@click.option(
    "--board",
    metavar="icebreaker|ulx3s|tangnano9k|tinytapeout",
    help="Make a bitstream for this board, or a Tiny Tapeout project with its area.",
)
@click.option("--pins", metavar="FILE", help="Make a bitstream with your .pcf, .lpf or .cst file.")
@reporting
def command(folder: str, part: str | None, board: str | None, pins: str | None) -> Outcome:
    """Count the cells of a build folder and find its clock rate, or make a bitstream."""
    result = synthesize(folder, part=part, board=board, pins=pins)
    return Outcome(result.model_dump(), lambda: show(result))
