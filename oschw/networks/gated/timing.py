"""When the gates turn.

A *step* moves `x0` on by one sample. A *tick* is some steps, and moves the higher
registers. A *segment* is a whole number of ticks with one level. A *round* is all the steps from
the seeds to the next seeds. Its last step is a segment of its own, so that the end of a round is
always a turn of the gates; what does not divide evenly is cut from the front of the first segment.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from oschw.networks.gated.module import Shape
from oschw.records import Integers
from oschw.spec import Job


@dataclass(frozen=True)
class Timing:
    tick: Annotated[int, Field(ge=1, le=1 << 22)]
    """Steps: a power of two or, with strides, also 6, 12, 24 and so on."""
    durations: Annotated[tuple[Annotated[int, Field(ge=1, le=1 << 22)], ...], Field(min_length=1)]
    """The lengths that a segment may have, in ticks, ascending."""
    slot: Annotated[int, Field(ge=0, le=1 << 24)] = 0
    """Steps that a shared datapath spends on each channel; 0 gives each channel its own.

    The channels lie end to end, with a gap before each, and every slot-th step is sent. A round is
    one step short of all the slots, so each round sends every channel, one sample later.
    """
    strides: bool = False
    """A shared datapath takes a whole tick in one clock, except near a step that is sent."""

    @property
    def tick_bits(self) -> int:
        return (self.tick - 1).bit_length()

    @property
    def choice_bits(self) -> int:
        return (len(self.durations) - 1).bit_length()

    @property
    def near(self) -> int:
        """With strides, single steps follow a tick that ends this near the next sample."""
        return 2 << self.tick_bits

    def needs_ticks(self, shapes: Iterable[Shape]) -> bool:
        """Whether some register moves less often than x0, and more often than the gates."""
        between = self.tick > 1 and self.durations != (1,)
        return between and any(shape.degree > 1 for shape in shapes)

    def steps(self, job: Job) -> int:
        return len(job.channels) * self.slot - 1 if self.slot else job.samples

    def lead(self, job: Job) -> int:
        """The steps that are cut from the first segment."""
        return (1 - self.steps(job)) % (self.tick * math.gcd(*self.durations))

    def ticks(self, job: Job) -> int:
        """The ticks before the last step."""
        return (self.lead(job) + self.steps(job) - 1) // self.tick

    def lengths(self, choices: Integers) -> Integers:
        """Each segment's ticks. The last is a single step, which is the start of one more tick."""
        return np.append(np.array(self.durations)[choices[:-1]], 1)

    def gap(self, job: Job) -> int:
        """The steps of a round before its first sample."""
        return self.slot - job.samples - 1 if self.slot else 0

    def sent(self, job: Job) -> Integers:
        """The steps that a module sends, from the uncut start: (samples, its channels)."""
        slots = np.arange(len(job.channels) if self.slot else 1)
        return self.lead(job) + self.gap(job) + self.slot * slots + np.arange(job.samples)[:, None]

    def clocks(self, job: Job) -> int:
        """The most clocks for one sample of all channels."""
        if not self.slot:
            return 1
        if not self.strides:
            return len(job.channels) * self.slot
        # The ticks near each sample, and those at the ends of a round, go step by step.
        each = -(-self.slot // self.tick) + -(-self.near // self.tick) * (self.tick - 1)
        return len(job.channels) * each + (self.durations[-1] + 3) * self.tick
