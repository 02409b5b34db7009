"""The period of a recording, from how well it matches itself when shifted.

The measure is the normalised difference function of de Cheveigné and Kawahara's YIN (2002),
taken as a variance, so that a ramp under the cycle does not count.
"""

import numpy as np

from oschw.records import Floats
from oschw.trajectory.noise import deviation

MAX_POINTS = 1 << 17
_MATCH = 0.7
"""A shift that leaves more than this share of the usual difference is no period."""
_LONGEST = 0.7
"""The share of the recording that one period may take."""
_MOST_CHANNELS = 64


def features(values: Floats) -> Floats:
    """The channels that move, less their trend, each weighted by how little of it is noise."""
    ranges = np.ptp(values, axis=0)
    keep = np.argsort(-ranges, kind="stable")[: min(_MOST_CHANNELS, int((ranges > 0).sum()))]
    moving = (values[:, keep] - values[:, keep].mean(axis=0)) / ranges[keep]
    ramp = np.linspace(-1, 1, len(values))
    moving -= np.outer(ramp, ramp @ moving / (ramp @ ramp))
    size = moving.std(axis=0)
    moving = moving[:, size > 1e-9] / size[size > 1e-9]
    return moving * np.clip(1 - deviation(moving) ** 2, 0.01, 1) if moving.size else moving


def shrunk(values: Floats, factor: int) -> Floats:
    """The means of `factor` rows at a time."""
    rows = len(values) // factor
    return values[: rows * factor].reshape(rows, factor, -1).mean(axis=1)


def find_period(values: Floats) -> float | None:
    """The period of evenly spaced rows, in rows, or None if they do not repeat."""
    factor = -(-len(values) // MAX_POINTS)
    if factor > 1:  # a short period shows in the first rows, and a long one in means of rows
        short = find_period(values[:MAX_POINTS])
        long = find_period(shrunk(values, factor))
        if long is None or (
            short and (short < 16 * factor or abs(long * factor / short - 1) < 0.1)
        ):
            return short
        return long * factor
    if len(values) < 8 or not (signal := features(values)).size:
        return None
    # Blurring uncovers a cycle that noise hides, or whose spikes wander too much to meet.
    for width in (1, 3, 9, 27, 81):
        if width > 1 and len(signal) < 64 * width:
            break
        if (period := _first_match(_blurred(signal, width))) and period >= 2 * width:
            return period if _moves_in_both(values, period) else None
    return None


def _moves_in_both(values: Floats, period: float) -> bool:
    """Whether the parts that match do more than rest. Less its trend, a step is two saw teeth."""
    shift = min(int(period) + 2, len(values) - 2)
    least = np.minimum(values[:-shift].std(axis=0), values[shift:].std(axis=0))
    return bool((least > 0.2 * values.std(axis=0)).any())


def _blurred(signal: Floats, width: int) -> Floats:
    for _ in range(2 * (width > 1)):
        sums = np.cumsum(signal, axis=0)
        signal = (sums[width:] - sums[:-width]) / width
    return signal


def _differences(signal: Floats) -> tuple[Floats, Floats]:
    """For each shift, the variance of the difference, and that of the two overlapping parts."""
    rows = len(signal)
    shifts = np.arange(int(_LONGEST * rows) + 2)
    overlap = rows - shifts
    length = 1 << (2 * rows).bit_length()
    power = sum(np.abs(np.fft.rfft(channel, length)) ** 2 for channel in signal.T)
    products = np.fft.irfft(power, length)[shifts] / overlap
    energy = np.r_[0, np.cumsum((signal**2).sum(axis=1))]
    squares = (energy[overlap] + energy[-1] - energy[shifts]) / overlap
    sums = np.vstack([np.zeros(signal.shape[1]), np.cumsum(signal, axis=0)])
    early, late = sums[overlap] / overlap[:, None], (sums[-1] - sums[shifts]) / overlap[:, None]
    difference = squares - 2 * products - ((early - late) ** 2).sum(axis=1)
    return np.maximum(difference, 0), squares - (early**2 + late**2).sum(axis=1)


def _first_match(signal: Floats) -> float | None:
    rows = len(signal)
    difference, variance = _differences(signal)
    shifts = np.arange(len(difference))
    usual = np.maximum(np.cumsum(difference) / np.maximum(shifts, 1), 1e-12)
    mismatch = difference / np.minimum(usual, np.maximum(variance, 1e-12))
    floor = min(float((deviation(signal) ** 2).sum() / max(variance[0], 1e-12)), 0.5)
    valid = mismatch < _limits(signal, difference / np.maximum(variance[0], 1e-12), floor)
    # Two stretches of rest match, but show no period.
    valid &= (variance > 0.3 * variance[0]) & (shifts >= 2)
    partial = shifts > 0.52 * rows
    valid &= rows - shifts >= np.where(partial, 16, 4)
    valid[1:-1] &= (difference[1:-1] <= difference[:-2]) & (difference[1:-1] <= difference[2:])
    valid[-1] = False
    if (valid & ~partial).any():
        valid &= ~partial
    if not valid.any():
        return None

    # A dip yields to a clearly deeper one: the true period, of which it is an overtone. A multiple
    # may also be deeper by chance or by falling nearer a whole row, and a far one most easily.
    excess = np.where(valid, np.maximum(mismatch - floor, 0), np.inf)
    between_rows = min(max(difference[2] - difference[1], 0) / variance[0], 0.2) / 2
    shift = int(valid.argmax())
    while True:
        shift += int(excess[shift : int(1.25 * shift) + 1].argmin())
        needed = (
            np.where(shifts < 6.5 * shift, 1.6, 8.0) * excess + 0.02 + between_rows + 0.1 * floor
        )
        deeper = (needed < excess[shift]) & (shifts > shift)
        if not deeper.any():
            return _refined(difference, shift)
        shift = int(deeper.argmax())


def _limits(signal: Floats, difference: Floats, noise: float) -> Floats:
    """For each shift, the mismatch that chance would seldom get below."""
    rows, shifts = len(signal), np.arange(len(difference))
    memory = int((difference > 0.63).argmax()) or len(difference)  # rows that are alike
    covariance = signal.T @ signal
    independent = np.trace(covariance) ** 2 / max((covariance**2).sum(), 1e-300)
    chance = np.sqrt(memory / (rows - shifts) / max(independent, 1))
    close = np.where(shifts < 0.4 * rows, 0.15, 0.05) + 1.2 * noise
    return np.maximum(
        close, np.where(shifts < 0.26 * rows, np.minimum(1 - 3.5 * chance, _MATCH), 0)
    )


def _refined(difference: Floats, shift: int) -> float:
    """The bottom of the dip at `shift`. A dip that noise has flattened is fitted over its width."""
    top = min(shift + shift // 8, len(difference) - 1)
    risen = difference[shift + 1 : top + 1] > 1.5 * difference[shift]
    reach = int(risen.argmax()) + 1 if risen.any() else max(top - shift, 1)
    offsets = np.arange(-reach, reach + 1)
    _, slope, bend = np.polynomial.polynomial.polyfit(offsets, difference[shift + offsets], 2)
    exact = difference[shift] <= 1e-9 * difference[shift + 1] or bend <= 0
    return shift + (0.0 if exact else float(np.clip(-slope / (2 * bend), -reach, reach)))
