"""Each channel's scale and tolerance, and whether the word can meet them."""

import math
from collections.abc import Sequence

import numpy as np

from oschw.errors import InputError
from oschw.options.job import JobOptions, Scales
from oschw.records import Floats
from oschw.spec import MAX_BITS, ROUNDING, Channel, Job
from oschw.trajectory import Trajectory
from oschw.trajectory.units import largest_alike


def within_range(values: Floats, options: JobOptions) -> Floats:
    """Between rows, a curve may overshoot --range a little."""
    return values.clip(*options.range) if isinstance(options.range, tuple) else values


def check_range(trajectory: Trajectory, low: float, high: float) -> None:
    values = trajectory.values
    excess = np.maximum(low - values, values - high)
    row, channel = np.unravel_index(excess.argmax(), excess.shape)
    if excess[row, channel] > (high - low) * ROUNDING:
        value = values[row, channel]
        raise InputError(
            f"{trajectory.locate(int(channel), value)}: {trajectory.names[channel]} is "
            f"{value:.10g}, outside --range {low:g}:{high:g}; "
            f"--range={min(low, values.min()):.10g}:{max(high, values.max()):.10g} would hold it"
        )


def channels_of(
    trajectory: Trajectory, target: Floats, poses: Sequence[Floats], options: JobOptions, bits: int
) -> tuple[Channel, ...]:
    low, high = target.min(axis=0), target.max(axis=0)
    extent, asked = high - low, options.tolerance
    tolerance = extent * asked.amount / 100 if asked.percent else np.full(len(low), asked.amount)
    groups = np.arange(len(low)) if options.range == "each" else np.array(trajectory.units)

    if isinstance(options.range, Scales):
        scale, offset = np.array(options.range.lsb), np.array(options.range.zero)
    elif isinstance(options.range, tuple):
        groups = np.zeros(len(low))
        offset = np.full(len(low), sum(options.range) / 2)
        scale = np.full(len(low), (options.range[1] - options.range[0]) / 2**bits)
    else:
        low, high = np.min([low, *poses], axis=0), np.max([high, *poses], axis=0)
        offset = (low + high) / 2 if options.range == "each" else np.zeros(len(low))
        peak = np.maximum(high - offset, offset - low)
        peak += np.minimum(tolerance, peak / 16)  # room to err on both sides of the extremes
        peak = largest_alike(peak, groups)
        scale = np.where(peak > 0, peak, 1.0) / (2 ** (bits - 1) - 1)
    if asked.percent:
        widest = largest_alike(extent, groups)
        narrow = (
            (extent == 0) | (extent < widest / 2) | ((extent < widest) & (tolerance < scale / 2))
        )
        floored = narrow & (tolerance < scale)
        tolerance = np.where(floored, scale, tolerance)
    else:
        floored = np.zeros(len(low), bool)
    return tuple(
        Channel(name=name, unit=unit, scale=s, offset=o, tolerance=t, floored=bool(f))
        for name, unit, s, o, t, f in zip(
            trajectory.names, trajectory.units, scale, offset, tolerance, floored, strict=True
        )
    )


def _shortfall(job: Job) -> tuple[Channel, float] | None:
    """A channel whose tolerance the word cannot meet, and the LSBs that it needs."""
    beyond_top = job.codes.max(axis=0) - (2 ** (job.bits - 1) - 1)
    needed = np.maximum(beyond_top, 0.5)
    worst = int((needed / job.tolerances).argmax())
    return (job.channels[worst], needed[worst]) if needed[worst] > job.tolerances[worst] else None


def check_word_length(
    job: Job, trajectory: Trajectory, poses: Sequence[Floats], options: JobOptions
) -> None:
    if (shortfall := _shortfall(job)) is None:
        return
    channel, needed = shortfall
    remedies = [f"--tolerance {needed * channel.scale * 1.005:.3g}"]
    for bits in range(job.bits + 1, MAX_BITS + 1):
        channels = channels_of(trajectory, job.target, poses, options, bits)
        if not _shortfall(job.replace(bits=bits, channels=channels)):
            remedies.insert(0, f"--bits {bits}")
            break
    if options.range is None:
        each = channels_of(
            trajectory, job.target, poses, options.model_copy(update={"range": "each"}), job.bits
        )
        remedies += ["--range each"] * (not _shortfall(job.replace(channels=each)))
    lsbs = math.floor(channel.tolerance / channel.scale * 1000) / 1000  # never rounded up to enough
    raise InputError(
        f"the tolerance of {channel.name}, {channel.tolerance:.4g}, is {lsbs:g} LSB at {job.bits} "
        f"bits, and it needs at least {needed:.3g}; {' or '.join(remedies)} would work"
    )
