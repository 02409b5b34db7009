"""The options of an exploration. All others are those of a build."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from oschw.networks import KINDS
from oschw.options.job import JobOptions, Tolerance
from oschw.quantities import items
from oschw.records import Record

TOLERANCES = "2%,1%,0.5%,0.2%,0.1%"
MOST_TOLERANCES = 100


def _tolerances(value: Any) -> tuple[Tolerance, ...]:
    found = {JobOptions(tolerance=item).tolerance for item in items(value)}
    if len({tolerance.percent for tolerance in found}) > 1:
        raise ValueError("give all in percent, or all in the file's units")
    return tuple(sorted(found, key=lambda tolerance: -tolerance.amount))


def _networks(value: Any) -> tuple[str, ...] | None:
    names = set(items(value))
    if names == {"auto"}:
        return None
    if not names or not names <= set(KINDS):
        raise ValueError(f"choose auto, or some of {','.join(KINDS)}")
    return tuple(kind for kind in KINDS if kind in names)


Tolerances = Annotated[tuple[Tolerance, ...], Field(min_length=1, max_length=MOST_TOLERANCES)]


class ExploreOptions(Record, title="Exploring"):
    tolerance: Annotated[Tolerances | None, BeforeValidator(_tolerances)] = None
    """The tolerances to try, by default 2%,1%,0.5%,0.2%,0.1%. With --build alone, the one to
    build for."""
    network: Annotated[tuple[str, ...] | None, BeforeValidator(_networks)] = None
    """The networks to try, such as gated,bank. By default, all."""
    effort: Literal["draft", "normal", "long"] | None = None
    """How long each fit searches. By default draft; with --build alone, normal."""
    cells: PositiveInt | None = None
    """Find the tightest tolerance that this many iCE40 logic cells can meet."""
    synth: bool = False
    """Count each core's cells with Yosys and nextpnr. Without it they are estimates."""
    build: bool = False
    """Build each file as oschw build would, and try nothing else. With --cells, build the best."""

    @model_validator(mode="after")
    def _a_build_has_one_of_each(self) -> Self:
        if self.only_builds and max(len(self.tolerance or ()), len(self.network or ())) > 1:
            raise ValueError(
                "--build makes one core of each file: give one --tolerance and one --network, "
                "or --cells to choose among them"
            )
        return self

    @property
    def only_builds(self) -> bool:
        return self.build and not self.cells

    @property
    def tolerances(self) -> tuple[Tolerance, ...]:
        """The loosest first."""
        return self.tolerance or _tolerances(TOLERANCES)


def typed(amount: float, percent: bool) -> str:
    """A tolerance as one would type it."""
    return f"{amount:.12g}{'%' * percent}"
