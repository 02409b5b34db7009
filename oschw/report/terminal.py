"""A report for the terminal."""

from oschw.quantities import hertz
from oschw.report.console import new_table, plain_console
from oschw.report.summary import Report
from oschw.text import counted, visible
from oschw.trajectory.units import seconds_text


def show(report: Report) -> None:
    console = plain_console()
    run = "periodic" if report.periodic else "played once"
    pace = f" at {hertz(report.rate, 6)}" if report.rate else ""
    console.print(
        f"{report.name}: {counted(report.samples, 'sample')}{pace}, {run}; {report.network} "
        f"network, about {report.estimated_cells} iCE40 cells."
    )
    table = new_table("channel", numbers=("tolerance", "worst error", "in LSBs", "mean error"))
    for c in report.channels:
        table.add_row(
            visible(f"{c.name} ({c.unit})" if c.unit else c.name),
            f"{c.tolerance:.4g}{'*' if c.floored else ''}",
            f"{c.max_error:.4g}",
            f"{c.max_error_lsb:.2f}",
            f"{c.mean_error:+.2g}",
        )
    console.print(table)
    if any(channel.floored for channel in report.channels):
        console.print("* One LSB: the channel is constant, or much narrower than the widest.")
    plain = report.plain_table
    in_ram = f", or {plain.cells_beside_ram} beside {counted(plain.block_rams, 'block RAM')}"
    in_ram *= bool(plain.block_rams)
    console.print(f"A plain table would take about {plain.cells_in_logic} cells{in_ram}.")
    if report.controls:
        console.print(report.controls.summary())
    if report.stage:
        what, jitter = report.stage["description"][0], report.stage["jitter"]
        steady = f"Jitter: {seconds_text(jitter)}." if jitter else "No jitter."
        console.print(f"{report.name}_top: {what} {steady}")
    if report.verified:
        console.print("Verified in simulation: every sample of the HDL is within its tolerance.")
    else:
        console.print("Not verified: no simulator has run this core.")
