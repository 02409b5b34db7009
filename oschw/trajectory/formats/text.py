"""Tables of text, whatever their separator, and whatever stands above, beside and below them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import TextIO

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.trajectory.formats.body import Body
from oschw.trajectory.formats.cells import Kind, read_cell
from oschw.trajectory.formats.dialect import SEPARATORS, SPACES, Dialect, sniff, split
from oschw.trajectory.formats.layout import find_layout
from oschw.trajectory.formats.settings import Settings
from oschw.trajectory.limits import MAX_LINE, require
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.table import Column, Table

CHUNK = 1 << 18
"""Characters that are parsed at once."""
HEAD = 1000
"""Lines from which the layout is judged."""
LONG_ROW = 16
"""A file of one row with this many numbers is one channel."""
_NOT_AN_ANGLE = re.compile(
    r"_t[xyz]\b|_[vp][xyz]$|time|force|torque|moment|speed|activation|length", re.I
)

Chunk = tuple[int, list[str]]
"""The number of the first line, and the lines."""


def read_text(
    stream: TextIO, origin: str, options: ReadOptions, dialect: Dialect | None = None
) -> Table:
    skipped: list[str] = []
    chunks = _between(_chunks(stream, origin), options.lines, skipped)
    first, lines = next(chunks, (1, []))
    if options.lines and not lines:
        raise InputError(f"{origin}: --lines starts at {options.lines[0]}, past the last line")
    if len(lines) <= HEAD:
        lines += next(chunks, (0, []))[1]
    remarks: tuple[str, ...] = ()
    numbers = None
    if column := _one_long_row(lines):
        lines, numbers = column, np.full(len(column), first)
        remarks = ("took the one row as one channel",)

    head = lines[:HEAD]
    dialect = dialect or sniff(head, first, options.decimal, origin)
    above = list(dialect.rows(skipped, first - len(skipped), origin))
    rows = list(dialect.rows(head, first, origin))
    layout = find_layout(rows, above, dialect, options.fill_gaps, origin)

    body = Body(origin, dialect, layout)
    start = (layout.first_line, lines[layout.first_line - first :])
    for chunk, following in pairwise(chain([start], chunks, [None])):
        assert chunk is not None
        body.add(chunk[1], chunk[0], last_chunk=following is None)
    columns, places = body.finish()
    if not (layout.titled or options.columns) and _runs_on(columns):
        raise InputError(
            f"{origin}: each row runs on into the next, like one channel written {len(columns)} to "
            f"a line; save one sample to a line, or give --columns 1-{len(columns)} for channels"
        )
    if len(columns) > 2 and [c.values[0] for c in columns] == list(range(len(columns))):
        titles = rows[[row.line for row in rows].index(layout.first_line)].cells
        if not columns[0].name and all(map(str.isdigit, titles)):
            log.warning(
                f"{origin}, line {places[0]}: took 0, 1, 2... as data; "
                f"if they number the columns, give --lines {places[0] + 1}:"
            )
    return Table(
        origin,
        _described(columns, layout.settings),
        places if numbers is None else numbers,
        step=layout.settings.step,
        titled=layout.titled,
        time_unit=layout.settings.time_unit,
        remarks=(*remarks, *["decimal commas"] * (dialect.mark == ","), *layout.remarks),
    )


def _chunks(stream: TextIO, origin: str) -> Iterator[Chunk]:
    first = 1
    while text := stream.read(CHUNK):
        rest = stream.readline(MAX_LINE + 1)
        where = f"{origin}, line {first + text.count(chr(10))}"
        require(where, len(rest), MAX_LINE, "characters", "give one row to each instant")
        text += rest
        if text.count('"') % 2:  # a quoted text goes on in the next line
            text += stream.readline(MAX_LINE)
        lines = [line + "\n" for line in text.removesuffix("\n").split("\n")]
        yield first, lines
        first += len(lines)


def _between(
    chunks: Iterator[Chunk], ends: tuple[int, int] | None, skipped: list[str]
) -> Iterator[Chunk]:
    """The lines within `ends`. Of those before, `skipped` gets the ones that may hold titles."""
    for first, lines in chunks:
        if ends is None:
            yield first, lines
            continue
        if first > ends[1]:
            return
        before = max(ends[0] - first, 0)
        skipped += lines[:before]
        del skipped[HEAD // 2 : -HEAD // 2]
        if kept := lines[before : ends[1] - first + 1]:
            yield first + before, kept


def _one_long_row(lines: list[str]) -> list[str] | None:
    """The numbers of a file that is a single long row, one to a line."""
    filled = [line for line in lines if not line.isspace()]
    if len(filled) != 1:
        return None
    separator = next((sign for sign in SEPARATORS if sign in filled[0]), SPACES)
    cells = split(filled[0].replace('"', "").strip().removesuffix(separator), separator)
    numeric = all(Kind.NUMBER in (read_cell(c, ".").kind, read_cell(c, ",").kind) for c in cells)
    return [cell + "\n" for cell in cells] if numeric and len(cells) >= LONG_ROW else None


def _runs_on(columns: tuple[Column, ...]) -> bool:
    """Whether the table is far smoother read along its rows, end to end, than down its columns."""
    if len(columns) < 8:
        return False
    values = np.column_stack([column.values[:HEAD] for column in columns])
    values = values[np.isfinite(values).all(axis=1)]
    if len(values) < 4:
        return False
    along, down = (np.abs(np.diff(values, axis=axis)).mean() for axis in (1, 0))
    return bool(np.abs(values[1:, 0] - values[:-1, -1]).mean() < 2.5 * along < 0.8 * down)


def _described(columns: tuple[Column, ...], settings: Settings) -> tuple[Column, ...]:
    """The columns, with the units and the name that the settings give them."""
    described = []
    for column in columns:
        angle = "" if _NOT_AN_ANGLE.search(column.name) else settings.angle_unit
        # The first of several columns is time, to which the channels' unit does not apply.
        stated = settings.unit if column is not columns[0] or len(columns) == 1 else ""
        described.append(replace(column, unit=column.unit or stated or angle))
    if len(columns) <= 2 and not columns[-1].name:
        described[-1] = replace(described[-1], name=settings.source)
    return tuple(described)
