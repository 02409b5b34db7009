"""What `oschw synth` found, for the terminal."""

import click

from oschw.report.console import new_table, plain_console
from oschw.synth import Synthesis
from oschw.text import counted, visible


def show(result: Synthesis) -> None:
    if area := result.area:
        figures = [
            f"{area.gates:,} gates and {area.flip_flops:,} flip-flops",
            f"about {area.square_microns:,} um^2",
            f"{area.filled:.0%} of {area.tiles} tiles",
        ]
    else:
        core = f" ({result.core_cells:,} in the core)" if result.core_cells else ""
        figures = [f"{result.cells:,} of {result.capacity:,} cells{core}"]
        figures += [counted(result.block_rams, "block RAM")] * bool(result.block_rams)
        figures += [f"up to {result.mhz:.1f} MHz"] if result.mhz else []
    click.echo(f"{result.module} on {result.part}: {', '.join(figures)}.")
    if result.pins:
        table = new_table("port", "pin", "on the board", "")
        for pin in result.pins:
            table.add_row(pin.port, pin.pin, pin.label, visible(pin.note))
        plain_console().print(table)
    for path in result.files:
        click.echo(f"Wrote {visible(path)}")
    if result.load:
        click.echo(f"To load the board: {visible(result.load)}")
