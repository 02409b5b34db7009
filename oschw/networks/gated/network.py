"""The gated network of Eq. 3: one module for each segment of the period, chosen by gates."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from oschw.networks.base import Network
from oschw.networks.gated import cost
from oschw.networks.gated.module import Module, Shape, run, to_codes
from oschw.networks.gated.registers import (
    Bit,
    Register,
    bits_at_turns,
    bits_of,
    prefix_of,
    registers,
    word_of,
)
from oschw.networks.gated.timing import Timing
from oschw.networks.luts import LutNetwork
from oschw.records import Floats, Integers, Record
from oschw.spec import Job
from oschw.text import counted

_SPLINES = ("a table", "a linear spline", "a quadratic spline", "a cubic spline")


class Packing(Record):
    """LUTs that give some bits of the next segment's word, from the state as the gates turn."""

    reads: tuple[Bit, ...]
    drives: tuple[Bit, ...]
    luts: LutNetwork


class Gated(Network):
    kind: Literal["gated"] = "gated"
    timing: Timing
    choices: Integers
    """For each segment, which of the durations it has."""
    modules: tuple[Module, ...] = Field(min_length=1)
    """One for each channel, or one that all channels share."""
    first_segment: int = Field(default=0, ge=0)
    """Where the segment counter starts. It is chosen so that the end is cheap to recognise."""
    packing: tuple[Packing, ...] = ()
    """Empty if the table is plain."""
    table_in_ram: bool = False

    @model_validator(mode="after")
    def _has_a_level_for_each_segment(self) -> Self:
        for module in self.modules:
            if not self.choices.shape == module.levels.shape == module.real_levels.shape:
                raise ValueError("each segment needs one choice of duration and one level")
        if not np.isin(self.choices, range(count := len(self.timing.durations))).all():
            raise ValueError(f"its choices must be from 0 to {count - 1}, one for each duration")
        return self

    @property
    def durations(self) -> Integers:
        return self.timing.lengths(self.choices)

    @property
    def shapes(self) -> list[Shape]:
        return [module.shape for module in self.modules]

    @property
    def table_rows(self) -> int:
        """The turns whose word matters. The last step's does only to a bare table."""
        return max(len(self.choices) - 2 + any(shape.order == 0 for shape in self.shapes), 1)

    @property
    def units(self) -> int:
        gates = self.timing.tick_bits + int(self.durations.sum() - 1).bit_length()
        return gates + sum(max(module.shape.order, 1) for module in self.modules)

    @property
    def serial(self) -> bool:
        return bool(self.timing.slot)

    @property
    def block_ram(self) -> bool:
        return self.table_in_ram

    def clocks(self, job: Job) -> int:
        return self.timing.clocks(job)

    def play(self, job: Job) -> Integers:
        if self.packing and not self._is_packed_right(job):
            raise ValueError('its LUTs do not give its table; "packing": [] leaves the table plain')
        return np.hstack([to_codes(self._sent(m, job, False), m.shape.lsb) for m in self.modules])

    def reference(self, job: Job) -> Floats:
        return np.hstack([self._sent(m, job, True) * 2.0**m.shape.lsb for m in self.modules])

    def _sent(self, module: Module, job: Job, real: bool) -> np.ndarray:
        if self.durations.sum() != self.timing.ticks(job) + 1:
            raise ValueError("its segments do not fill the period")
        return run(module, self.durations, self.timing.tick, real)[0][self.timing.sent(job)]

    def _is_packed_right(self, job: Job) -> bool:
        found, rows = registers(self, job), self.table_rows
        known = set(bits_of(found, found))
        driven = [bit for part in self.packing for bit in part.drives]
        return sorted(driven) == sorted(bits_of(found, word_of(found))) and all(
            known.issuperset(part.reads)
            and np.array_equal(
                part.luts.evaluate(bits_at_turns(found, part.reads)[:rows]),
                bits_at_turns(found, part.drives)[1 : rows + 1],
            )
            for part in self.packing
        )

    def word(self, job: Job) -> dict[str, Register]:
        """The registers that the table fills."""
        return word_of(registers(self, job))

    def cells(self, job: Job) -> float:
        found = registers(self, job)
        cells = cost.control_cells(self.timing, self.shapes, len(self.choices), job)
        for index, module in enumerate(self.modules):
            names = [f"{prefix_of(index, self)}x{k}" for k in range(module.shape.order)]
            cells += cost.module_cells(
                module.shape, [found[n].width.bits for n in names], self.timing
            )
        if self.packing:
            return cells + sum(part.luts.cells for part in self.packing)
        storage: cost.Storage = "ram" if self.table_in_ram else "plain"
        fields = word_of(found).values()
        return cells + sum(cost.table_cells(r.at_turns, r.width.bits, storage) for r in fields)

    def stored_bits(self, job: Job) -> int:
        return len(self.choices) * sum(field.width.bits for field in self.word(job).values())

    def describe(self, job: Job) -> list[str]:
        timing, shapes = self.timing, self.shapes
        forms = {"an oscillator" if s.spring else _SPLINES[s.degree] for s in shapes}
        lengths = " or ".join(str(ticks * timing.tick) for ticks in timing.durations)
        segments = counted(max(len(self.choices) - 1, 1), "segment")
        lines = [
            f"A gated network (Baldi and Hornik, Eq. 3): gates choose the levels of {segments} of "
            f"{lengths} {'steps' if timing.slot else 'samples'}, and the levels drive "
            f"{' or '.join(sorted(forms))}.",
        ]
        if timing.slot:
            lines.append(
                f"All channels share one datapath. They lie end to end in slots of {timing.slot} "
                "steps, and each round sends one sample from each slot."
            )
        kept = ", and is meant for block RAM" * self.table_in_ram
        if self.packing:
            luts = counted(sum(len(part.luts.luts) for part in self.packing), "LUT")
            kept = f", packed into {luts}. Build with --plain for a readable one"
        return [*lines, f"Its table holds {self.stored_bits(job):,} bits{kept}."]
