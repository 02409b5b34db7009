"""The options that ask for run-time controls."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from oschw.controls import MAX_GLIDE
from oschw.quantities import span
from oschw.records import Record

MAX_SPEED = 64


def _speeds(value: Any) -> Any:
    return span(value) if isinstance(value, list | tuple) or ":" in str(value) else (0, value)


def _around_one(ends: tuple[float, float]) -> tuple[float, float]:
    low, high = ends
    if not (0 <= low <= 1 <= high <= MAX_SPEED and low < high):
        raise ValueError(f"give a range that holds 1, within 0:{MAX_SPEED}, such as 0.5:2")
    return ends


def _pose(value: Any) -> Any:
    if isinstance(value, str):
        return value if value == "first" else tuple(re.split("[,:]", value))
    return (value,) if isinstance(value, int | float) else tuple(value)


Speeds = Annotated[tuple[float, float], BeforeValidator(_speeds), AfterValidator(_around_one)]
Pose = Annotated[Literal["first"] | tuple[float, ...], BeforeValidator(_pose)]


class ControlOptions(Record, title="Run-time controls"):
    fade: Annotated[int, Field(ge=0, le=MAX_GLIDE)] | None = None
    """Samples over which a change of pattern blends in; 0 switches at once. By default an eighth
    of the period."""
    speed: Speeds | None = None
    """Add a speed input, with this range: LOW:HIGH, such as 0.5:2."""
    gain: bool = False
    """Add a gain input, from 0 to just under 2. The output saturates."""
    offset: bool = False
    """Add an offset input, in output codes. The output saturates."""
    fraction_bits: int = Field(default=8, ge=1, le=24)
    """The fraction bits of the speed and gain inputs: with 8, 256 is 1.0."""
    park: Pose | None = None
    """Add a park input, which ramps to this value: a number, one for each channel, or first."""
    ramp: Annotated[int, Field(ge=0, le=MAX_GLIDE)] | None = None
    """Samples to park, or to change the gain by 1, rounded up to a power of two. By default a
    quarter of the period, and at least 16."""
    trigger: bool = False
    """Wait for a rising edge on a trigger input, then play as many periods as burst says."""
    max_burst: int = Field(default=255, ge=1, lt=1 << 30)
    """The largest count that the burst input must hold. With 1 there is no such input."""
    sync: bool = False
    """Add a sync output, which pulses at the start of each period."""
