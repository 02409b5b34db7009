"""Fit rings under gates: find the modules, fit each, tune them together, then on integers."""

import math
from collections.abc import Iterator

import numpy as np

from oschw.errors import UnmetError
from oschw.fit.rings.loops import fewest_segments
from oschw.fit.rings.scales import FEWEST_SAMPLES, MOST_MODULES, goal_of
from oschw.networks.rings import Rings
from oschw.networks.rings.circuit import LONGEST
from oschw.options.fit import FitOptions
from oschw.spec import Job

ROOT_CELLS = 40


def estimate(job: Job, options: FitOptions) -> float:
    """Hopefully few cells: two units to a module, each with two adders, and short words."""
    if not FEWEST_SAMPLES <= job.samples <= LONGEST:
        return math.inf
    goal = goal_of(job)
    modules = fewest_segments(goal, MOST_MODULES)
    bits = float(np.log2(np.ptp(goal, axis=0).max() + 2)) + 3
    cells = ROOT_CELLS + modules * bits * (6 + 2 * len(job.channels))
    return cells if modules <= MOST_MODULES else math.inf


def candidates(job: Job, options: FitOptions) -> Iterator[Rings]:
    yield fit(job, options)


def fit(job: Job, options: FitOptions) -> Rings:
    if not FEWEST_SAMPLES <= job.samples <= LONGEST:
        raise UnmetError(
            f"rings play {FEWEST_SAMPLES} to {LONGEST} samples, and this job has {job.samples}; "
            "change --samples, or use --network gated, which plays any length"
        )
    from oschw.fit.rings.assemble import fit_rings  # loads Numba

    return fit_rings(job, options)
