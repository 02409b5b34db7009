"""What every reader returns: columns of numbers, with what the file says about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from oschw.records import Floats, Integers
from oschw.trajectory.units import split_title

Curve = Callable[[Floats], Floats]
"""From phases, 0 at the start and 1 at the end, to (phases, channels)."""


@dataclass(frozen=True, eq=False)
class Column:
    number: int
    """From 1, with text columns counted."""
    values: Floats
    """NaN where a cell is missing, and infinity where it holds something else than a number."""
    name: str = ""
    unit: str = ""
    kind: Literal["number", "clock", "date"] = "number"
    """Clocks and dates are in seconds."""
    faults: dict[int, str] = field(default_factory=dict)
    """The text of the first few cells that gave no number, by row."""

    @property
    def label(self) -> str:
        return repr(self.name) if self.name else f"column {self.number}"


@dataclass(frozen=True, eq=False)
class Table:
    origin: str
    """The file, as messages name it."""
    columns: tuple[Column, ...]
    lines: Integers | None = None
    """Each row's line in the file."""
    titled: int = 0
    """The columns that the header names, with those that were left out for holding no numbers."""
    channels_only: bool = False
    """The format has no time or index column, so none is looked for."""
    step: float | None = None
    """Seconds between rows, if the file states it."""
    time_unit: str | None = None
    """The unit of time, if the file states it elsewhere than in the column's title."""
    loops: bool | None = None
    """Whether the file says that it repeats."""
    closing_row: bool = False
    """The last row marks the end of the period, and takes no time of its own."""
    last_hold: float | None = None
    """Seconds for which the last row lasts, if the file states it."""
    curve: Curve | None = None
    """The exact shape, of which the rows are samples."""
    full_scale: float | None = None
    """The value at the end of the file's own word, if it has one, as sound does."""
    remarks: tuple[str, ...] = ()
    """What the reader assumed or left out."""

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    def place(self, row: int) -> str:
        return place(self.origin, self.lines, row)


def place(origin: str, lines: Integers | None, row: int) -> str:
    return f"{origin}, row {row + 1}" if lines is None else f"{origin}, line {lines[row]}"


def columns_of(matrix: Floats, titles: Sequence[str] = ()) -> tuple[Column, ...]:
    """The columns of a (rows, columns) array."""
    titles = titles or [""] * matrix.shape[1]
    return tuple(
        Column(number, np.asarray(values), *split_title(title))
        for number, (values, title) in enumerate(zip(matrix.T, titles, strict=True), 1)
    )
