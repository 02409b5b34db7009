"""The options that steer how a file becomes a trajectory."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from oschw.quantities import Seconds, items, quantity, span
from oschw.records import Record
from oschw.trajectory.units import SECONDS, unit_of


def _auto_or_length(value: Any) -> Any:
    if value == "auto":
        return value
    try:
        length = quantity(value, "s")
    except (ValueError, TypeError):
        length = 0.0
    if not 0 < length < float("inf"):
        raise ValueError("must be auto, a time such as 40ms, or rows if the file has no time")
    return length


def _line_range(value: Any) -> Any:
    first, last = span(value)
    ends = int(first or 1), int(last or 1 << 62)
    if not 1 <= ends[0] <= ends[1]:
        raise ValueError("must be FIRST:LAST, counted from 1, such as 5:200, 5: or :200")
    return ends


def _time_unit(text: str) -> str:
    if (unit := unit_of(text)) not in SECONDS:
        raise ValueError(f"must be one of {', '.join(SECONDS)}")
    return str(unit)


AutoOrLength = Annotated[Literal["auto"] | float, PlainValidator(_auto_or_length)]
Label = Annotated[str, BeforeValidator(str)]


class ReadOptions(Record, title="Reading the file"):
    periodic: bool | None = None
    """Repeat, or play once and stop. By default, periodic if the ends join in motion."""
    cycle: AutoOrLength | None = None
    """auto or a period: take the mean cycle of a longer recording. Without time, it is in rows."""
    close_loop: bool = False
    """Spread a gap between the ends over the period."""
    columns: Annotated[tuple[str, ...], BeforeValidator(items), Field(min_length=1)] | None = None
    """The channels, by name or by column number from 1, such as hip,knee or 2,5-7 or 'Left*'."""
    duration: Seconds | None = None
    """The length of one period or of the run, such as 1.5s, or a pitch such as 440Hz. By
    default, the file's."""
    smooth: AutoOrLength | None = None
    """auto, or a time such as 20ms (rows, without time): remove ripples shorter than this."""
    fill_gaps: bool = False
    """Interpolate across empty and NaN cells."""
    keep_wraps: bool = False
    """Leave the jumps in angles that wrap at a whole turn."""
    time: Label | None = None
    """The column that holds time, by name or number, or none."""
    time_unit: Annotated[str, AfterValidator(_time_unit)] | None = None
    """The unit of the time column, such as ms. By default the file's, or else seconds."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark, for a file in which 1,234 could be either."""
    lines: Annotated[tuple[int, int], BeforeValidator(_line_range)] | None = None
    """FIRST:LAST, the lines of a text file or sheet that hold the data. Either may be left out."""
    sheet: Label | None = None
    """The sheet of a workbook, by name or number. By default, the one with the most numbers."""
