"""JSON: motion clips, lists of rows or records, and objects of columns."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TextIO
from unicodedata import normalize

import numpy as np

from oschw.errors import InputError
from oschw.records import Floats
from oschw.text import listed, quoted
from oschw.trajectory.formats.cells import Kind, read_cell
from oschw.trajectory.formats.clocks import is_clock, read_clocks
from oschw.trajectory.formats.settings import step_of
from oschw.trajectory.limits import MAX_DOCUMENT_BYTES, MAX_NESTING, require, require_shape
from oschw.trajectory.table import Column, Table
from oschw.trajectory.units import SECONDS, split_title, unit_of, words_of

_FRAME_KEYS = ("frames", "keyframes", "poses", "data", "samples", "points", "rows", "values")
_NAME_KEYS = ("columns", "channels", "names", "joints", "jointnames", "labels")
_DURATIONS = ("duration", "frameduration", "dt")
_LOOPS = {"wrap": True, "loop": True, "repeat": True, "true": True}
_LOOPS |= {"none": False, "clamp": False, "once": False, "false": False}

Cells = dict[str, list[Any]]
"""Each column's cells, by its title."""


def read_clip(data: bytes, stream: TextIO, origin: str) -> Table:
    require(origin, len(data), MAX_DOCUMENT_BYTES, "bytes", "save it as CSV or NumPy")
    document = _parse(stream.read(), origin)
    leaves = list(_members(document, "", 0, origin))
    settings = {_key(path): v for path, v in reversed(leaves) if not isinstance(v, list)}
    lists = {path: value for path, value in leaves if isinstance(value, list) and value}
    cells, remarks = _gather(lists, origin)
    columns = [_column(k, title, values, origin) for k, (title, values) in enumerate(cells.items())]
    numeric = [column for column in columns if column]
    if not numeric:
        raise InputError(f'{origin}: no list of numbers, such as "Frames": [[0, 1], [2, 3]]')
    if texts := [repr(title) for title, c in zip(cells, columns, strict=True) if not c]:
        remarks.append(f"left out the text in {listed(texts)}")

    loop = settings.get("loop", settings.get("loopmode"))
    table = Table(
        origin,
        tuple(numeric),
        step=_stated_step(leaves, origin),
        loops=None if loop is None else _LOOPS.get("".join(words_of(normalize("NFKC", str(loop))))),
        remarks=tuple(remarks),
    )
    is_clip = any(_key(path) in _FRAME_KEYS[:3] for path in lists)
    if durations := _durations(table, is_clip):
        return _timed(table, durations)
    total = _number(settings.get("duration"))
    if table.step is None and 0 < total < math.inf:
        table = replace(table, step=total / max(table.rows - (not table.loops), 1))
    return replace(table, channels_only=is_clip and not numeric[0].name and bool(table.step))


def _stated_step(leaves: list[tuple[str, Any]], origin: str) -> float | None:
    """Seconds between frames, from a member such as `FrameDuration` or `fps`."""
    for path, value in leaves:
        key = path.rpartition(".")[2]
        if isinstance(value, list) or not step_of(key, "1"):
            continue
        text = "null" if value is None else str(value).strip()
        if step := step_of(key, text):
            return step
        raise InputError(f"{origin}: {quoted(key)} is {quoted(text)}; make it a number above zero")
    return None


def _parse(text: str, origin: str) -> Any:
    """One document, or a list of those that stand one to a line."""
    decoder, documents = json.JSONDecoder(parse_int=float), []
    try:
        end = 0
        while (start := json.decoder.WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[attr-defined]
            document, end = decoder.raw_decode(text, start)
            documents.append(document)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{origin}, line {error.lineno}: not valid JSON at column {error.colno} "
            f"({error.msg}); correct it there"
        ) from error
    except RecursionError as error:
        raise _too_deep(origin) from error
    return documents[0] if len(documents) == 1 else documents


def _too_deep(origin: str) -> InputError:
    return InputError(f"{origin}: nested more than {MAX_NESTING} deep, the limit; flatten it")


def _members(
    value: Any, path: str, depth: int, origin: str, open_lists: bool = False
) -> Iterator[tuple[str, Any]]:
    """Everything in nested objects, by a path such as `pose.hip`; in lists too, if asked."""
    if depth > MAX_NESTING:
        raise _too_deep(origin)
    if isinstance(value, dict):
        items = [(f"{path}.{key}" if path else key, item) for key, item in value.items()]
    elif open_lists and isinstance(value, list):
        items = [(f"{path}_{k}", item) for k, item in enumerate(value)]
    else:
        yield path, value
        return
    for inner, item in items:
        if isinstance(item, dict | list):
            yield from _members(item, inner, depth + 1, origin, open_lists)
        else:
            yield inner, item


def _key(path: str) -> str:
    return "".join(words_of(path.rpartition(".")[2]))


def _is_number(value: Any) -> bool:
    return isinstance(value, float)


