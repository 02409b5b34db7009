"""The options that state the job: its error, word, length and pace."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat

from oschw.names import legal_name, name_fault
from oschw.quantities import Hertz, span
from oschw.records import Record
from oschw.spec import MAX_BITS

MAX_SAMPLES = 1 << 22


class Tolerance(Record):
    amount: float = Field(gt=0)
    percent: bool


class Scales(Record):
    """In place of a range: for each channel, what one code is worth, and the value at code 0."""

    lsb: tuple[PositiveFloat, ...]
    zero: tuple[float, ...]


def _tolerance(value: Any) -> Any:
    text = str(value).strip()
    try:
        return Tolerance(amount=float(text.removesuffix("%")), percent=text.endswith("%"))
    except ValueError as error:
        raise ValueError(
            "must be one number above zero, with no unit: in the file's units (0.01), or 0.5%"
        ) from error


def _ascending(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] >= ends[1]:
        raise ValueError("LOW must be below HIGH")
    return ends


def _legal(name: str) -> str:
    if fault := name_fault(name):
        raise ValueError(f"it is {fault}; {legal_name(name)} would work")
    return name


Range = Annotated[tuple[float, float], BeforeValidator(span), AfterValidator(_ascending)]


class JobOptions(Record, title="The job"):
    tolerance: Annotated[Tolerance, BeforeValidator(_tolerance)] = Field(
        default="0.5%",
        validate_default=True,
    )
    """The worst error at any sample: in the file's units, or a share of each channel's range."""
    bits: int = Field(default=16, ge=2, le=MAX_BITS)
    """The output word length. Low bits that the tolerance does not need cost nothing."""
    range: Scales | Literal["each"] | Range | None = None
    """LOW:HIGH, the values at the ends of the word, or each to let every channel fill it."""
    samples: Annotated[int, Field(ge=1, le=MAX_SAMPLES)] | None = None
    """Samples per period. By default period * rate, or else the rows and at least 256."""
    clocks_per_sample: Annotated[int, Field(ge=1)] | None = None
    """Clocks that the core may take for a sample of all channels. By default clock / rate, or 1."""
    beat: Literal["all", "channel"] | None = None
    """All channels in a beat, or one. By default one, if there is a clock for each channel."""
    clock: Hertz | None = None
    """The clock rate, such as 12MHz."""
    rate: Hertz | None = None
    """The sample rate, such as 50Hz."""
    name: Annotated[str, AfterValidator(_legal)] | None = None
    """The module's name. By default, the file's."""
