"""The job: what a core must play, how exactly and how fast."""

from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from oschw.controls import Controls, Port
from oschw.records import Floats, Integers, Record

MAX_BITS = 32
ROUNDING = 1e-9
"""The share by which float64 noise may stretch a tolerance, so that half an LSB is always met."""

Hdl = Literal["verilog", "vhdl"]


class Channel(Record):
    """One output. In the file's units, value = code * scale + offset."""

    name: str
    unit: str = ""
    scale: float = Field(gt=0)
    offset: float = 0.0
    tolerance: float = Field(gt=0)
    floored: bool = False
    """The channel is so narrow that its share of its range was raised to one LSB."""


class Job(Record):
    """Everything that a network must meet. It is checked once, here; inner code trusts it."""

    bits: int = Field(ge=2, le=MAX_BITS)
    periodic: bool
    beat: Literal["all", "channel"] = "all"
    clocks_per_sample: int = Field(default=1, ge=1)
    clock: float | None = None
    """Hertz, if known."""
    rate: float | None = None
    """Samples per second, if known."""
    cycles: int = Field(default=1, ge=1)
    """How many cycles of the trajectory the target holds."""
    channels: tuple[Channel, ...] = Field(min_length=1)
    target: Floats
    """(samples, channels), in the file's units. With several patterns, it is the first."""
    controls: Controls | None = None
    inner: "Job | None" = None
    """What the network plays, when controls stand between it and the ports."""

    @model_validator(mode="after")
    def _target_has_every_channel(self) -> Self:
        if self.target.shape[1:] != (len(self.channels),) or not len(self.target):
            raise ValueError("the target must have at least one row, with a value for each channel")
        return self

    @property
    def network_job(self) -> "Job":
        return self.inner or self

    @property
    def targets(self) -> tuple[Floats, ...]:
        """The target of each pattern."""
        return (self.target, *(self.controls.others if self.controls else ()))

    @property
    def samples(self) -> int:
        return len(self.target)

    @property
    def lanes(self) -> int:
        """The channels in one beat at the ports."""
        return len(self.channels) if self.beat == "all" else 1

    @property
    def beats(self) -> int:
        """The beats in one sample."""
        return len(self.channels) // self.lanes

    @property
    def spare_clocks(self) -> int:
        """The clocks that a network may take for a sample, if it gives all channels together."""
        return self.clocks_per_sample - (self.beats - 1)

    @property
    def lane_bits(self) -> int:
        return -(-self.bits // 8) * 8

    @property
    def control_ports(self) -> tuple[Port, ...]:
        return self.controls.ports(self.bits) if self.controls else ()

    @property
    def scales(self) -> Floats:
        return np.array([channel.scale for channel in self.channels])

    def to_codes(self, values: ArrayLike) -> Floats:
        """From the file's units to output LSBs, not rounded. The last axis is the channel."""
        return np.subtract(values, [channel.offset for channel in self.channels]) / self.scales

    def to_values(self, codes: ArrayLike) -> Floats:
        """From output LSBs to the file's units."""
        return np.multiply(codes, self.scales) + [channel.offset for channel in self.channels]

    @cached_property
    def codes(self) -> Floats:
        """The target in output LSBs, not rounded: (samples, channels)."""
        return self.to_codes(self.target)

    @cached_property
    def tolerances(self) -> Floats:
        """Each channel's tolerance in output LSBs."""
        return np.array([c.tolerance / c.scale for c in self.channels]) * (1 + ROUNDING)

    @cached_property
    def bounds(self) -> tuple[Integers, Integers]:
        """The lowest and highest code that each sample may take, within the word."""
        half = 1 << (self.bits - 1)
        low = np.maximum(np.ceil(self.codes - self.tolerances), -half)
        high = np.minimum(np.floor(self.codes + self.tolerances), half - 1)
        return low.astype(np.int64), high.astype(np.int64)

    def accepts(self, codes: Integers) -> bool:
        """Whether these codes, (samples, channels), meet the tolerance."""
        low, high = self.bounds
        return bool(((low <= codes) & (codes <= high)).all())
