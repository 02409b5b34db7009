"""Several trajectories as the patterns of one core: their channels and their lengths."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from oschw.controls import MAX_PATTERNS
from oschw.errors import InputError
from oschw.options.job import JobOptions
from oschw.planning.channels import check_range, within_range
from oschw.planning.samples import PERIOD_ERROR, count_samples
from oschw.progress import log
from oschw.records import Floats
from oschw.trajectory import Trajectory

FINE_SAMPLES = 1024
MOST_CYCLE_SAMPLES = 1 << 14
"""The most samples spent on repeating periods of unequal length until all come out whole."""


@dataclass(frozen=True, eq=False)
class Pattern:
    trajectory: Trajectory
    columns: list[int]
    """Where it has each channel of the first pattern."""
    samples: int
    cycles: int

    def sampled(self, samples: int, options: JobOptions) -> Floats:
        values = self.trajectory.resample(samples, self.cycles)
        return within_range(values[:, self.columns], options)

    def extremes(self, options: JobOptions) -> list[Floats]:
        """Each channel's lowest and highest value. They may lie between its samples."""
        values = self.sampled(max(self.trajectory.rows, FINE_SAMPLES), options)
        return [values.min(axis=0), values.max(axis=0)]


def match(trajectories: Sequence[Trajectory], options: JobOptions) -> list[Pattern]:
    if len(trajectories) > MAX_PATTERNS:
        raise InputError(f"a core holds at most {MAX_PATTERNS} files, not {len(trajectories)}")
    trajectories = _with_poses_adapted(trajectories)
    first = trajectories[0]
    columns = [_columns(first, trajectory) for trajectory in trajectories]
    for other in trajectories:
        if other.periodic != first.periodic:
            loop, run = (first, other) if first.periodic else (other, first)
            raise InputError(
                f"{loop.origin} repeats and {run.origin} plays once, but patterns share one phase; "
                "give --periodic or --once to treat all files alike"
            )
        if isinstance(options.range, tuple):
            check_range(other, *options.range)
    lengths, cycles = _lengths(trajectories, options)
    return [Pattern(*each, cycles) for each in zip(trajectories, columns, lengths, strict=True)]


def _with_poses_adapted(trajectories: Sequence[Trajectory]) -> Sequence[Trajectory]:
    """A file that stands still has no timing of its own, and takes that of one that moves."""
    moving = [trajectory for trajectory in trajectories if np.ptp(trajectory.values, axis=0).any()]
    if not moving:
        return trajectories
    timing: dict[str, Any] = {"periodic": moving[0].periodic, "duration": moving[0].duration}
    return [
        t if t in moving else replace(t, values=t.values[[0, 0]], phases=None, lines=None, **timing)
        for t in trajectories
    ]


def _columns(first: Trajectory, other: Trajectory) -> list[int]:
    if other.names == first.names or len(first.names) == len(other.names) == 1:
        columns = list(range(len(first.names)))
    elif sorted(other.names) == sorted(first.names):
        columns = [other.names.index(name) for name in first.names]
    else:
        lacks = [
            f"{a.origin} lacks {', '.join(missing)}"
            for a, b in ((other, first), (first, other))
            if (missing := [name for name in b.names if name not in a.names])
        ]
        shared = ",".join(name for name in first.names if name in other.names)
        remedy = f"--columns {shared} would work" if shared else "give the columns the same names"
        raise InputError(f"channels are matched by name, and {' and '.join(lacks)}; {remedy}")
    for name, unit, column in zip(first.names, first.units, columns, strict=True):
        if unit and other.units[column] not in ("", unit):
            raise InputError(
                f"{name} is in {unit} in {first.origin} and in {other.units[column]} in "
                f"{other.origin}, but patterns share a scale; convert one of the files"
            )
    return columns


def _lengths(trajectories: Sequence[Trajectory], options: JobOptions) -> tuple[list[int], int]:
    """The samples of each pattern, and the cycles that each holds. The sample rate is common."""
    timed = [trajectory for trajectory in trajectories if trajectory.duration]
    usual = timed[0].duration if timed else None
    seconds = np.array([trajectory.duration or usual or 1.0 for trajectory in trajectories])
    if np.ptp(seconds) <= PERIOD_ERROR * seconds[0]:
        richest = max(timed if options.rate and timed else trajectories, key=lambda t: t.rows)
        samples, cycles = count_samples(richest, options)
        return [samples] * len(trajectories), cycles

    ends = int(not trajectories[0].periodic)  # a run has one more sample than it has steps
    if options.samples:
        rate = (count_samples(timed[0], options)[0] - ends) / seconds[0]
    elif options.rate:
        rate = options.rate
    else:
        own = np.array([count_samples(t, options)[0] - ends for t in trajectories])
        rate = round((own / seconds).max() * seconds[0]) / seconds[0]
    exact = seconds * rate
    if exact.min() < 1 - PERIOD_ERROR:
        raise InputError(
            f"{trajectories[exact.argmin()].origin} lasts {seconds.min():g} s, less than one "
            f"sample at {rate:g} Hz; raise --samples or --rate, or give all files one --duration"
        )
    cycles = _cycles(exact) if options.rate and not options.samples and not ends else 1
    steps = np.round(exact * cycles)
    errors = steps / (exact * cycles) - 1
    for trajectory, count, error in zip(trajectories, steps, errors, strict=True):
        if abs(error) > PERIOD_ERROR and not ends:
            log.warning(
                f"{trajectory.origin} takes {count / cycles:g} samples a period, which is "
                f"{error:+.3%} off its duration; more --samples or a higher --rate would be closer"
            )
    return [int(count) + ends for count in steps], cycles


def _cycles(exact: Floats) -> int:
    """The fewest cycles after which every pattern has played a whole number of samples."""
    cycles = np.arange(1, max(int(MOST_CYCLE_SAMPLES / exact.max()), 1) + 1)
    samples = np.outer(cycles, exact)
    whole = (np.abs(np.round(samples) / samples - 1) <= PERIOD_ERROR).all(axis=1)
    found = int(cycles[whole.argmax()])  # 1, if there is none
    if found > 1:
        log.info(
            f"The periods are not whole numbers of samples, so the core plays {found} of them in "
            f"one. --samples {round(exact[0])} rounds them, and gives a smaller core."
        )
    return found
