"""A recording: the chosen channels of a source, checked, with each row's time."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from oschw.errors import InputError
from oschw.progress import log
from oschw.records import Floats
from oschw.text import counted, listed
from oschw.trajectory import gaps
from oschw.trajectory.alignment import cycle_length
from oschw.trajectory.angles import unwrapped
from oschw.trajectory.formats import read_file
from oschw.trajectory.formats.arrays import as_matrix, table_of
from oschw.trajectory.formats.function import Function, read_function
from oschw.trajectory.interpolation import interpolate
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.roles import assign
from oschw.trajectory.table import Curve, Table, columns_of
from oschw.trajectory.timing import Timing, timing_of

Source = str | os.PathLike[str] | np.ndarray[Any, Any] | Mapping[str, ArrayLike] | Function
"""A path (`-` is standard input), an array of rows, columns by name, or a function of time."""
KEYFRAMES = 100
"""Fewer rows than this, unevenly spaced, are taken for poses and not for samples."""


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    names: tuple[str, ...]
    units: tuple[str, ...]
    values: Floats
    timing: Timing
    turns: Floats
    """The size of a turn in each channel that was unwrapped, and else 0."""
    table: Table
    """What the file says beside the numbers. Its columns are not kept."""
    curve: Curve | None = None
    verbatim: bool = False
    """The rows are the target, one for one."""

    @cached_property
    def cycle(self) -> float | None:
        """The period with which the rows repeat, in the unit of `timing`. Keyframes have none."""
        if self.timing.spacing == "uneven" and len(self.values) < KEYFRAMES:
            return None
        even = self.evenly_spaced()
        rows = cycle_length(even.values)
        return rows and rows * even.timing.step

    @property
    def cycles(self) -> float:
        """How many periods the rows hold; 0 if they do not repeat."""
        return (self.timing.span + self.timing.step) / self.cycle if self.cycle else 0.0

    def evenly_spaced(self) -> "Recording":
        if self.timing.spacing == "even":
            return self
        timing = self.timing
        rows = int(
            np.clip(round(timing.span / timing.step) + 1, len(self.values), 4 * len(self.values))
        )
        even = Timing.even(rows, timing.span / (rows - 1), timing.timed)
        values = interpolate(timing.positions, self.values, even.positions)
        return replace(self, values=values, timing=even, table=replace(self.table, lines=None))

    def listed(self, which: np.ndarray) -> str:
        """The names of some channels, for a message."""
        return listed([name for name, chosen in zip(self.names, which, strict=True) if chosen])


def read(source: Source, options: ReadOptions, samples: int | None = None) -> Recording:
    """Read a source, and say in a line or two what was read."""
    name, table = _table(source, options)
    with np.errstate(invalid="ignore"):  # cells without a number are reported next
        table = gaps.trimmed(table)
        roles = assign(table, options)
    gaps.refuse_faults(table, roles.time, roles.channels, options.fill_gaps)
    timing, when = timing_of(table, roles, options)
    verbatim = samples == table.rows and not options.cycle and not table.curve
    remarks = [*table.remarks, *roles.remarks]
    if verbatim and timing.spacing != "even":
        timing = Timing.even(table.rows, timing.span / (table.rows - 1), timing.timed)
        remarks.append("--samples equals the rows, so they are played evenly, one for one")

    values = np.empty((table.rows, len(roles.channels)), order="F")
    turns = np.zeros(len(roles.channels))
    for k, channel in enumerate(roles.channels):
        rows = channel.values
        if not (verbatim or options.keep_wraps or table.curve):
            rows, turns[k] = unwrapped(rows, channel.name, channel.unit)
        values[:, k] = gaps.bridged(rows, timing.positions)
    if missing := sum(int(np.isnan(channel.values).sum()) for channel in roles.channels):
        remarks.append(f"interpolated {counted(missing, 'missing value')}")

    recording = Recording(
        name=name,
        names=tuple(channel.name for channel in roles.channels),
        units=tuple(channel.unit for channel in roles.channels),
        values=values,
        timing=timing,
        turns=turns,
        table=replace(table, columns=()),
        curve=_picked(table.curve, [channel.number - 1 for channel in roles.channels]),
        verbatim=verbatim,
    )
    if (constant := np.ptp(values, axis=0) == 0).any() and table.rows > 1:
        remarks.append(f"constant: {recording.listed(constant)}")
    size = f"{counted(table.rows, 'row')} of {counted(len(turns), 'channel')}"
    log.info("; ".join([f"Read {table.origin}: {size}, {when}", *remarks]) + ".")
    if turns.any():
        log.info(f"Unwrapped {recording.listed(turns > 0)}; --keep-wraps leaves the jumps.")
    if len(turns) > 8 * table.rows and len(turns) >= 64 and not table.columns[0].name:
        log.warning(f"{table.origin}: far more channels than rows; each instant needs a row")
    return recording


def as_typed(source: Source) -> str:
    """A source as a command line would name it. An array or a function has no name there."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "FILE"


def _table(source: Source, options: ReadOptions) -> tuple[str, Table]:
    if isinstance(source, str | os.PathLike):
        path = os.fspath(source)
        return "trajectory" if path == "-" else Path(path).stem, read_file(path, options)
    if hasattr(source, "keys"):  # a dict, or a data frame
        named = cast(Mapping[Any, ArrayLike], source)
        return "trajectory", table_of({str(name): named[name] for name in named}, "the columns")
    if isinstance(source, list | tuple) and any(isinstance(s, str | os.PathLike) for s in source):
        raise InputError("give each file as an argument of its own, as in build(*paths)")
    if not callable(source):
        columns = columns_of(*as_matrix(source, "the array"))
        return "trajectory", Table("the array", columns, channels_only=True)
    return "trajectory", read_function(source, options.duration or 1.0)


def _picked(curve: Curve | None, columns: list[int]) -> Curve | None:
    return None if curve is None else lambda phases: curve(phases)[:, columns]