def _gather(lists: dict[str, list[Any]], origin: str) -> tuple[Cells, list[str]]:
    """The columns in the lists that have a member for each frame."""
    names = next((v for p, v in lists.items() if _key(p) in _NAME_KEYS and _are_names(v)), [])
    lists = {path: value for path, value in lists.items() if value is not names}
    if not lists:
        return {}, []
    main = max(lists, key=lambda path: (_key(path) in _FRAME_KEYS[:3], len(lists[path])))
    frames = {path: value for path, value in lists.items() if len(value) == len(lists[main])}
    if len(frames[main]) == 1 and isinstance(only := frames[main][0], dict):
        inner = {p: v for p, v in _members(only, "", 1, origin) if isinstance(v, list) and v}
        if any(_key(path) in _FRAME_KEYS for path in inner):  # a list of one clip
            return _gather(inner, origin)
    cells: Cells = {}
    for path, value in frames.items():
        unnamed = _key(path) in ("", *_FRAME_KEYS) and (len(frames) == 1 or path == main)
        found = _transposed(value, "" if unnamed else path, origin)
        if len(found) == len(names) and all(
            title.startswith(f"{path * (not unnamed)}_") for title in found
        ):
            found = dict(zip(names, found.values(), strict=True))
        cells |= found
    others = [f"{path!r} ({len(value)})" for path, value in lists.items() if path not in frames]
    return cells, [f"left out lists of other lengths: {listed(others)}"] if others else []


def _are_names(value: list[Any]) -> bool:
    return all(isinstance(item, str) for item in value) and len(set(value)) == len(value)


def _transposed(frames: list[Any], path: str, origin: str) -> Cells:
    cells: Cells = {}
    for row, frame in enumerate(frames):
        members = dict(_members(frame, path, 1, origin, open_lists=True))
        if row and not isinstance(frame, dict) and members.keys() != cells.keys():
            raise InputError(
                f"{origin}, row {row + 1}: {len(members)} values where the rows before have "
                f"{len(cells)}; give every frame the same"
            )
        for title, value in members.items():
            if title not in cells:
                require_shape(origin, len(frames), len(cells) + 1)
                cells[title] = [None] * len(frames)
            cells[title][row] = value
    return cells


def _column(index: int, title: str, cells: list[Any], origin: str) -> Column | None:
    """The column of these cells, or None if they are text."""
    name, unit = split_title("" if title.strip("_0123456789") == "" else title)
    if all(isinstance(cell, str) and is_clock(cell) for cell in cells[:8]):
        values, kind = read_clocks([str(cell) for cell in cells], origin)
        return Column(index + 1, values, name, "", kind)
    values = np.array([cell if _is_number(cell) else _number(cell) for cell in cells])
    if np.isfinite(values).sum() < max(np.isinf(values).sum(), 1) and not any(
        map(_is_number, cells)
    ):
        return None
    bad = np.flatnonzero(~np.isfinite(values))[:1000].tolist()
    faults = {row: "null" if cells[row] is None else str(cells[row]) for row in bad}
    return Column(index + 1, values, name, unit, faults=faults)


def _number(value: Any) -> float:
    cell = read_cell("" if value is None else str(value).strip(), ".")
    return math.inf if cell.kind in (Kind.TEXT, Kind.CLOCK) or cell.unit else cell.value


def _durations(table: Table, is_clip: bool) -> Column | None:
    """The column that says how long each frame lasts."""
    for column in table.columns:
        words = words_of(column.name.rpartition(".")[2])
        if words and unit_of(words[-1]) in SECONDS:
            column = replace(column, unit=str(unit_of(words.pop())))
        if "".join(words).removesuffix("s") in _DURATIONS:
            return column
    first = table.columns[0]
    if not is_clip or first.name or table.step or len(table.columns) < 2:
        return None
    held = first.values[:-1]
    rising = len(held) > 1 and (np.diff(first.values) > 0).all()
    stated = table.loops is not None or first.values[-1] == 0 or (held == first.values[0]).all()
    return first if stated and not rising and (held > 0).all() else None


def _timed(table: Table, durations: Column) -> Table:
    """`table` with a time column in place of its durations."""
    held: Floats = durations.values * SECONDS.get(durations.unit, 1.0)
    wrong = ~((held >= 0) & (held < 1e15))
    wrong[:-1] |= held[:-1] == 0
    if wrong.any():
        row = int(wrong.argmax())
        text = quoted(durations.faults.get(row, f"{durations.values[row]:g}"))
        raise InputError(f"{table.place(row)}: the duration {text} must be a number above zero")
    if len(table.columns) == 1:
        raise InputError(f"{table.origin}: the frames have durations but no values")
    unit = "s" if durations.unit in SECONDS else ""
    time = Column(durations.number, np.cumsum(np.r_[0, held[:-1]]), "time", unit)
    others = [column for column in table.columns if column.number != durations.number]
    return replace(
        table,
        columns=(time, *others),
        closing_row=bool(held[-1] == 0 and table.rows > 1),
        last_hold=float(held[-1]) or None,
        remarks=(*table.remarks, f"{durations.label} is each frame's duration"),
    )
