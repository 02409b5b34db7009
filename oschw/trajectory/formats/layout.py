"""Where the data stands in a table: its first line, and the columns that hold values."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from oschw.errors import InputError
from oschw.progress import log
from oschw.text import listed, quoted
from oschw.trajectory.formats.cells import VALUES, Cell, Kind, is_comment, read_cell
from oschw.trajectory.formats.dialect import Dialect, Row
from oschw.trajectory.formats.settings import Settings, is_label, read_settings
from oschw.trajectory.formats.titles import read_titles
from oschw.trajectory.limits import require_shape
from oschw.trajectory.units import unit_of

_EMPTY = Cell(Kind.EMPTY)
_PREFIXED = re.compile(r"[+-]?[\d.]+([fpnuµμmk]|meg)", re.I)


@dataclass(frozen=True)
class Field:
    """A column that holds values."""

    place: int
    name: str
    unit: str
    clock: bool
    suffix: str
    """The unit that each cell carries, as in `1.5 V`."""


@dataclass(frozen=True)
class Layout:
    first_line: int
    fields: tuple[Field, ...]
    spare: int | None
    """The place after the last column, where a number shows that a row has a cell too many."""
    settings: Settings
    remarks: tuple[str, ...]
    titled: int
    """The columns that have a title, whatever they hold."""


@dataclass(frozen=True)
class _Line:
    row: Row
    cells: list[Cell]

    def at(self, place: int) -> Cell:
        return self.cells[place] if place < len(self.cells) else _EMPTY

    def text(self, place: int) -> str:
        return self.row.cells[place] if place < len(self.cells) else ""

    def count(self, places: Sequence[int]) -> int:
        return sum(self.at(place).kind in VALUES for place in places)

    @property
    def values(self) -> int:
        return sum(cell.kind in VALUES for cell in self.cells)

    @property
    def labelled(self) -> bool:
        return next(cell.kind for cell in self.cells if cell.kind is not Kind.EMPTY) is Kind.TEXT


def find_layout(
    rows: list[Row], skipped: list[Row], dialect: Dialect, fill_gaps: bool, origin: str
) -> Layout:
    """The layout of a table that starts with `rows`, below lines that the user has `skipped`."""
    require_shape(origin, 1, max((len(row.cells) for row in rows), default=0))
    lines = _read(rows, dialect)
    block = _main_block(lines)
    places = _value_places(block)
    if not places:
        raise InputError(_no_numbers(rows, origin))
    start = _first_row(lines, block, places)
    body = [line for line in block if line.row.line >= start] or block
    data = {line.row.line for line in _read(skipped, dialect) if _is_data(line, places)}
    above = [row for row in skipped + rows if row.line < start and row.line not in data]
    width = max(len(line.cells) for line in body)
    filled = [k for k in range(width) if k in places or _share(body, k) > 0.5]
    titles = read_titles(above, places, filled, dialect)

    sparse, remarks = _other_columns(body, places, titles, fill_gaps, origin)
    places = sorted([*places, *sparse])
    beside = [
        ["" if k in places else cell for k, cell in enumerate(line.row.cells)] for line in body[:50]
    ]
    after = max(places[-1], filled[-1]) + 1
    return Layout(
        first_line=start,
        fields=tuple(_field(body, place, *titles.get(place, ("", ""))) for place in places),
        spare=None if titles.get(after, ("", ""))[0] or after - 1 not in places else after,
        settings=read_settings(above, beside, len(filled)),
        remarks=tuple(remarks),
        titled=sum(bool(name) for name, _ in titles.values()),
    )


def _other_columns(
    body: list[_Line],
    places: list[int],
    titles: dict[int, tuple[str, str]],
    fill_gaps: bool,
    origin: str,
) -> tuple[list[int], list[str]]:
    """The sparse columns that `fill_gaps` keeps, and remarks on those that are left out."""
    kept, texts = [], []
    for place in sorted(set(range(max(len(line.cells) for line in body))) - set(places)):
        name = titles.get(place, ("", ""))[0]
        label = repr(name) if name else f"column {place + 1}"
        used = [line for line in body if line.text(place)]
        numeric = sum(bool(re.match(r"\W{0,2}\d", line.text(place))) for line in used)
        odd = next((line for line in used if line.at(place).kind is not Kind.NUMBER), None)
        before = titles.get(place - 1, ("", ""))[0] or _share(body, max(place - 1, 0))
        if not before and place > places[-1] and 2 * len(used) < len(body):
            break  # past an empty column stand settings and notes
        if not used and name and not is_label(name) and not re.match(r"(?i)start$|.*=", name):
            log.warning(f"{origin}: left out {label}, which is empty")
        if _is_setting(body, place) or not (name or 2 * len(used) > len(body)):
            continue
        if 4 * numeric <= len(used):
            texts.append(label)
        elif odd and _PREFIXED.fullmatch(odd.text(place)):
            raise InputError(
                f"{origin}, line {odd.row.line}: {quoted(odd.text(place))} has a prefix and no "
                "unit; write its column as plain numbers, such as 1e-6 for 1u"
            )
        elif odd:
            log.warning(
                f"{origin}, line {odd.row.line}: left out {label}, "
                f"in which {quoted(odd.text(place))} is not a number"
            )
        elif fill_gaps:
            kept.append(place)
        else:
            log.warning(f"{origin}: left out {label} as mostly empty; --fill-gaps would keep it")
    return kept, [f"left out the text in {listed(texts)}"] if texts else []


def _read(rows: list[Row], dialect: Dialect) -> list[_Line]:
    kept = [row for row in rows if any(row.cells) and not is_comment(row.text)]
    kept = [row for row in kept if not re.fullmatch(r"[-=+|:\s]{3,}", row.text)]
    lines = [_Line(row, [read_cell(cell, dialect.mark) for cell in row.cells]) for row in kept]
    for line in lines:
        # Among numbers a dash is a missing value, and in a row of units a column with no unit.
        if not any(cell.kind in (Kind.NUMBER, Kind.CLOCK) for cell in line.cells):
            for place in (k for k, text in enumerate(line.row.cells) if text == "-"):
                line.cells[place] = Cell(Kind.TEXT)
    return lines


def _no_numbers(rows: list[Row], origin: str) -> str:
    filled = [row for row in rows if any(row.cells)]
    if not filled:
        return f"{origin}: the file is empty; it needs at least one row of numbers"
    last = filled[-1]
    return (
        f"{origin}: no rows of numbers up to line {last.line}, which reads "
        f"{quoted(last.text.strip())}; it needs at least one row of numbers"
    )


def _main_block(lines: list[_Line]) -> list[_Line]:
    """The run of lines, between lines of text alone, that holds the most data."""
    blocks = [list(run) for has, run in groupby(lines, lambda line: line.values > 0) if has]

    def weight(block: list[_Line]) -> float:
        return sum(line.values * (0.02 if line.labelled else 1) for line in block)

    block = max(reversed(blocks), key=weight, default=[])
    # Settings may run straight into the data, and outnumber a short table's rows.
    unlabelled = (k for k, line in enumerate(block) if not _is_setting_line(line))
    start = next(unlabelled, 0)
    return block[start:] if start and block[start].values >= block[0].values else block


def _is_setting_line(line: _Line) -> bool:
    return line.labelled and line.values < 2


def _share(lines: list[_Line], place: int) -> float:
    return sum(line.at(place).kind is not Kind.EMPTY for line in lines) / len(lines)


def _is_setting(lines: list[_Line], place: int) -> bool:
    """Whether a column holds the labels, values or units of settings, which end before the data."""
    used = [line for line in lines if line.at(place).kind is not Kind.EMPTY]
    if not used or lines[-1] is used[-1]:
        return not used
    labels = sum(line.at(place - 1).kind is Kind.TEXT for line in used) if place else 0
    return labels == len(used) and lines[-1].at(place - 1).kind is Kind.EMPTY


def _value_places(block: list[_Line]) -> list[int]:
    places = []
    for place in range(max((len(line.cells) for line in block), default=0)):
        kinds = Counter(line.at(place).kind for line in block)
        values = kinds[Kind.NUMBER] + kinds[Kind.CLOCK]
        lost = any(line.text(place).lower().lstrip("+-") in ("nan", "inf") for line in block[:9])
        if not values and not lost:
            continue
        values += kinds[Kind.MISSING]
        if 2 * values >= len(block) and not _is_setting(block, place):
            places.append(place)
    return places


def _is_data(line: _Line, places: Sequence[int]) -> bool:
    return line.count(places) > 0 and not _numbers_channels(line)


def _numbers_channels(line: _Line) -> bool:
    """Whether a line is a header such as `x-axis,1,2` or `,0,1,2`."""
    titles = [text for text in line.row.cells[1:] if text]
    if line.cells[0].kind in VALUES or not all(t.isdecimal() and len(t) < 4 for t in titles):
        return False
    numbers = [int(title) for title in titles]
    return bool(numbers) and numbers[0] <= 4 and numbers == sorted(set(numbers))


def _could_title(line: _Line, places: Sequence[int]) -> bool:
    return all(line.at(place).kind is Kind.TEXT for place in places)


def _first_row(lines: list[_Line], block: list[_Line], places: list[int]) -> int:
    """The line on which the data starts. A damaged row counts, so that it is reported."""
    whole = next((line for line in block if line.count(places) == len(places)), block[0])
    if whole is block[0] and len(block) > 1 and _numbers_channels(whole):
        labels = block[1].cells[0].kind is Kind.TEXT
        whole = whole if labels else block[1]
    index = lines.index(whole)
    for k in range(index - 1, -1, -1):
        line, below = lines[k], lines[k + 1]
        if not line.count(places):
            # Words amid the data are a fault. A lone row of numbers above the titles is not data.
            earlier = [n for n in lines[:k] if n.count(places) == len(places) and not n.labelled]
            is_lone = len(earlier) == 1 and _could_title(line, places) and len(places) > 1
            if earlier and (not is_lone or any(_could_title(n, places) for n in lines[:k])):
                return _first_row(lines, earlier, places)
            break
        first = line.cells[0].kind
        heads = k == 0 or lines[k - 1].values > 0 or not lines[k - 1].text(places[-1])
        if first is Kind.TEXT and (is_label(line.row.cells[0]) or ":" in line.row.cells[0]):
            break
        if heads and (_numbers_channels(line) or below.row.line > line.row.line + 1):
            break
        if heads and first is Kind.TEXT and 2 * line.count(places) < len(places):
            break
        index = k
    return lines[index].row.line


def _field(body: list[_Line], place: int, name: str, unit: str) -> Field:
    cells = [line.at(place) for line in body]
    kinds = Counter(cell.kind for cell in cells)
    suffixes = Counter(cell.unit for cell in cells if cell.kind is Kind.NUMBER)
    suffix = max(suffixes, key=suffixes.__getitem__, default="")
    following = {line.text(place + 1) for line in body}
    beside = unit_of(following.pop()) if len(following) == 1 and not name else None
    clock = kinds[Kind.CLOCK] > kinds[Kind.NUMBER]
    return Field(place, name, suffix or unit or beside or "", clock, suffix)
