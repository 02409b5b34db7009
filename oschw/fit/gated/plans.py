"""The structure of a gated network, in terms that a search can change one at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from oschw.networks.gated import Shape, Timing
from oschw.spec import Job

FREE = 40
"""Level bits that never bind."""
MAX_DURATION = 256
"""Ticks, where durations differ: the search's cost grows with it."""
FORMS = ((0, True), (1, True), (2, False), (2, True), (3, False), (3, True))
"""Each order, with a held level or one that is added once."""


@dataclass(frozen=True)
class Style:
    """A module's shape, in units that stay put when the tick or a shift changes."""

    order: int
    held: bool
    grain: int
    """One level is 2**grain output LSBs per sample**degree."""
    level_bits: int = FREE
    shift0: int = 0
    shift1: int = 0
    slowness: int = 0
    """Above 0 the module oscillates, at 2**(-slowness / 2) radians a sample."""
    odd: bool = False

    @property
    def degree(self) -> int:
        return self.order - (not self.held)

    def shape(self, timing: Timing) -> Shape:
        shift0, shift1 = self.shift0 * (self.order > 1), self.shift1 * (self.order > 2)
        lsb = self.grain + shift0 + shift1 + timing.tick_bits * max(self.degree - 1, 0) - self.odd
        swings = self.slowness and self.degree > 1 and not timing.slot
        spring = max(self.slowness - timing.tick_bits - shift0, 1) if swings else 0
        lsb = min(max(lsb, -26 if self.order else 0), 32)  # x0 must stay inside an int64
        return Shape(self.order, lsb, self.held, shift0, shift1, spring, self.odd)

    def regrained(self, change: int) -> "Style":
        bits = FREE if self.level_bits == FREE else max(self.level_bits - change, 1)
        return replace(self, grain=self.grain + change, level_bits=bits)


@dataclass(frozen=True)
class Plan:
    timing: Timing
    styles: tuple[Style, ...]
    """One for each track."""
    care: float = 8.0
    """The table bits that the beam will spend to avoid a segment that is a tolerance away."""
    salt: int = 0
    """Picks other seeds. Whether a coarse grain gets through is partly luck."""

    @property
    def family(self) -> tuple[int | bool, ...]:
        """Small changes seldom lead from one family to another, so each is searched."""
        style, timing = self.styles[0], self.timing
        form = style.order, style.held, bool(style.shape(timing).spring)
        return *form, min(timing.choice_bits, 3), bool(timing.slot), timing.strides


def timing_of(
    job: Job, tick: int, lengths: Iterable[float], gap: int | None, strides: bool
) -> Timing:
    """The nearest timing that can be built, with segments of about these lengths in steps.

    A `gap` makes the channels share a datapath.
    """
    strides = strides and gap is not None and tick > 1
    top = 1 << max(tick, 1).bit_length() - 1
    tick = top + top // 2 if strides and tick >= 6 and tick & top // 2 else top
    durations = tuple(sorted({max(round(length / tick), 1) for length in lengths}))
    if gap is None:
        return Timing(tick, durations)
    multiple = tick if strides else 2
    slot = max(job.samples + 1 + max(gap, 1), 6 * tick if strides else 0)
    return Timing(tick, durations, -(-slot // multiple) * multiple, strides)
