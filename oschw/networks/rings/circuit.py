"""Rings (Eq. 1) under gates (Eq. 2), with one step to a sample.

Every unit takes the step

    u += rate * (bias + sum(weight * f(source, `delay` steps ago)) - u)

which solves Eq. 1 exactly while the input is held: rate = 1 - exp(-1 / tau).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from oschw.errors import InputError
from oschw.names import name_fault
from oschw.networks.rings.period import rate_of
from oschw.records import Record

LONGEST = 8192
"""The most steps in a period, in a delay, and in a run that is played once."""


def _legal(name: str) -> str:
    if fault := name_fault(name):
        raise ValueError(f"{name!r} is {fault}")
    return name


def _legal_stem(name: str) -> str:
    return _legal(f"{name}_0").removesuffix("_0")


Name = Annotated[str, AfterValidator(_legal)]
Stem = Annotated[str, AfterValidator(_legal_stem)]
"""In the HDL it only begins names, so it may be a keyword."""
Delay = Annotated[int, Field(ge=0, le=LONGEST)]
Activation = Literal["clip", "sign", "linear"]


class Link(Record):
    source: Name
    weight: float
    """Negative for inhibition."""
    delay: Delay = 0
    timed: bool = False
    """Delay a sign with a timer, not a shift register. It swallows pulses shorter than itself."""


class Unit(Record):
    name: Name
    rate: float = Field(gt=0, le=1)
    links: tuple[Link, ...] = Field(min_length=1)
    bias: float = 0.0
    seed: float = 0.0
    past: float | None = None
    """Its value before the start, which fills the delays that it feeds. By default, the seed."""
    activation: Activation = "clip"
    """f(u): u clipped at the limit; 1 for u >= 0 and else -1; or u itself."""
    limit: float = Field(default=1.0, gt=0)
    """Where the clip sets in, and where a soft gate that this unit controls is wide open."""

    @property
    def history(self) -> float:
        return self.seed if self.past is None else self.past


class Ring(Record):
    name: Stem
    units: tuple[Unit, ...] = Field(min_length=1)
    released_by: Stem | None = None
    """A gate or readout. While it is deselected, this ring is held at its seeds."""
    restart: bool = False
    """Return to the state of the first sample after the last."""


class Readout(Record):
    """The linear output units of one module."""

    name: Stem
    weights: dict[Name, tuple[float, ...]]
    """For each unit that is read, a weight for each channel."""
    offset: tuple[float, ...] = Field(min_length=1)


class Gate(Record):
    """out = c * high + (1 - c) * low."""

    name: Stem
    control: Name
    high: Gate | Readout
    low: Gate | Readout
    levels: Literal[1, 2, 4, 8, 16, 32, 64, 128, 256] = 1
    """1 is hard: c is the control's sign. Else c rises by this many stairs between its limits."""
    delay: Delay = 0
    timed: bool = False


Module = Gate | Readout


def walk(module: Module) -> Iterator[Module]:
    """A module and all below it, parents first."""
    yield module
    if isinstance(module, Gate):
        yield from walk(module.high)
        yield from walk(module.low)


class Circuit(Record):
    rings: tuple[Ring, ...] = Field(min_length=1)
    output: Gate | Readout
    lead: int = Field(default=0, ge=0, le=4 * LONGEST)
    """Steps from the seeds to the first sample."""

    @cached_property
    def units(self) -> dict[str, Unit]:
        return {unit.name: unit for ring in self.rings for unit in ring.units}

    @cached_property
    def gates(self) -> list[Gate]:
        return [module for module in walk(self.output) if isinstance(module, Gate)]

    @cached_property
    def readouts(self) -> list[Readout]:
        return [module for module in walk(self.output) if isinstance(module, Readout)]

    @property
    def channels(self) -> int:
        return len(self.readouts[0].offset)

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        units = [unit for ring in self.rings for unit in ring.units]
        modules = [module.name for module in walk(self.output)]
        names = [ring.name for ring in self.rings] + [unit.name for unit in units] + modules
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"each ring, unit, gate and readout needs its own name: {twice[0]}")
        links = [link for unit in units for link in unit.links]
        read = [link.source for link in links] + [gate.control for gate in self.gates]
        read += [name for readout in self.readouts for name in readout.weights]
        if unknown := [name for name in read if name not in self.units]:
            raise ValueError(f"no unit is called {unknown[0]}; there are {', '.join(self.units)}")
        for ring in self.rings:
            if ring.released_by not in (None, *modules[1:]):
                raise ValueError(f"{ring.name} is released by {ring.released_by}, under no gate")
        timed = [self.units[link.source].activation == "sign" for link in links if link.timed]
        if not all(timed) or any(gate.timed and gate.levels > 1 for gate in self.gates):
            raise ValueError("a timer delays one bit: it needs a sign activation or a hard gate")
        for readout in self.readouts:
            if {len(row) for row in (readout.offset, *readout.weights.values())} != {self.channels}:
                raise ValueError(
                    f"{readout.name} needs a value for each of {self.channels} outputs"
                )
        return self


def ring(
    name: str,
    *,
    weights: Sequence[float],
    tau: float | Sequence[float],
    delay: int | Sequence[int] = 0,
    bias: float | Sequence[float] = 0.0,
    seed: Sequence[float] | None = None,
    activation: Activation = "clip",
    released_by: str | None = None,
) -> Ring:
    """Units `NAME_0`, `NAME_1` and so on, each fed by the one before it, the first by the last.

    `weights[i]` and `delay[i]` are those of the link into unit i. Times are in samples.
    """
    count = len(weights)

    def each(what: str, value: float | Sequence[float]) -> list[float]:
        values = [value] * count if isinstance(value, int | float) else list(value)
        if len(values) != count:
            raise InputError(f"{name} has {count} weights, and {len(values)} values of {what}")
        return values

    if 0 in weights or sum(weight < 0 for weight in weights) % 2 == 0:
        raise InputError(
            f"{name} would latch, not oscillate: it needs an odd number of negative weights "
            f"and no zero, and has {list(weights)}"
        )
    taus, delays, biases = each("tau", tau), each("delay", delay), each("bias", bias)
    if min(taus) <= 0:
        raise InputError(f"the time constants of {name} must be positive, not {taus}")
    seeds = each("seed", [1.0] + [0.0] * (count - 1) if seed is None else seed)
    units = tuple(
        Unit(
            name=f"{name}_{i}",
            rate=rate_of(taus[i]),
            links=(Link(source=f"{name}_{(i - 1) % count}", weight=weights[i], delay=delays[i]),),
            bias=biases[i],
            seed=seeds[i],
            activation=activation,
        )
        for i in range(count)
    )
    return Ring(name=name, units=units, released_by=released_by)
