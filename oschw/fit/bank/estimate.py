"""Guess a bank's size without fitting one.

For a sum of K tones, the matrix of y[p + q] has rank 2 K whatever the rows p and columns q. So a
small matrix at random offsets counts the tones of a signal of any length, and gives their sizes.
"""

from math import inf, log2, sqrt

import numpy as np

from oschw.fit.bank.tones import MAX_TONES
from oschw.networks.bank.cost import CONTROL, shared_cells
from oschw.options.fit import FitOptions
from oschw.records import Floats
from oschw.spec import Job

_SIDE = 2 * MAX_TONES + 32


def estimate(job: Job, options: FitOptions) -> float:
    """Cells, on the hopeful side; infinite if the job is no sum of MAX_TONES tones."""
    channels, tolerance = len(job.channels), float(job.tolerances.min())
    sizes = _tone_sizes(job)
    if len(sizes) > MAX_TONES or (len(sizes) and tolerance <= 0.51):
        return inf
    if not len(sizes):
        return CONTROL + log2(job.samples)
    count = len(sizes)
    heard = np.sort(np.log2(2 * sizes + 1) + 2 * (sizes > 0.5), axis=1)  # bits
    outputs = heard[:, -1]
    words = outputs + log2(sqrt(job.samples / 12) * count**0.8) - 2
    forwarded = 0.5 * (job.spare_clocks == 1)
    # Two channels may be in phase or in quadrature. More will need shifts of both x and v.
    taps = heard[:, -2:].sum() + np.square(heard[:, :-2]).sum() / 3
    cells = CONTROL + (2.8 + forwarded) * words.sum() + taps
    if count > 1 and job.clocks_per_sample >= 16 * count * (channels + (channels > 1)):
        digits = round(words.max()) - 4
        cells = min(cells, shared_cells(count, round(words.max()), digits, outputs.max(), channels))
    return float(cells)


def _tone_sizes(job: Job) -> Floats:
    """The amplitudes, in tolerances, of the tones that must be played: (tones, channels)."""
    rng, channels = np.random.default_rng(0), len(job.channels)
    half = (job.samples + 1) // 2
    columns = rng.choice(half, min(half, _SIDE), replace=False)
    rows = np.arange(2 * max(_SIDE, 4 * channels))
    times = rng.integers(job.samples - half + 1, size=len(rows))[:, None] + columns
    # A steady tone is the same backward. A pulse or a decay is not, and so counts twice.
    times[1::2] = job.samples - 1 - times[1::2]
    channel = (rows // 2 % channels)[:, None]
    matrix = job.codes[times, channel] / job.tolerances[channel]
    u, singular, _ = np.linalg.svd(matrix - matrix.mean(axis=1)[:, None], full_matrices=False)
    amplitudes = 2 * singular / sqrt(matrix.size)
    # What is left out must be within the tolerance, and so its mean square within a half.
    left = np.cumsum(amplitudes[::-1] ** 2)[::-1] / 4
    shares = np.array([np.square(u[channel[:, 0] == c]).mean(axis=0) for c in range(channels)])
    return (amplitudes * np.sqrt(shares * len(u))).T[left > 0.5][::2]
