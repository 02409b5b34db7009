"""Which column is time, which count the rows, and which are channels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.text import listed
from oschw.trajectory.limits import MAX_CHANNELS, require
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.table import Column, Table
from oschw.trajectory.units import SECONDS, unit_of, words_of

_TIME = re.compile(
    r"(time|timestamp|datetime|date|stamp|elapsed|epoch|uptime|utc|ts|zeit|zeitstempel|temps|tiempo"
    r"|tempo|tijd|tid|czas|aika|время|时间|時間|時刻|시간)\d?"
)
_INDEX = re.compile(
    r"index|idx|i|k|n|no|nr|num|number|#|id|row|line|count|counter|seq|sequence|unnamed|0|address"
    r"|addr|xpos|(frame|sample|step|point|tick|scan)s?"
)
_ALSO_MEASURED = ("id", "count", "counter", "steps", "ticks")
_PROGRESS = re.compile(r"%|percent|percentage|pct|gait|cycle|stride|phase|of")


@dataclass(frozen=True)
class Roles:
    channels: tuple[Column, ...]
    time: Column | None = None
    guessed: bool = False
    """The time column has no title, and was taken for time because it rises."""
    index: Column | None = None
    remarks: tuple[str, ...] = ()


def assign(table: Table, options: ReadOptions) -> Roles:
    columns = table.columns
    time = index = None
    guessed = False
    aside: list[Column] = [column for column in columns if column.kind != "number"]
    detect = len(columns) > 1 and not table.channels_only
    if options.time and options.time.lower() != "none":
        time = _named(columns, options.time, "--time", table.origin)[0]
    elif detect and not options.time:
        stamps = _stamps(table, options)
        time = next((c for c in stamps if (np.diff(c.values) > 0).all()), next(iter(stamps), None))
        aside += stamps
    if detect:
        rest = [c for c in columns if not _among(c, [*aside, time])]
        counters = [c for c in rest if _is_index(c, table, first=c is columns[0], options=options)]
        counters = counters[: len(rest) - 1]
        index = next(iter(counters), None)
        aside += counters
        rest = [c for c in rest if not _among(c, counters)]
        may_guess = len(rest) > 1 and (not table.step or _is_even(rest[0], 0.2))
        if time is None and not options.time and may_guess:
            time = _guess_time(rest[0], table, options, after_index=bool(counters))
            guessed = time is not None

    channels = _titled([c for c in columns if not _among(c, [*aside, time])])
    others = [c.label for c in columns if _among(c, aside) and not _among(c, [time])]
    if time and time.kind == "date":
        others = [
            label
            for label in others
            if label not in (c.label for c in columns if c.kind == "clock")
        ]
    remarks = (f"left out {listed(others)} as time or index",) if others else ()
    if options.columns:
        known = sorted([*channels, *(c for c in columns if not _among(c, channels))], key=_number)
        picks = (_named(known, text, "--columns", table.origin) for text in options.columns)
        channels, remarks = _titled([column for pick in picks for column in pick]), ()
        if time and not options.time and _among(time, channels):
            raise InputError(
                f"{table.origin}: --columns picks {time.label}, which is time; the columns are "
                f"{_choices(known)}. Give --time none if it is a channel"
            )
    is_left_alone = len(columns) == 1 < table.titled and not (options.time or options.columns)
    if is_left_alone and _is_only_time(columns[0]):
        raise InputError(
            f"{table.origin}: the only column of numbers, {columns[0].label}, is time; fill the "
            "other columns with values, or give --time none if it is the channel"
        )
    if not channels or any(column.kind != "number" for column in channels):
        raise InputError(f"{table.origin}: only time, and no channel; it needs a column of values")
    require(table.origin, len(channels), MAX_CHANNELS, "channels", "pick some with --columns")
    return Roles(tuple(channels), time, guessed, index, remarks)


def _number(column: Column) -> int:
    return column.number


def _among(column: Column, others: Sequence[Column | None]) -> bool:
    return any(other and other.number == column.number for other in others)


def _choices(columns: Sequence[Column]) -> str:
    return listed([f"{c.number} {c.name!r}" if c.name else str(c.number) for c in columns], 16)


def _named(columns: Sequence[Column], text: str, option: str, origin: str) -> list[Column]:
    """The columns that a name, a pattern, a number or a span of numbers stands for."""
    folded = text.casefold()
    span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text, re.A)
    numbers = range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0)
    bare = re.sub(r"\s*[(\[].*[)\]]$", "", folded)
    for found in (
        [c for c in columns if c.name == text],
        [c for c in columns if c.name and c.name.casefold() == folded],
        [c for c in columns if c.number in numbers],
        [c for c in columns if c.name and fnmatchcase(c.name.casefold(), folded)],
        [c for c in columns if c.name and c.name.casefold() == bare],
    ):
        if found:
            return found
    raise InputError(
        f"{origin}: {option} {text!r} is no column of numbers; those are {_choices(columns)}"
    )


def _titled(channels: list[Column]) -> list[Column]:
    """The channels, each with a name of its own."""
    titled: dict[str, Column] = {}
    for k, column in enumerate(channels):
        name = column.name or f"ch{k}"
        while name in titled:
            name += f"_{column.number}"
        titled[name] = replace(column, name=name)
    return list(titled.values())


def _rising(column: Column) -> float:
    """The share of the changes in a column that are rises."""
    steps = np.diff(column.values[np.isfinite(column.values)])
    return float((steps > 0).sum() / max((steps != 0).sum(), 1)) if len(steps) else 1.0


def _is_even(column: Column, within: float) -> bool:
    steps = np.diff(column.values[np.isfinite(column.values)])
    return len(steps) > 0 and steps.min() > 0 and bool(np.ptp(steps) <= within * steps.mean())


def _stamps(table: Table, options: ReadOptions) -> list[Column]:
    """The columns that their form or title shows to be time."""
    columns = table.columns
    dates, clocks = ([c for c in columns if c.kind == kind] for kind in ("date", "clock"))
    if dates and clocks and not (dates[0].values[np.isfinite(dates[0].values)] % 86400).any():
        dates[0] = replace(dates[0], values=dates[0].values + clocks.pop(0).values)
    named = [c for c in columns if c.kind == "number" and _is_time(c, c is columns[0])]
    for other in named[1:]:
        # Scopes print a time column for each channel, and these must agree.
        if other.name == named[0].name and not options.columns and table.rows > 1:
            apart = np.abs(other.values - named[0].values)
            if (wrong := apart > np.ptp(named[0].values) / table.rows).any():
                raise InputError(
                    f"{table.place(int(wrong.argmax()))}: columns {named[0].number} and "
                    f"{other.number} give different times; pick one with --time, and its "
                    "channels with --columns"
                )
    return sorted([*dates, *clocks, *named, *_untitled_times(columns)], key=_number)


def _untitled_times(columns: tuple[Column, ...]) -> list[Column]:
    """Every other column, if each repeats the first: a time for each channel, without titles."""
    times = list(columns[::2])
    alike = all(not c.name and np.array_equal(c.values, times[0].values) for c in times)
    paired = len(columns) % 2 == 0 and len(times) > 1
    return times if paired and alike and _is_even(times[0], 0.2) else []


def _falls(column: Column) -> bool:
    return bool(_rising(column) == 0 < np.ptp(column.values))


def _is_time(column: Column, first: bool) -> bool:
    words = [word for word in words_of(column.name) if word != "in"]
    timely = [word for word in words if _TIME.fullmatch(word)]
    spelled = [word for word in words if unit_of(word) in SECONDS]
    if column.unit and column.unit not in SECONDS and not timely:
        return False
    if timely and len(timely) + len(spelled) == len(words):
        return first or _rising(column) > 0.7 or _falls(column)
    if words[:1] == ["t"] and len(words) == 1 + len(spelled):  # or else a torque or a temperature
        backwards = _falls(column) and column.name != "T"
        return (first and (_rising(column) >= 0.5 or backwards)) or _is_even(column, 0.5)
    # `s`, `h` and `d` alone are as likely a length, and `rise time` is a measurement.
    only_unit = bool(words) and words == spelled and (len(column.name) > 1 or _is_even(column, 0.2))
    hinted = bool(timely) or only_unit or column.unit in SECONDS or words == ["x", "axis"]
    return hinted and _rising(column) > (0.9 if first else 0.99)


def _is_only_time(column: Column) -> bool:
    return column.kind == "number" and _is_time(column, first=False) and _is_even(column, 0.5)


def _is_index(column: Column, table: Table, first: bool, options: ReadOptions) -> bool:
    words = words_of(column.name)
    values = column.values
    counts = bool(len(values) > 1 and (np.diff(values) == 1).all() and values[0] % 1 == 0)
    if not words:
        titled = any(other.name for other in table.columns)
        is_time = bool(options.time_unit) and not titled
        return first and counts and not (options.time or is_time) and (titled or len(values) > 2)
    if first and all(map(_PROGRESS.fullmatch, words)) and len(values) > 3:
        ends_well = bool(np.abs(values[-1] - [1, 100]).min() <= 1.01 * (values[1] - values[0]))
        return _is_even(column, 0.01) and ends_well
    if words == ["sub", "frame"] or (words[-1] in ("seq", "index", "idx") and counts):
        return True
    if all(map(_INDEX.fullmatch, words)) and words != ["0"]:
        # A single letter may also be a current or a speed, so it must count exactly.
        gaps_allowed = len(words[0]) > 1 and words[0] not in _ALSO_MEASURED
        rises = bool((np.diff(values) > 0).all() and (values % 1 == 0).all())
        return counts or (first and gaps_allowed and rises)
    return (
        first
        and counts
        and (
            column.unit.lower() in ("sequence", "sample", "samples")
            or (words == ["x"] and (bool(table.step) or len(values) > 7))
        )
    )


def _guess_time(
    column: Column, table: Table, options: ReadOptions, after_index: bool
) -> Column | None:
    """The first column, if it has no title and runs as time does."""
    values = column.values[np.isfinite(column.values)]
    if len(values) < 2:
        return None
    if column.name:
        if table.step and abs(np.diff(values).mean() / table.step - 1) < 0.01:
            return column
        axis = (
            not re.fullmatch(r"ch\d+", column.name) and len(values) > 7 and _is_even(column, 0.05)
        )
        if axis and not options.columns:
            log.warning(
                f"{table.origin}: took {column.label} as a channel, though it rises evenly; if it "
                f"is time, give --time {column.number}, or leave it out with --columns"
            )
        return None
    steps = np.diff(values)
    usual = np.median(steps[steps > 0]) if (steps > 0).any() else 0
    steady = usual > 0 and (np.abs(steps - usual) < 0.6 * usual).mean() > 0.8
    if after_index and not steady:
        return None
    if (steps > 0).all() and (len(values) > 3 or values[0] == 0):
        return column
    # Time with a fault is still time, and is refused later; a sawtooth falls again and again.
    is_stepped = (
        (steps >= 0).all()
        and values[0] == 0
        and not ((steps[1:] == 0) & (steps[:-1] == 0)).any()
        and len(values) > 3
    )
    return column if (steady and (steps < 0).sum() < 3) or is_stepped else None
