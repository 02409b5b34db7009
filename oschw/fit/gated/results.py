"""What the search is asked, and what a trial of one plan gives."""

from dataclasses import dataclass

import numpy as np

from oschw.fit.gated.plans import Plan, Style
from oschw.networks.gated import Timing, cost
from oschw.records import Integers
from oschw.spec import Job


@dataclass(frozen=True, eq=False)
class Problem:
    job: Job
    live: tuple[int, ...]
    """The channels that are not constant."""
    storage: cost.Storage


@dataclass(frozen=True, eq=False)
class Fitted:
    """One track's module."""

    style: Style
    seeds: Integers
    levels: Integers
    level_bits: int
    cells: float


@dataclass(frozen=True, eq=False)
class Trial:
    plan: Plan
    choices: Integers
    tracks: tuple[Fitted, ...]
    cost: float
    """Cells, raised where the core would be slow to simulate."""

    def uses(self, timing: Timing) -> list[float]:
        """How many segments have each duration of `timing`. A new one gets an even share."""
        own = self.plan.timing
        counts = np.bincount(self.choices, minlength=len(own.durations)).tolist()
        seen = {own.tick * ticks: count for ticks, count in zip(own.durations, counts, strict=True)}
        usual = len(self.choices) / len(timing.durations)
        return [seen.get(timing.tick * ticks, usual) for ticks in timing.durations]
