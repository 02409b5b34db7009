"""The run-time controls of a job: their ports, their pace and their arithmetic."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from oschw.records import Floats, Integers, Record

MAX_PATTERNS = 64
MAX_GLIDE = 1 << 22
"""Samples in a fade or a ramp."""


class Inputs(NamedTuple):
    """The control inputs at one clock edge. A core ignores those that it does not have."""

    pattern: int = 0
    speed: int = 0
    gain: int = 0
    offset: int = 0
    park: int = 0
    burst: int = 0


@dataclass(frozen=True)
class Port:
    name: str
    bits: int | None
    """None for a single wire."""
    rest: int
    """The value at which the core plays its first file unchanged."""
    meaning: str
    signed: bool = False
    output: bool = False


class Pace(Record):
    """A phase accumulator. Its whole part is the slot: the network's sample that is played."""

    fraction_bits: int = Field(ge=0, le=96)
    strides: tuple[PositiveInt, ...]
    """For each pattern, what a sample adds to the phase, per count of the speed."""
    speeds: tuple[int, int] | None = None
    """The lowest and highest count of the speed input, if there is one."""
    nominal: PositiveInt = 1
    """The count at which each pattern takes its own duration."""

    @property
    def start(self) -> int:
        """Half a slot, so that the slot is the nearest one."""
        return (1 << self.fraction_bits) >> 1

    @property
    def fastest(self) -> int:
        return max(self.strides) * (self.speeds[1] if self.speeds else 1)

    @property
    def most_steps(self) -> int:
        """The most slots from one sample to the next."""
        return -(-self.fastest >> self.fraction_bits)

    @property
    def may_repeat(self) -> bool:
        slowest = min(self.strides) * (self.speeds[0] if self.speeds else 1)
        return slowest < 1 << self.fraction_bits

    @property
    def realigns(self) -> bool:
        """Whether a change of pattern can leave the phase between the new pattern's samples."""
        return len(set(self.strides)) > 1

    def slots(self, pattern: int, samples: int, last: int) -> Integers:
        """The slot of each of a pattern's samples, at the nominal speed."""
        phases = self.start // self.nominal + np.arange(samples) * self.strides[pattern]
        return np.minimum(phases // ((1 << self.fraction_bits) // self.nominal), last)


class Controls(Record):
    """The controls of a core. Its network plays `Job.inner`: every pattern at once, in phase."""

    others: tuple[Floats, ...] = ()
    """The targets of the patterns after the first, each at its own duration."""
    names: tuple[str, ...] = ()
    """The name of each pattern."""
    fade: int = Field(default=1, ge=1, le=MAX_GLIDE)
    """What the patterns' weights sum to. One count moves each sample."""
    shift: int = Field(default=0, ge=-32, le=32)
    """code = (the sum of weight * the network's code) * 2^shift, rounded down."""
    pace: Pace | None = None
    fraction_bits: int = Field(default=8, ge=1, le=24)
    gain: bool = False
    offset: bool = False
    park: tuple[int, ...] | None = None
    """Each channel's code when parked."""
    holds: bool = False
    """The phase stands still during a ramp, as it must if the trajectory has two ends."""
    ramp_bits: int = Field(default=0, ge=0, le=22)
    trigger: bool = False
    burst_bits: int = Field(default=0, ge=0, le=30)
    sync: bool = False
    datapath: Literal["wide", "shared", "bitwise", "counted"] = "wide"
    """From the fastest to the smallest: arithmetic for each channel; one set that they share; that
    set multiplying a bit to a clock; and blending by repeated addition as well."""

    @model_validator(mode="after")
    def _one_of_each_for_a_pattern(self) -> Self:
        if len(self.names) != self.patterns or (
            self.pace and len(self.pace.strides) != self.patterns
        ):
            raise ValueError(f"each of the {self.patterns} patterns needs a name and a stride")
        return self

    @property
    def patterns(self) -> int:
        return 1 + len(self.others)

    @property
    def one(self) -> int:
        """A speed or gain of 1.0."""
        return 1 << self.fraction_bits

    @property
    def ramp(self) -> int:
        return 1 << self.ramp_bits

    @property
    def ramps(self) -> bool:
        return self.gain or self.offset or self.park is not None

    @property
    def speeds(self) -> tuple[int, int] | None:
        return self.pace.speeds if self.pace else None

    @property
    def most_steps(self) -> int:
        return self.pace.most_steps if self.pace else 1

    @property
    def bit_by_bit(self) -> bool:
        return self.datapath in ("bitwise", "counted")

    @property
    def grain(self) -> float:
        """One LSB of the network, in LSBs of the output."""
        return self.fade * 2.0**self.shift

    @property
    def bias(self) -> float:
        """The LSBs by which the network aims high, when its codes must be rounded down."""
        return 0.5 if self.grain % 1 else 0.0

    @property
    def may_repeat(self) -> bool:
        """Whether a slot may be played twice, so that all its channels must be held."""
        return self.holds or (self.pace is not None and self.pace.may_repeat)

    @property
    def resting(self) -> Inputs:
        return Inputs(speed=self.one, gain=self.one, burst=1)

    @property
    def gain_step_bits(self) -> int:
        """The low bits of the gain, which follow their input at once. The rest count toward it."""
        return max(self.fraction_bits - self.ramp_bits, 0)

    def offset_step_bits(self, bits: int) -> int:
        return max(bits - 1 - self.ramp_bits, 0)

    def ports(self, bits: int) -> tuple[Port, ...]:
        """The ports that the controls add to a core with words of `bits`."""
        found, one = [], self.one
        if self.others:
            listed = ", ".join(f"{index} {name}" for index, name in enumerate(self.names))
            change = f"blends in over {self.fade} samples" if self.fade > 1 else "is immediate"
            meaning = f"{listed}. A change keeps the phase and {change}."
            found.append(Port("pattern", len(self.others).bit_length(), 0, meaning))
        if self.speeds:
            low, high = self.speeds
            meaning = f"{one} is the file's pace. It is held within {low} to {high}."
            found.append(Port("speed", high.bit_length(), one, meaning))
        if self.gain:
            meaning = f"{one} is 1.0. The output saturates."
            found.append(Port("gain", self.fraction_bits + 1, one, meaning))
        if self.offset:
            meaning = "A signed code, added to every channel after any gain. The output saturates."
            found.append(Port("offset", bits, 0, meaning, signed=True))
        if self.park is not None:
            meaning = f"High moves the output to the park value in {self.ramp} samples; low, back."
            found.append(Port("park", None, 0, meaning))
        if self.trigger:
            meaning = "A rising edge starts a run. During a run it is ignored."
            found.append(Port("trigger", None, 0, meaning))
        if self.burst_bits:
            meaning = "The periods in a run, read at the trigger. 0 plays until a reset."
            found.append(Port("burst", self.burst_bits, 1, meaning))
        if self.sync:
            meaning = "High for the one clock after the first beat of a period is taken."
            found.append(Port("sync", None, 0, meaning, output=True))
        return tuple(found)

    def work(self, channels: int, beats: int) -> int:
        """The clocks for which a sample is held in the controls, beyond the network's own."""
        if self.datapath == "wide":
            return beats - 1
        multiplying = {"bitwise": self.patterns * self.fade.bit_length(), "counted": self.fade}
        blend = self.patterns + multiplying.get(self.datapath, 0) if self.others else 0
        gain = self.gain * (self.fraction_bits + 1)
        park = (self.park is not None) * (self.ramp_bits + 1)
        return channels * (1 + blend + self.bit_by_bit * (gain + park)) - 1
