"""What every output stage has: a pace, pins, and a claim on the clocks of each sample."""

from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from pydantic import Field, PositiveFloat, PositiveInt

from oschw.records import Record
from oschw.spec import MAX_BITS, Job

MAX_DENOMINATOR = 1 << 28
"""Any rate of up to eight digits is met exactly, and float noise in a computed one is dropped."""


@dataclass(frozen=True)
class Pacing:
    """A strobe every `period` clocks on average, each on one of the two nearest clocks."""

    period: Fraction

    @property
    def whole(self) -> int:
        return int(self.period)

    @property
    def fraction(self) -> Fraction:
        return self.period - self.whole


class Stage(Record):
    """`kind` names its block in `hdl.stages` and its decoder in `verify.pins`."""

    kind: str
    clock: PositiveFloat
    """Hertz."""
    rate: PositiveFloat
    """Samples per second."""
    channels: PositiveInt
    bits: int = Field(ge=2, le=MAX_BITS)
    serial: ClassVar[bool] = False
    """Whether it takes one channel at a time."""

    @property
    @abstractmethod
    def pins(self) -> dict[str, int | None]:
        """Its outputs, each with its width, or None for a single wire."""

    @abstractmethod
    def describe(self) -> list[str]:
        """A few sentences on what is at the pins. The first stands alone as a summary."""

    @property
    def strobes(self) -> int:
        """The strobes of the pacer in one sample."""
        return 1

    @property
    def period(self) -> Fraction:
        """The clocks in one sample."""
        ratio = Fraction(str(self.clock)) / Fraction(str(self.rate))
        return ratio.limit_denominator(MAX_DENOMINATOR)

    @property
    def pacing(self) -> Pacing:
        return Pacing(self.period / self.strobes)

    @property
    def jitter(self) -> Fraction:
        """Peak to peak, the clocks by which updates at the pins stray from an even pace."""
        return 1 - Fraction(1, self.period.denominator)

    def clocks_needed(self, core: int) -> int:
        """The shortest sample, with a core that takes `core` clocks."""
        return max(core, self.strobes)

    def clocks_left(self) -> int:
        """The clocks that the core may take for a sample."""
        return int(self.period)

    def nearest_period(self, core: int) -> Fraction:
        """The length of a sample, in clocks, that can be met and is nearest to `period`."""
        return max(self.period, Fraction(self.clocks_needed(core)))

    def check(self, job: Job) -> None:
        """Refuse a target that the pins cannot give."""

    def figures(self) -> dict[str, Any]:
        """For `report.json`. Times are in seconds."""
        return {
            "kind": self.kind,
            "description": self.describe(),
            "clock": self.clock,
            "rate": self.rate,
            "clocks_per_sample": str(self.period),
            "jitter": float(self.jitter) / self.clock,
            "pins": {name: width or 1 for name, width in self.pins.items()},
        }
