"""The options that ask for an output stage."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import PlainValidator

from oschw.quantities import items, quantity, span
from oschw.records import Record

Settings = tuple[tuple[str | None, Any], ...]
"""Values in the order given, each with the channels that it is for, if it names any."""
LONGEST_PULSE = 0.1


def _time(value: Any) -> float:
    seconds = quantity(value, "s")
    if not 0 < seconds <= LONGEST_PULSE:
        raise ValueError(f"{seconds:g} s is no time for a servo; give its unit, as in 1500us")
    return seconds


def _angle(value: Any) -> float:
    if not math.isfinite(angle := float(value)):
        raise ValueError("must be a finite angle")
    return angle


def _limits(value: Any) -> tuple[float, float]:
    low, high = map(_time, span(value))
    if low >= high:
        raise ValueError("LOW must be below HIGH")
    return low, high


def _settings(parse: Callable[[Any], Any]) -> PlainValidator:
    def validate(value: Any) -> Settings:
        if parse is _limits and isinstance(value, tuple):
            value = ":".join(map(str, value))
        pairs = (item.rpartition("=") for item in items(value))
        return tuple((name.strip() or None, parse(text.strip())) for name, _, text in pairs)

    return PlainValidator(validate)


class StageOptions(Record, title="An output stage"):
    stage: Literal["servo", "pwm", "pdm", "spi", "i2s", "parallel"] | None = None
    """Add NAME_top, which paces the core from --clock and drives this kind of device."""
    units: Literal["deg", "rad", "us"] | None = None
    """For servos: the unit of the angles, or us for pulse widths, unless the file states it."""
    pulse: Annotated[Settings, _settings(_limits)] | None = None
    """For servos: the pulse widths allowed, by default 1000us:2000us. Name a channel to set its
    own: 500us:2500us,knee=900us:2100us."""
    neutral: Annotated[Settings, _settings(_angle)] | None = None
    """For servos: the angle in the middle of the travel, by default 0. It is 90 for angles that
    run from 0 to 180. For one: hip=45."""
    centre: Annotated[Settings, _settings(_time)] | None = None
    """For servos: the pulse width at that angle, by default 1500us. For one: hip=1520us."""
    degree: Annotated[Settings, _settings(_time)] | None = None
    """For servos: the pulse width of one degree, by default 11.1us. For one: hip=7.4us."""
    reverse: Annotated[tuple[str, ...], PlainValidator(items)] | None = None
    """For servos: those whose pulse shrinks as the angle grows, by name or by index from 0,
    such as 'right*',5."""
