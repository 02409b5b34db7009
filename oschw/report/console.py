"""Terminal output in which users' text is never taken for markup."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table


def plain_console(**settings: Any) -> Console:
    return Console(markup=False, highlight=False, emoji=False, **settings)


def new_table(*words: str, numbers: tuple[str, ...] = ()) -> Table:
    """Columns of words, then columns of numbers. A narrow terminal folds a cell, and cuts none."""
    table = Table(box=box.SIMPLE_HEAD)
    for title in words:
        table.add_column(title, overflow="fold")
    for title in numbers:
        table.add_column(title, justify="right", overflow="fold")
    return table
