"""The warning for a tolerance that lies below the noise."""

import math

import numpy as np
from numpy.typing import ArrayLike

from oschw.progress import log
from oschw.text import listed
from oschw.trajectory.model import Trajectory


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
