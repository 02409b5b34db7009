"""What the floating-point bank must meet, if integers are to meet the job after it."""

from dataclasses import dataclass
from math import inf

import numpy as np

from oschw.fit.bank.norms import Norm
from oschw.options.fit import FitOptions
from oschw.records import Floats
from oschw.spec import Job

SHARE = 0.9
"""Of the room, the floating-point fit may use this much. The rest is for the integers."""


@dataclass(frozen=True)
class Goal:
    """Any value within `room` of `middle` rounds to a code that the job accepts."""

    middle: Floats
    room: Floats
    """LSBs, (samples, channels). At the ends of the word, the room is on one side only."""
    norm: Norm

    @classmethod
    def of(cls, job: Job, options: FitOptions) -> "Goal":
        half = 1 << job.bits - 1
        reach = np.maximum(job.tolerances - 0.5, 1e-3)
        low = np.clip(job.codes - reach, -half - 0.5, half - 0.5 - np.minimum(reach, 0.5))
        high = np.clip(job.codes + reach, -half - 0.5 + np.minimum(reach, 0.5), half - 0.5)
        measure = None
        if options.weights:
            spans = np.arange(job.samples) * len(options.weights) // job.samples
            measure = np.array(options.weights)[spans]
        return cls((low + high) / 2, (high - low) / 2, Norm(options.norm or inf, measure))

    @property
    def samples(self) -> int:
        return len(self.middle)

    def channel(self, index: int) -> "Goal":
        return Goal(self.middle[:, [index]], self.room[:, [index]], self.norm)

    def misses(self, values: Floats) -> Floats:
        """Each error as a share of the room."""
        return np.abs(values - self.middle) / self.room

    def slack(self, values: Floats) -> Floats:
        """For each channel, the LSBs that may still go wrong at any sample."""
        return (self.room - np.abs(values - self.middle)).min(axis=0)
