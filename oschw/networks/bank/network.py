"""The bank as it is stored: both of its forms, and how its hardware spends the clocks."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from oschw.networks.bank.cost import cells
from oschw.networks.bank.oscillator import Oscillator, Output, signed_bits
from oschw.networks.bank.spectrum import Spectrum
from oschw.networks.base import Network
from oschw.records import Floats, Integers
from oschw.spec import Job
from oschw.text import counted

Schedule = Literal["parallel", "alternate", "shared"]

_SCHEDULES = {
    "parallel": "Every oscillator has its own adders, and v and x change on the same clock.",
    "alternate": "Every oscillator has its own adders, and v and x change on alternate clocks.",
    "shared": "All words circle through one datapath, which shifts and adds for each product.",
}


class Bank(Network):
    kind: Literal["bank"] = "bank"
    spectrum: Spectrum
    """The floating-point network, in output LSBs."""
    oscillators: tuple[Oscillator, ...]
    outputs: tuple[Output, ...] = Field(min_length=1)
    schedule: Schedule = "parallel"

    @model_validator(mode="after")
    def _hardware_can_do_it(self) -> Self:
        taps = [tap for output in self.outputs for tap in output.taps]
        if self.spectrum.weights.shape[1] != len(self.outputs):
            raise ValueError("the spectrum must have a column of weights for each output")
        if any(tap.word >= self.units for tap in taps):
            raise ValueError(f"a tap must name one of the {self.units} words")
        if self.oscillators and self.oscillators[-1].drive:
            raise ValueError("the last oscillator has none after it to drive it")
        if self.schedule == "shared":
            self._check_shared()
            return self
        terms = [term for o in self.oscillators for term in (o.rate, *o.spring, o.drive) if term]
        if any(abs(term.factor).bit_count() != 1 for term in terms + [tap.term for tap in taps]):
            raise ValueError("only a shared datapath has factors that are not powers of two")
        return self

    def _check_shared(self) -> None:
        bank, outputs = self.oscillators, self.outputs
        if len(bank) < 2 or any(
            o.drive or len(o.spring) != 1 or set(o.trim) - {0, 1} for o in bank
        ):
            raise ValueError(
                "a shared datapath takes two or more oscillators, each with one spring term, "
                "a trim of 0 and 1, and no drive"
            )
        common = [
            {term.shift for o in bank for term in (o.rate, *o.spring)},
            {o.window for o in bank},
            {tap.term.shift for output in outputs for tap in output.taps},
            {output.guard for output in outputs},
        ]
        if any(len(values) != 1 for values in common):
            raise ValueError("a shared datapath has one shift, window, tap shift and guard for all")
        if min(common[0] | common[2] if self.mixes else common[0]) < self.digits - 1:
            raise ValueError("a shared datapath has gains below 2")
        if any(len(dict(output.taps)) != len(output.taps) for output in outputs):
            raise ValueError("a shared datapath taps each word at most once for each output")

    def words(self, samples: int) -> Integers:
        """x and v of each oscillator in turn, (units, samples)."""
        words = np.zeros((self.units + 1, samples), np.int64)
        for k in reversed(range(len(self.oscillators))):
            words[2 * k : 2 * k + 2] = self.oscillators[k].run(samples, words[2 * k + 2])
        return words[:-1]

    def play(self, job: Job) -> Integers:
        words = self.words(job.samples)
        return np.column_stack([output.codes(words) for output in self.outputs])

    def reference(self, job: Job) -> Floats:
        return self.spectrum(job.samples)

    def cells(self, job: Job) -> float:
        return cells(self, self.words(job.samples))

    def describe(self, job: Job) -> list[str]:
        count = len(self.oscillators)
        if not count:
            return ["A bank that needs no oscillator: every channel is constant."]
        widths = [signed_bits(word) for word in self.words(job.samples)]
        narrow = max(widths) if self.schedule == "shared" else min(widths)
        span = f"{narrow} to {max(widths)}" if narrow < max(widths) else f"{narrow}"
        form = "A chain" if self.spectrum.chained else "A bank"
        frequencies = ", ".join(f"{frequency:.6g}" for frequency in self.spectrum.frequencies)
        drive = " - x of the next" if self.spectrum.chained else " + trim"
        return [
            f"{form} of {counted(count, 'oscillator')}, in words of {span} bits.",
            f"Cycles per period: {frequencies}.",
            f"An oscillator is v += -spring * x{drive}; x += rate * v. {_SCHEDULES[self.schedule]}",
            *(["All are seeded again each period, so nothing drifts."] if job.periodic else []),
        ]

    @property
    def units(self) -> int:
        return 2 * len(self.oscillators)

    @property
    def mixes(self) -> bool:
        """Whether the outputs need products, or the only one is a plain sum of every x."""
        plain = {(2 * k, 1) for k in range(len(self.oscillators))}
        taps = {(word, term.factor) for word, term in self.outputs[0].taps}
        return len(self.outputs) > 1 or taps != plain

    @property
    def digits(self) -> int:
        """Bits in the largest factor: the clocks that a shared datapath takes for a product."""
        terms = [term for o in self.oscillators for term in (o.rate, *o.spring)]
        terms += [tap.term for output in self.outputs for tap in output.taps]
        return max(abs(term.factor).bit_length() for term in terms)

    @property
    def serial(self) -> bool:
        return self.schedule == "shared"

    def clocks(self, job: Job) -> int:
        if self.schedule != "shared":
            return 1 if self.schedule == "parallel" else 2
        return turns(len(self.outputs), self.mixes) * self.units * (self.digits + 1)


def separate_schedule(job: Job) -> Schedule:
    """Of oscillators with their own adders. A second clock saves the adder for the new v."""
    return "parallel" if job.spare_clocks == 1 else "alternate"


def turns(channels: int, mixes: bool) -> int:
    """How often a sample sends the words round a shared datapath: to mix, and then to advance."""
    return channels + 1 if mixes else 1
