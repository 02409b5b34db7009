"""Quantities as people type them, such as `12MHz`, `1.5s` or `500us:2500us`."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

_HERTZ = {symbol.lower(): symbol for symbol in ("Hz", "kHz", "MHz", "GHz")}


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def quantity(value: str | float, unit: str) -> float:
    """`value` in `unit`. A bare number is already in that unit."""
    try:
        return float(value)
    except ValueError:
        pass
    number = str(value).rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZµμ ")
    symbol = str(value)[len(number) :].strip()
    if symbol != "mHz":  # in any other spelling, people mean megahertz
        symbol = _HERTZ.get(symbol.lower(), symbol)
    try:
        converted = _registry().Quantity(float(number), symbol).m_as(unit)
    except (ValueError, TypeError, AttributeError) as error:  # pint's errors are of these kinds
        raise ValueError(f"{value!r} is not a quantity such as 2.5{unit} or 40m{unit}") from error
    return float(f"{converted:.15g}")  # 1.5ms is 0.0015, not 0.0015000000000000002


def span(value: Any) -> Any:
    """Split `LOW:HIGH` in two; a pair passes as it is."""
    if not isinstance(value, str):
        return value
    if value.count(":") != 1:
        raise ValueError(f"{value!r} is not of the form LOW:HIGH")
    return tuple(value.split(":"))


def items(value: Any) -> tuple[str, ...]:
    """The members of `A,B,C` or of a sequence, each as it would be typed."""
    members = (
        value
        if isinstance(value, Iterable) and not isinstance(value, str)
        else str(value).split(",")
    )
    return tuple(str(member).strip() for member in members)


Hertz = Annotated[float, BeforeValidator(lambda value: quantity(value, "Hz")), Field(gt=0)]
Seconds = Annotated[float, BeforeValidator(lambda value: quantity(value, "s")), Field(gt=0)]


def hertz(rate: float) -> str:
    """A rate as one would type it, such as `44.1kHz`."""
    size, prefix = (1e6, "M") if rate >= 1e6 else (1e3, "k") if rate >= 1e3 else (1, "")
    return f"{rate / size:.10g}{prefix}Hz"
