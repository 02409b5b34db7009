"""How the last row of a recording relates to the first."""

import numpy as np

from oschw.records import Floats
from oschw.trajectory.timing import Timing
from oschw.trajectory.units import largest_alike

_NEAR = 3
"""Steps at each end by which the gap between the ends is judged."""
_RINGS = 6
"""Swings through the resting value. The beat of a heart has fewer."""
_SLACK = 0.03
"""The share of a channel's range that may be missing where its ends join."""
_POSES = 16
"""Fewer rows than this, with times, were typed as poses and not sampled."""


def repeats_first_row(values: Floats, timing: Timing, noise: Floats) -> bool:
    """Whether the last row is the first one again, a period later, and no sample of its own."""
    ranges = np.ptp(values, axis=0)
    moves = ranges > 3 * noise  # an idle channel that only trembles has no say
    if len(values) < 3 or not moves.any():
        return False
    moving = values[np.r_[0:3, -3:0]][:, moves] / ranges[moves]
    equal = np.abs(moving[-1] - moving[0]) <= 1e-6
    # A clip whose root travels still closes in its joints.
    if not equal.all() and (equal.sum() < 3 or equal.mean() < 0.75):
        return False
    if timing.spacing == "uneven":
        return True
    seam = np.roll(moving[:, equal], 3, axis=0)
    kept = np.abs(np.diff(seam, 3, axis=0)).max()
    dropped = np.abs(np.diff(np.delete(seam, 2, axis=0), 3, axis=0)).max()
    if (
        len(values) >= 8
        and max(kept, dropped) > 1e-5
        and not 1 / 3 < (dropped + 1e-9) / (kept + 1e-9) < 3
    ):
        return bool(dropped < kept)
    # Either joins as smoothly. People choose round periods.
    with_row, without_row = _digits(timing.span + timing.step), _digits(timing.span)
    if timing.timed and with_row != without_row:
        return without_row < with_row
    if timing.timed and len(values) < _POSES:
        return True
    return bool((seam[1] != seam[2]).any() and (seam[3] != seam[4]).any())


def _digits(length: float) -> int:
    return len(f"{length:.5e}".partition("e")[0].rstrip("0"))


def gap(values: Floats, positions: Floats, period: float) -> Floats:
    """How far each channel, carried on to the end of the period, misses its first row."""
    if len(values) < 2:
        return np.zeros(values.shape[1])
    first, last = (
        (values[b] - values[a]) / (positions[b] - positions[a]) for a, b in ((0, 1), (-2, -1))
    )
    # Beside a jump within the rows, the slope at one end says nothing.
    steepest = 3 * np.minimum(np.abs(first), np.abs(last)) + np.ptp(values, axis=0) / period
    slope = np.clip((first + last) / 2, -steepest, steepest)
    return values[-1] + slope * (period - positions[-1]) - values[0]


def jumps(values: Floats, missed: Floats, noise: Floats) -> np.ndarray:
    """Which channels miss their first row by more than their own motion and noise explain."""
    ends = values[: _NEAR + 1], values[-_NEAR - 1 :]
    slower, faster = np.sort([np.abs(np.diff(e, axis=0)).max(axis=0, initial=0) for e in ends], 0)
    ranges = np.ptp(values, axis=0)
    # A cut may miss a row of motion that both ends share, or fall on a corner between two speeds.
    motion = 1.5 * slower + (faster - slower) / 2
    allowed = np.minimum(motion, 0.6 * ranges) + _SLACK * ranges
    return np.abs(missed) > allowed + 1.5 * noise


def join(values: Floats, missed: Floats, jumping: np.ndarray, units: tuple[str, ...]) -> bool:
    """Whether the ends join. A stride cut from a recording does, though some joints miss."""
    ranges = np.ptp(values, axis=0)
    widest = largest_alike(ranges, units)
    shares = np.abs(missed[jumping]) / np.maximum(ranges, 0.25 * widest)[jumping]
    moving = (ranges > 0).sum()
    return bool(
        shares.max(initial=0) < 0.3 and len(shares) <= moving / 2 and shares.sum() <= 0.08 * moving
    )


def poses_end_elsewhere(values: Floats, timing: Timing, units: tuple[str, ...]) -> bool:
    """Whether a few poses at uneven times miss the first. Nothing then times the way back."""
    if timing.spacing != "uneven" or len(values) >= _POSES:
        return False
    missed = values[-1] - values[0]
    return not join(values, missed, np.abs(missed) > _SLACK * np.ptp(values, axis=0), units)


def only_climbs(values: Floats, cycles: float) -> bool:
    """Whether every channel's last cycle lies well above or below its first, as in a staircase."""
    rows = max(round(len(values) / cycles), 1)
    gain = np.abs(values[-rows:].mean(axis=0) - values[:rows].mean(axis=0))
    return bool((gain >= 0.4 * np.ptp(values, axis=0)).all())


def in_motion(values: Floats, positions: Floats, noise: Floats) -> bool:
    """Whether some channel moves in the first or the last tenth."""
    ranges = np.ptp(values, axis=0)
    early, late = np.searchsorted(positions, np.array([0.1, 0.9]) * positions[-1])
    travel = np.maximum(
        np.ptp(values[: early + 1], axis=0), np.ptp(values[min(late, len(values) - 2) :], axis=0)
    )
    return bool((travel > 0.05 * ranges + 2 * noise).any() or not ranges.any())


def dies_away(values: Floats) -> bool:
    """Whether the widest channel rings many times and then stays at rest, as after a blow."""
    widest = values[:, np.ptp(values, axis=0).argmax()]
    tail, extent = widest[-max(len(widest) // 5, 2) :], np.ptp(widest)
    away = widest - tail.mean()
    sides = np.sign(away[np.abs(away) > 0.02 * extent])
    return bool(np.ptp(tail) < 0.05 * extent and np.count_nonzero(np.diff(sides)) >= _RINGS)
