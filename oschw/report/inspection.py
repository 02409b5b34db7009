"""What `oschw inspect` found, for the terminal."""

from oschw.report.console import new_table, plain_console
from oschw.text import visible
from oschw.trajectory import Inspection
from oschw.trajectory.units import seconds_text


def show(facts: Inspection) -> None:
    def length(value: float) -> str:
        return f"{value:.5g} rows" if facts.step is None else seconds_text(value)

    spacing = "" if facts.spacing == "even" else f", {facts.spacing}"
    period = "none found" if facts.period is None else length(facts.period)
    if facts.cycles and facts.cycles > 1:
        period += f" ({facts.cycles} whole cycles"
        period += f", spread {length(facts.period_spread)})" if facts.period_spread else ")"
    console = plain_console()
    console.print(f"rows    {facts.rows}")
    console.print(f"step    {'no time' if facts.step is None else length(facts.step)}{spacing}")
    console.print(f"period  {period}")
    console.print(f"plays   {'periodically' if facts.periodic else 'once'}")

    has_spread = facts.channels[0].spread is not None
    table = new_table(
        "channel", "unit", numbers=("min", "max", "noise", *["cycle spread"] * has_spread)
    )
    for c in facts.channels:
        noise = f"{c.noise:g}" if c.noise > 1e-6 * (c.max - c.min) else ""
        last = ["constant" if c.min == c.max else noise, *[f"{c.spread}"] * has_spread]
        table.add_row(visible(c.name), visible(c.unit), f"{c.min:.6g}", f"{c.max:.6g}", *last)
    console.print(table)
