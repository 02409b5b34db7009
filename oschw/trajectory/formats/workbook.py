"""Workbooks. A sheet is written out as text, and read like any other table."""

import csv
import io
import re
import zipfile
from datetime import timedelta
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum

from oschw.errors import InputError
from oschw.progress import log
from oschw.text import listed
from oschw.trajectory.formats.damage import damaged, unpacked_size
from oschw.trajectory.formats.dialect import Dialect, Row, decimal_mark
from oschw.trajectory.formats.text import read_text
from oschw.trajectory.limits import MAX_DOCUMENT_BYTES, MAX_SHEET_CELLS, require
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.table import Table

_SHORTER = "save the sheet as CSV"


def read_workbook(data: bytes, origin: str, options: ReadOptions) -> Table:
    require(origin, len(data), MAX_DOCUMENT_BYTES, "bytes", _SHORTER)
    with damaged(origin, "a workbook"):
        if data.startswith(b"PK"):
            require(origin, unpacked_size(data), MAX_DOCUMENT_BYTES, "bytes unpacked", _SHORTER)
            require(origin, _extent(data), MAX_SHEET_CELLS, "cells", "clear the far cells")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in _wanted(names, options.sheet, origin)
        }
    counts = {
        name: sum(type(cell) in (int, float) for row in rows for cell in row)
        for name, rows in sheets.items()
    }
    name = max(counts, key=lambda name: (counts[name], len(sheets[name])))
    if rivals := [repr(n) for n in counts if n != name and 10 * counts[n] > counts[name]]:
        log.warning(
            f"{origin}: took sheet {name!r} and not {listed(rivals)}; --sheet picks another"
        )

    where = f"{origin}, sheet {name!r}" if len(names) > 1 else origin
    mark = _typed_mark(sheets[name], options.decimal, where) if counts[name] else "."
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([_text(cell, mark) for cell in row] for row in sheets[name])
    text.seek(0)
    dialect = Dialect("\t", mark) if counts[name] else None
    return read_text(text, where, options, dialect)


def _wanted(names: list[str], sheet: str | None, origin: str) -> list[str]:
    wanted = [name for name in names if sheet is None or name.casefold() == sheet.casefold()]
    wanted = wanted or [name for k, name in enumerate(names, 1) if str(k) == sheet]
    if not wanted:
        known = listed([repr(name) for name in names], 12) or "none"
        raise InputError(f"{origin}: no sheet {sheet or 'of cells'}; its sheets are {known}")
    return wanted


def _extent(data: bytes) -> int:
    """The cells up to the farthest used one, all of which the library would hold in memory."""
    total = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if "worksheets/" in name.lower() and name.endswith(".xml"):
                xml = archive.read(name)
                # A cell without content, as formatting leaves it, closes its own tag.
                used = re.findall(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>/]{0,200}>', xml)
                letters = max({cell[0] for cell in used}, key=lambda c: (len(c), c), default=b"")
                width = sum((letter - 64) * 26**k for k, letter in enumerate(letters[::-1]))
                total += width * max((int(cell[1]) for cell in used), default=0)
    return total


def _typed_mark(sheet: list[list[Any]], decimal: str | None, origin: str) -> str:
    """The decimal mark of the numbers that were typed in as text."""
    if decimal:
        return "," if decimal == "comma" else "."
    typed = ([cell.strip() for cell in row if isinstance(cell, str)] for row in sheet)
    rows = [Row(line, "\t".join(cells), cells) for line, cells in enumerate(typed, 1) if cells]
    return decimal_mark(rows, "\t", origin)


def _text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return " ".join(str(cell).split())
