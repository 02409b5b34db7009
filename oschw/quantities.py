"""Quantities as people type them, such as `12MHz`, `1.5s` or `500us:2500us`."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

_HERTZ = {symbol.lower(): symbol for symbol in ("Hz", "kHz", "MHz", "GHz")}
_HERTZ |= {"k": "kHz", "K": "kHz", "M": "MHz", "G": "GHz", "mHz": "mHz"}
"""As people type rates. In any spelling but `mHz`, they mean megahertz."""
_EXAMPLES = {"Hz": "50Hz or 12MHz", "s": "1.5s or 40ms"}


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def quantity(value: str | float, unit: str) -> float:
    """`value` in `unit`. A bare number is in that unit; a rate can stand for its period."""
    try:
        return float(value)
    except ValueError:
        pass
    number = str(value).rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZµμ ")
    symbol = str(value)[len(number) :].strip()
    rate = _HERTZ.get(symbol) or _HERTZ.get(symbol.lower())
    try:
        given = _registry().Quantity(float(number), rate or symbol)
        converted = (1 / given if rate and unit == "s" else given).m_as(unit)
    except (ValueError, TypeError, AttributeError, ZeroDivisionError) as error:  # pint's kinds
        raise ValueError(f"{value!r} is not a quantity such as {_EXAMPLES[unit]}") from error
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


def hertz(rate: float, digits: int = 10) -> str:
    """A rate as one would type it, such as `44.1kHz`."""
    size, prefix = (1e6, "M") if rate >= 1e6 else (1e3, "k") if rate >= 1e3 else (1, "")
    return f"{rate / size:.{digits}g}{prefix}Hz"
