"""Cells that give no number: refused with their line, or bridged if that is asked for."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.records import Floats
from oschw.text import quoted
from oschw.trajectory.interpolation import interpolate
from oschw.trajectory.limits import MAX_MAGNITUDE
from oschw.trajectory.table import Column, Table

UNSET = "*"
"""In a keyframe file, a joint that this frame leaves on its way."""


def trimmed(table: Table) -> Table:
    """`table` without first and last rows that have a time and nothing else, as scopes write."""
    rest = table.columns[1:]
    if not rest or table.lines is None or not np.isnan(rest[0].values[[0, -1]]).any():
        return table
    blank = np.logical_and.reduce([np.isnan(column.values) for column in rest])
    blank[[row for column in rest for row in column.faults]] = False
    first, end = int(blank.argmin()), len(blank) - int(blank[::-1].argmin())
    if blank.all() or end - first == len(blank):
        return table
    log.warning(
        f"{table.place(0 if first else end)}: left out {len(blank) - end + first} rows at the ends "
        "that have no values"
    )
    columns = tuple(
        replace(c, values=c.values[first:end], faults={r - first: t for r, t in c.faults.items()})
        for c in table.columns
    )
    return replace(table, columns=columns, lines=table.lines[first:end])


def refuse_faults(
    table: Table, time: Column | None, channels: Sequence[Column], fill: bool
) -> None:
    """Report the first cell that should hold a number and does not."""
    found = []
    for column in filter(None, (time, *channels)):
        wrong = ~(np.abs(column.values) <= MAX_MAGNITUDE)
        gaps = np.isnan(column.values)
        if column is not time and (fill or UNSET in column.faults.values()) and not gaps.all():
            wrong &= ~gaps
        if wrong.any():
            found.append((int(wrong.argmax()), column.number, column))
    if not found:
        return
    row, _, column = min(found, key=lambda fault: fault[:2])
    value = column.values[row]
    text = column.faults.get(row, "" if table.lines is not None else str(value))
    if np.isfinite(value):
        cause = f"is {value:g}, beyond the limit of {MAX_MAGNITUDE:g}"
    else:
        noun = (
            "a time"
            if column.kind != "number"
            else "a number" + f" in {column.unit}" * bool(column.unit)
        )
        cause = f"holds {quoted(text)}, which is not {noun}" if text else "has no value"
    remedy = "correct the cell"
    if column is not time and np.isnan(column.values).all():
        remedy = "no row has one, so leave it out with --columns"
    elif column is not time and np.isnan(value):
        remedy += ", or interpolate with --fill-gaps"
    elif re.fullmatch(r"[+-]?\d*[.,]\d+", text) and np.isinf(value):
        remedy += f", or give --decimal {'comma' if ',' in text else 'point'}"
    elif table.lines is not None and row in (0, table.rows - 1) and table.rows > 1:
        rest = f":{table.lines[-2]}" if row else f"{table.lines[1]}:"
        remedy += f", or leave the line out with --lines {rest}"
    raise InputError(f"{table.place(row)}: {column.label} {cause}; {remedy}")


def bridged(values: Floats, positions: Floats) -> Floats:
    """One channel with its NaNs interpolated. At the ends, the nearest value holds."""
    known = ~np.isnan(values)
    if known.all():
        return values
    filled = values.copy()
    filled[~known] = interpolate(positions[known], values[known, None], positions[~known])[:, 0]
    return filled
