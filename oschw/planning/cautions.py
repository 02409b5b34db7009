"""Warnings about a job that can be met, and yet may not be the one that was meant."""

import math

import numpy as np
from numpy.typing import ArrayLike

from oschw.progress import log
from oschw.records import Floats
from oschw.spec import Job
from oschw.text import counted, listed
from oschw.trajectory.model import Trajectory

FLAT = 8
"""A channel whose range is fewer tolerances than this has little of its shape left."""
PROBES = 4096
ALIASED = 0.4
"""The share of a channel's deviation by which lines between the samples may miss it."""


def warn_of_flat_channels(job: Job) -> None:
    """One scale or one tolerance for all channels can leave nothing of a narrow one."""
    extents = np.ptp(job.target, axis=0)
    flat = extents < FLAT * job.tolerances * job.scales
    if flat.all():
        return
    for index in np.flatnonzero(flat & (extents > 1e-9 * np.abs(job.target).max(axis=0)))[:4]:
        channel = job.channels[index]
        remedy = "--range each" if channel.floored else "a --tolerance in percent"
        log.warning(
            f"{channel.name!r} moves by only {extents[index]:.3g}, with a tolerance of "
            f"{channel.tolerance:.3g}, so the core may play it flat; {remedy} would keep its shape"
        )


def warn_of_aliasing(trajectory: Trajectory, target: Floats, cycles: int) -> None:
    """Warn if the trajectory moves too fast for the samples to follow it."""
    random, steps = np.random.default_rng(0), max(len(target) - (not trajectory.periodic), 1)
    if trajectory.curve:
        phases = random.random(PROBES)
        wanted = trajectory.curve(phases)
    elif len(target) < trajectory.rows * cycles:
        rows = random.integers(trajectory.rows, size=PROBES)
        phases, wanted = trajectory.row_phases[rows], trajectory.values[rows]
    else:
        return
    closed = np.vstack([target, target[:1]])
    places = np.arange(len(closed)) * cycles / steps
    missed = wanted - np.column_stack([np.interp(phases, places, each) for each in closed.T])
    spread = wanted.std(axis=0)
    if (lost := (missed.std(axis=0) > ALIASED * spread) & (np.ptp(wanted, axis=0) > 0)).any():
        names = [repr(trajectory.names[k]) for k in np.flatnonzero(lost)]
        log.warning(
            f"{trajectory.origin}: {listed(names)} moves too fast for "
            f"{counted(len(target), 'sample')} to follow, and would alias; raise --rate or "
            "--samples, or remove the fast part with --smooth"
        )


def warn_of_noise(trajectory: Trajectory, tolerances: ArrayLike) -> None:
    """Warn if a tolerance, given for each channel in its own units, lies below the noise."""
    amplitudes, allowed = trajectory.noise(), np.asarray(tolerances)
    noisy = np.flatnonzero(amplitudes > allowed)
    if not len(noisy):
        return
    ranges = np.ptp(trajectory.values, axis=0)
    shares = amplitudes[noisy] / ranges[noisy]
    worst = noisy[amplitudes[noisy].argmax()]
    # One number must do for all channels, so it is of the kind that loosens the others least.
    absolute = amplitudes[worst]
    if absolute < 0.99 * shares.max() * np.exp(np.log(ranges[ranges > 0]).mean()):
        enough = f"{_rounded_up(absolute):g}"
    else:
        enough = f"{_rounded_up(100 * shares.max()):g}%"
    log.warning(
        f"{trajectory.origin}: the tolerance is below the noise in "
        f"{listed([repr(trajectory.names[k]) for k in noisy])} ({allowed[worst]:.2g} against about "
        f"{absolute:.2g}), so the core spends cells on noise; --tolerance {enough} would not, "
        "or remove the noise with --smooth auto"
    )


def _rounded_up(value: float) -> float:
    digit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return math.ceil(value / digit) * digit
