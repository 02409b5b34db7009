"""Hobby servos. A code is a number of ticks from the centre, so no arithmetic stands between the
core's error and the pulse's."""

from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import PositiveInt, model_validator

from oschw.errors import InputError
from oschw.records import Floats, Record
from oschw.spec import Job
from oschw.stages.base import Stage

RAMP_SECONDS = 1.5


class Servo(Record):
    """Pulse widths in ticks."""

    centre: PositiveInt
    low: PositiveInt
    high: PositiveInt
    reverse: bool = False

    @model_validator(mode="after")
    def _centre_is_allowed(self) -> Self:
        if not self.low <= self.centre <= self.high:
            raise ValueError("a servo's centre must lie within its limits")
        return self


class Servos(Stage):
    kind: Literal["servo"] = "servo"
    tick: PositiveInt
    """The clocks in one step of a pulse's width."""
    servos: tuple[Servo, ...]
    serial: ClassVar[bool] = True

    @property
    def pins(self) -> dict[str, int | None]:
        return {"servo": self.channels}

    @property
    def reach(self) -> int:
        """The most ticks from a centre to a limit."""
        return max(max(s.high - s.centre, s.centre - s.low, 1) for s in self.servos)

    @property
    def ramp_shift(self) -> int:
        """After a reset, each frame lets a pulse stray 2^ramp_shift ticks further from centre."""
        frames = max(int(RAMP_SECONDS * self.rate) - 1, 1)
        return (-(-self.reach // frames) - 1).bit_length()

    @property
    def ramp_frames(self) -> int:
        """The frames before that of the first sample."""
        return -(-self.reach >> self.ramp_shift)

    @property
    def lead(self) -> int:
        """The ticks before the pulses rise, if the ramp's early bound can come before that."""
        return max((self.ramp_frames << self.ramp_shift) - min(s.centre for s in self.servos), 0)

    @property
    def busy(self) -> int:
        """The clocks from the start of a frame until its pulses have all ended."""
        return (self.lead + max(s.high for s in self.servos) + 1) * self.tick + 4

    def clocks_needed(self, core: int) -> int:
        # The first beat of a sample is due as the pulses end, and the rest before the next rise.
        return self.busy + 2 * (core + self.channels)

    def clocks_left(self) -> int:
        return (int(self.period) - self.busy) // 2 - self.channels

    def column(self, field: str) -> Floats:
        return np.array([getattr(servo, field) for servo in self.servos], float)

    def widths(self, codes: Floats) -> Floats:
        """The ticks that these codes ask for, before any limit: (samples, channels)."""
        return self.column("centre") + codes * (1 - 2 * self.column("reverse"))

    def check(self, job: Job) -> None:
        """The rows keep to the limits, but a curve between them or a park value may not."""
        if job.controls and job.controls.park is not None:
            widths = self.widths(np.array(job.controls.park, float))
            beyond = (widths < self.column("low")) | (widths > self.column("high"))
            for index in np.flatnonzero(beyond)[:1]:
                raise InputError(
                    f"--park gives {job.channels[index].name} a pulse of "
                    f"{self._micros(widths[index])}, beyond its limits; move it or widen --pulse"
                )
        for target in job.targets:
            widths = self.widths(job.to_codes(target))
            beyond = np.maximum(self.column("low") - widths, widths - self.column("high"))
            sample, index = np.unravel_index((beyond / job.tolerances).argmax(), beyond.shape)
            if beyond[sample, index] > job.tolerances[index]:
                raise InputError(
                    f"at sample {sample}, between rows, {job.channels[index].name} needs a pulse "
                    f"of {self._micros(widths[sample, index])}, beyond its limits; widen --pulse"
                )

    def describe(self) -> list[str]:
        kinds: dict[Servo, list[str]] = {}
        for index, servo in enumerate(self.servos):
            kinds.setdefault(servo, []).append(str(index))
        return [
            f"{self.channels} x hobby servo, in steps of {self._micros(1)}; after a reset they "
            f"ramp from centre to the first pose in {(self.ramp_frames + 1) / self.rate:.3g} s.",
            "All pulses rise on one clock, and a reset lets those that have begun end as usual.",
            *(
                f"servo[{', '.join(indices)}]: {self._micros(s.centre)} {'-' if s.reverse else '+'}"
                f" code steps, held within {self._micros(s.low)} to {self._micros(s.high)}."
                for s, indices in kinds.items()
            ),
        ]

    def figures(self) -> dict[str, Any]:
        seconds = self.tick / self.clock
        times = ("centre", "low", "high")
        return super().figures() | {
            "pulse_step": seconds,
            "ramp": (self.ramp_frames + 1) / self.rate,
            "servos": [
                {**{name: getattr(s, name) * seconds for name in times}, "reverse": s.reverse}
                for s in self.servos
            ],
        }

    def _micros(self, ticks: float) -> str:
        return f"{ticks * self.tick / self.clock * 1e6:.5g} us"
