"""What a source holds, as `oschw inspect` reports it."""

from dataclasses import dataclass

import numpy as np

from oschw.progress import log
from oschw.records import Floats, Record
from oschw.trajectory import noise
from oschw.trajectory.alignment import align
from oschw.trajectory.cycle import suggest_cycle
from oschw.trajectory.loading import shaped
from oschw.trajectory.model import Trajectory
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.recording import Recording, Source, read
from oschw.trajectory.timing import Spacing


class ChannelFacts(Record):
    name: str
    min: float
    max: float
    unit: str
    noise: float
    """How far noise takes the channel at worst."""
    spread: float | None = None
    """With `cycle`, the root mean square distance of the cycles from their mean."""


class Inspection(Record):
    rows: int
    step: float | None
    """Seconds between rows; the usual step, if they are not evenly spaced."""
    period: float | None
    """Seconds, or rows where there is no time."""
    channels: tuple[ChannelFacts, ...]
    spacing: Spacing
    periodic: bool
    """Whether `build` would repeat the trajectory."""
    duration: float | None
    """Seconds of the period or run that `build` would play."""
    cycles: int | None
    """How many whole periods the rows hold."""
    period_spread: float | None
    """The standard deviation of their lengths."""


@dataclass(frozen=True, eq=False)
class Survey:
    """An inspection, with the data that a plot of it needs."""

    facts: Inspection
    recording: Recording
    trajectory: Trajectory
    starts: Floats
    """Where the cycles start and end, in the unit of the period."""
    length: float
    """Of the whole recording as it is played, in the same unit."""


def inspect(source: Source, options: ReadOptions) -> Inspection:
    return survey(source, options).facts


def survey(source: Source, options: ReadOptions) -> Survey:
    recording = read(source, options)
    trajectory, cycle = shaped(recording, options)
    timing = recording.timing
    starts = _cycle_starts(recording, options)
    lengths = np.diff(starts)
    length = _whole_period(trajectory, recording, options) if trajectory.periodic else timing.span
    period = spread = cycles = None
    if cycle:
        step = recording.evenly_spaced().timing.step
        period, spread, cycles = cycle.period * step, cycle.period_spread * step, cycle.count
    elif len(lengths):
        period, spread, cycles = lengths.mean(), lengths.std(), len(lengths)
        _advise(recording, starts)
    elif trajectory.periodic:
        period, cycles = length, 1

    values = recording.values
    blur = (
        np.zeros(values.shape[1]) if recording.curve else noise.amplitude(values, timing.positions)
    )
    channels = tuple(
        ChannelFacts(
            name=name,
            min=values[:, k].min(),
            max=values[:, k].max(),
            unit=recording.units[k],
            noise=float(f"{blur[k]:.2g}"),
            spread=float(f"{cycle.spread[k]:.3g}") if cycle else None,
        )
        for k, name in enumerate(recording.names)
    )
    facts = Inspection(
        rows=len(values),
        step=_tidy(timing.step) if timing.timed else None,
        period=_tidy(period),
        channels=channels,
        spacing=timing.spacing,
        periodic=trajectory.periodic,
        duration=_tidy(trajectory.duration),
        cycles=cycles,
        period_spread=_tidy(round(spread / period, 4) * period)
        if period and spread is not None
        else None,
    )
    return Survey(facts, recording, trajectory, starts, length)


def _whole_period(trajectory: Trajectory, recording: Recording, options: ReadOptions) -> float:
    """The period of a recording that is one cycle, in the file's own time."""
    timing = recording.timing
    if timing.timed and trajectory.duration and not options.duration:
        return trajectory.duration
    return timing.span + timing.step * (trajectory.rows == len(recording.values))


def _tidy(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.10g}")


def _cycle_starts(recording: Recording, options: ReadOptions) -> Floats:
    given = options.cycle if isinstance(options.cycle, float) else None
    period = given or recording.cycle
    if period is None:
        return np.zeros(0)
    even = recording.evenly_spaced()
    step = even.timing.step
    return align(even.values, period / step, exact=bool(given)).starts * step


def _advise(recording: Recording, starts: Floats) -> None:
    timing, values = recording.timing, recording.values
    period = float(np.diff(starts).mean())
    suggest_cycle(recording)
    first = values[: np.searchsorted(timing.positions, period)]
    last = values[np.searchsorted(timing.positions, timing.span - period, side="right") :]
    gain = last.mean(axis=0) - first.mean(axis=0)
    per_cycle = gain * period / max(timing.span - period, period / 4)
    swing = np.ptp(first - per_cycle * (timing.positions[: len(first), None] / period), axis=0)
    if (ramps := (np.abs(gain) > 0.3 * swing) & (np.ptp(values, axis=0) > 0)).any():
        log.info(f"A ramp lies under the cycle of {recording.listed(ramps)}.")
