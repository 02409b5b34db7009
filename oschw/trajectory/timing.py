"""Where each row lies in time."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.records import Floats
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.roles import Roles
from oschw.trajectory.table import Column, Table
from oschw.trajectory.time_unit import time_unit_of
from oschw.trajectory.units import SECONDS, seconds_text

Spacing = Literal["even", "jittered", "uneven"]
SHORTEST = 1e-30
"""Seconds. Slopes over a shorter step could overflow."""
EDGE = 1e-6
"""The share of a step that a jump takes, where two rows have one time."""


@dataclass(frozen=True, eq=False)
class Timing:
    positions: Floats
    """Of each row, from 0: in seconds if `timed`, and else in rows."""
    step: float
    timed: bool
    spacing: Spacing = "even"

    @classmethod
    def even(cls, rows: int, step: float, timed: bool) -> "Timing":
        return cls(np.arange(rows, dtype=np.float64) * step, step, timed)

    @property
    def span(self) -> float:
        return float(self.positions[-1])

    def text(self, length: float) -> str:
        return seconds_text(length) if self.timed else f"{length:.5g} rows"


def timing_of(table: Table, roles: Roles, options: ReadOptions) -> tuple[Timing, str]:
    """The timing, and a few words on where it comes from."""
    time = roles.time
    if table.step is not None and not SHORTEST < table.step < 1 / SHORTEST:
        raise InputError(f"{table.origin}: the stated time step, {table.step:g} s, cannot be right")
    if time is not None and table.step and _only_counts(time) and not options.time_unit:
        roles, time = Roles(roles.channels, index=time), None
    if time is None and options.time_unit:
        raise InputError(f"{table.origin}: --time-unit needs a time column; name one with --time")
    if time is None or table.rows < 2:
        counts = (
            roles.index.values - roles.index.values[0] if roles.index else np.arange(table.rows)
        )
        usual = (
            np.median(np.diff(counts)) if roles.index and not table.step and table.rows > 1 else 1
        )
        timing = _classified(counts / usual, table.step or 1.0, timed=bool(table.step))
        return timing, f"{timing.text(timing.step)} apart, as stated" if table.step else "no time"

    unit, assumed = time_unit_of(time, table, options)
    values = time.values
    if time.kind == "clock":  # a time of day starts again at midnight
        values = values + 86400 * np.r_[0, np.cumsum(np.diff(values) < -20 * 3600)]
    if (back := np.diff(values) < 0).any():
        row = int(back.argmax()) + 1
        part = (
            f", or keep one part with --lines :{table.lines[row - 1]}"
            if table.lines is not None
            else ""
        )
        raise InputError(
            f"{table.place(row)}: time ({time.label}) runs backwards by "
            f"{seconds_text((values[row - 1] - values[row]) * SECONDS[unit])}; sort the rows"
            f"{part}, or give --time none if this column is not time"
        )
    blur = 2 * float(np.spacing(np.abs(values).max()))
    if table.rows > 64:  # with a fixed count of significant digits, the largest times are coarsest
        largest = values[:32] if -values[0] > values[-1] else values[-32:]
        blur = max(blur, _rounding(largest, np.ptp(values) / table.rows or 1, many=True))
    timing = _classified(_distinct(values - values[0], table, roles), SECONDS[unit], True, blur)
    if roles.guessed and timing.spacing == "uneven":
        log.warning(
            f"{table.origin}: took {time.label} as time because it rises; "
            "if it is a channel, give --time none"
        )
    apart = {"even": "{} apart", "jittered": "about {} apart", "uneven": "unevenly, over {1}"}
    source = f"time from {time.label}" + f", taken to be in {unit}" * assumed
    words = apart[timing.spacing].format(timing.text(timing.step), timing.text(timing.span))
    return timing, f"{words} ({source})"


def _only_counts(time: Column) -> bool:
    return time.kind == "number" and time.unit not in SECONDS and (np.diff(time.values) == 1).all()


def _distinct(times: Floats, table: Table, roles: Roles) -> Floats:
    """Rising times, where the file gives some rows the same."""
    resolution = max(1e-12 * times[-1], SHORTEST)
    if np.diff(times).min() > resolution:
        return times
    times = np.round(times / resolution) * resolution  # closer than that, two times are one
    same = np.diff(times) == 0
    if not same.any():
        return times
    assert roles.time is not None
    ticks, starts, counts = np.unique(times, return_index=True, return_counts=True)
    steps, row = np.diff(ticks), int(same.argmax()) + 1
    is_coarse = len(ticks) > 1 and same.mean() > 0.1 and np.ptp(steps) < 0.2 * steps.mean()
    if len(ticks) > 100 and same.mean() > 0.01:  # too few significant digits, far from zero
        off = np.abs(times - np.linspace(0, times[-1], len(times))).max()
        is_coarse = is_coarse or off <= steps.max() < times[-1] / 50
    values = np.column_stack([channel.values for channel in roles.channels])
    usual = int(np.median(counts))
    moves = np.abs(np.diff(values, axis=0))
    if (
        counts.max() == 2
        and len(ticks) > 1
        and not (is_coarse and moves[~same].any() and len(times) > 16)
    ):
        log.info(f"{table.place(row)}: two rows have one time, so the values jump there.")
        parted = times.copy()
        parted[:-1][same] -= max(EDGE * steps.min(), resolution / 2)
        return parted - parted[0]
    if is_coarse and np.abs(values[usual:] - values[:-usual]).mean() >= 0.7 * moves.mean():
        log.warning(
            f"{table.place(row)}: rows share their times, so they are taken as evenly spaced"
        )
        # The first and the last tick may each be short of rows.
        first = 1 if len(ticks) > 2 else 0
        step = (ticks[-1] - ticks[first]) / (starts[-1] - starts[first])
        return np.arange(len(times)) * step
    raise InputError(
        f"{table.place(row)}: time ({roles.time.label}) stands still; give each instant one row, "
        "with a column for each channel, or give --time none to take the rows as evenly spaced"
    )


def _classified(times: Floats, seconds: float, timed: bool, blur: float = 0.0) -> Timing:
    """`times` count from 0 in units of `seconds`, and may be off by `blur`."""
    rows = len(times)
    if rows < 2:
        return Timing.even(rows, seconds, timed)
    step = float(times[-1]) / (rows - 1)
    off = np.abs(times - np.arange(rows) * step).max()
    if off <= max(1e-3 * step, blur) or off <= _rounding(times, step, rows > 32):
        return Timing.even(rows, float(f"{step * seconds:.12g}"), timed)
    steps = np.diff(times)
    usual = float(np.median(steps))
    is_jitter = rows > 16 and (np.abs(steps - usual) < 0.4 * usual).mean() > 0.95
    typical = step if steps.max() < 2.5 * usual else usual
    return Timing(times * seconds, typical * seconds, timed, "jittered" if is_jitter else "uneven")


def _rounding(times: Floats, step: float, many: bool) -> float:
    """How far even times may lie from a line, from being printed with few digits."""
    coarsest = step * (0.7 if many else 0.2)
    top = 10.0 ** np.floor(np.log10(coarsest))
    for digit in (top, top / 10, top / 100):
        units = times / digit
        if np.abs(units - units.round()).max() < 1e-3:
            return float(digit)
    return 0.0
