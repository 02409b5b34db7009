"""The mean cycle of a recording whose rate may wander."""

from dataclasses import dataclass, replace

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.records import Floats
from oschw.text import counted
from oschw.trajectory.alignment import Alignment, align, cycle_length
from oschw.trajectory.angles import whole_turns
from oschw.trajectory.interpolation import interpolate
from oschw.trajectory.recording import Recording
from oschw.trajectory.timing import Timing


@dataclass(frozen=True, eq=False)
class Cycle:
    values: Floats
    """The mean cycle, (rows, channels), less the drift and at the recording's mean level."""
    period: float
    """In rows of the recording."""
    count: int
    """The cycles that went into the mean."""
    outliers: int
    """Those left out for being unlike the rest."""
    period_spread: float
    """The standard deviation of the cycles' lengths, in rows."""
    spread: Floats
    """Each channel's root mean square distance from the mean cycle."""
    drift: Floats
    """What each channel gains in a cycle."""


def mean_cycle(values: Floats, alignment: Alignment) -> Cycle:
    lengths = np.diff(alignment.starts)
    rows = max(round(lengths.mean()), 2)
    places = alignment.places(rows)
    cycles = interpolate(np.arange(len(values), dtype=float), values, places.ravel())
    cycles = cycles.reshape(len(lengths), rows, -1)
    # What the last cycle lacks, the one before it supplies.
    lacking = places[-1] > len(values) - 1
    if len(cycles) > 1:
        offset = np.median((cycles[-1] - cycles[-2])[~lacking], axis=0)
        cycles[-1, lacking] = cycles[-2, lacking] + offset

    drift = _drift(cycles, values, lengths[0])
    phases = np.arange(rows)[:, None] / rows
    cycles -= drift * (np.arange(len(cycles))[:, None, None] + phases - len(cycles) / 2)
    ranges = np.maximum(np.ptp(cycles, axis=(0, 1)), 1e-300)
    distance = (((cycles - np.median(cycles, axis=0)) / ranges) ** 2).mean(axis=(1, 2))
    usual = distance <= 9 * np.median(distance) + 1e-4
    kept, lengths = cycles[usual], lengths[usual]
    mean = kept[0] + (kept - kept[0]).mean(axis=0)  # a constant stays exactly itself
    spread = np.sqrt(((kept - mean) ** 2).mean(axis=(0, 1)))
    mean -= _seam(cycles, mean) * (phases - 0.5)
    return Cycle(
        mean,
        float(lengths.mean()),
        len(kept),
        int((~usual).sum()),
        float(lengths.std()),
        spread,
        drift,
    )


def _drift(cycles: Floats, values: Floats, period: float) -> Floats:
    """Each channel's gain per cycle, or 0 where that may be chance."""
    count, ranges = len(cycles), np.ptp(cycles[0], axis=0)
    if count == 1:
        shift = round(period)
        if shift > len(values) - 2:
            return np.zeros(values.shape[1])
        gains = values[shift:] - values[:-shift]
        drift, doubt = gains.mean(axis=0), gains.std(axis=0)
    else:
        levels = cycles.mean(axis=1)
        levels -= levels.mean(axis=0)
        turns = np.arange(count) - (count - 1) / 2
        drift = turns @ levels / (turns @ turns)
        doubt = np.sqrt(
            ((levels - np.outer(turns, drift)) ** 2).sum(axis=0)
            / max(count - 2, 1)
            / (turns @ turns)
        )
    is_real = (np.abs(drift) > 3 * doubt) & (np.abs(drift) * count > 0.02 * ranges) & (ranges > 0)
    return np.where(is_real, drift, 0.0)


def _seam(cycles: Floats, mean: Floats) -> Floats:
    """The step between the mean's ends that the recording does not make between its cycles."""
    if len(cycles) < 2:
        return np.zeros(mean.shape[1])
    steps = cycles[1:, 0] - cycles[:-1, -1]
    # At an edge, the step depends on which side of it a row happens to fall.
    is_smooth = np.abs(steps).max(axis=0) < 0.2 * np.ptp(cycles, axis=(0, 1))
    return np.where(is_smooth, steps.mean(axis=0) - (mean[0] - mean[-1]), 0.0)


def suggest_cycle(recording: Recording) -> None:
    if recording.cycle:
        log.info(
            f"It holds {recording.cycles:.3g} cycles of {recording.timing.text(recording.cycle)}; "
            "--cycle auto would take their mean, for a smaller core."
        )


def one_cycle(recording: Recording, wanted: str | float) -> tuple[Recording, Cycle]:
    """A recording of the mean cycle alone."""
    even = recording.evenly_spaced()
    timing, origin = even.timing, even.table.origin
    whole = timing.text(len(even.values) * timing.step)
    period = cycle_length(even.values) if isinstance(wanted, str) else wanted / timing.step
    if period is None:
        raise InputError(
            f"{origin}: no cycle repeats in these {whole}; give its length, as in --cycle "
            f"{'1.2s' if timing.timed else '100'}, pick the channels that repeat with --columns, "
            "or leave --cycle out to take the whole file"
        )
    if not 2 <= period <= len(even.values) * 1.02:
        raise InputError(
            f"{origin}: --cycle is {timing.text(period * timing.step)}, but must lie between "
            f"{timing.text(2 * timing.step)} and the recording's {whole}"
        )
    cycle = mean_cycle(even.values, align(even.values, period, exact=wanted != "auto"))
    length = (cycle.period if wanted == "auto" else period) * timing.step
    values, rows = cycle.values, len(cycle.values)

    log.info(_summary(even, cycle))
    # A shaft that turns is no drift.
    turned = whole_turns(cycle.drift, even.turns)
    values = values + turned * (
        np.arange(rows)[:, None] / rows - (cycle.count + cycle.outliers) / 2
    )
    if (irregular := cycle.spread > 0.5 * np.ptp(values, axis=0)).any():
        log.warning(
            f"{origin}: the cycles differ too much in {even.listed(irregular)} for their mean to "
            "stand for them; --columns picks the channels that repeat"
        )
    if (drifting := (cycle.drift != 0) & (turned == 0)).any():
        k = int(np.abs(cycle.drift * drifting).argmax())
        log.warning(
            f"{origin}: removed a ramp under the cycle of {even.listed(drifting)} "
            f"({even.names[k]} gains {cycle.drift[k]:+.3g} in each cycle)"
        )
    table = replace(
        even.table,
        origin=f"the mean cycle of {origin}",
        lines=None,
        closing_row=False,
        last_hold=None,
    )
    one = Timing.even(rows, length / rows, timing.timed)
    return replace(even, values=values, timing=one, table=table, curve=None), cycle


def _summary(recording: Recording, cycle: Cycle) -> str:
    period = recording.timing.text(cycle.period * recording.timing.step)
    text = f"Took the mean of {counted(cycle.count, 'cycle')} of {period}"
    if cycle.outliers:
        text += f", without {cycle.outliers} unlike the rest"
    if cycle.count == 1:
        return text + "."
    k = int(cycle.spread.argmax())
    share = cycle.spread[k] / (np.ptp(recording.values[:, k]) or 1)
    return (
        f"{text}; their spread is {cycle.period_spread / cycle.period:.1%} in length and "
        f"{cycle.spread[k]:.2g} rms in {recording.names[k]} ({share:.1%} of its range)."
    )
