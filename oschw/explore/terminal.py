"""An exploration for the terminal."""

from itertools import groupby

from rich.console import Console
from rich.text import Text

from oschw.explore.options import typed
from oschw.explore.results import Exploration, Explored
from oschw.networks import KINDS
from oschw.report.console import new_table, plain_console
from oschw.text import counted, visible


def show(found: Exploration) -> None:
    console = plain_console(soft_wrap=True)
    for file in found.files:
        if file.plot:
            _show_points(console, found, file)
    built = new_table("file", "network", f"cells, {found.cells}", "verified", "folder")
    for file in found.files:
        if core := file.built:
            state = "yes" if core.verified else "no"
            built.add_row(
                visible(file.file), core.network, f"{core.cells}", state, visible(core.folder)
            )
    if built.rows:
        console.print(built)
    if failed := sum(bool(file.error) for file in found.files):
        console.print(f"{failed} of {counted(len(found.files), 'file')} failed.")


def _show_points(console: Console, found: Exploration, file: Explored) -> None:
    console.print(f"{file.name}: iCE40 logic cells, {found.cells}, at {found.effort} effort.")
    kinds = [kind for kind in KINDS if any(point.network == kind for point in file.points)]
    table = new_table(numbers=("tolerance", *kinds, "plain table, estimated"))
    for tolerance, group in groupby(file.points, lambda point: point.tolerance):
        points = list(group)
        least = min((point.cells for point in points if point.cells is not None), default=None)
        cells = {
            p.network: Text("-") if p.problem else Text(f"{p.cells}", "bold" * (p.cells == least))
            for p in points
        }
        plain = str(points[0].table_cells or "-")
        table.add_row(typed(tolerance, found.percent), *(cells.get(k, "") for k in kinds), plain)
    console.print(table)
    for kind in kinds:
        if point := next((p for p in file.points if p.network == kind and p.problem), None):
            where = f"{kind} at {typed(point.tolerance, found.percent)}"
            console.print(visible(f"- {where}: {point.problem}"))
    if best := file.best:
        about = "about " * (found.cells == "estimated")
        console.print(
            f"The best accuracy in {found.budget} cells is {typed(best.tolerance, found.percent)}: "
            f"{best.network}, in {about}{best.cells}."
            + " --synth would measure them."
            * bool(about)
        )
        console.print(visible(f"  {best.command}"))
    console.print(visible(f"Wrote {file.plot}\n"))
