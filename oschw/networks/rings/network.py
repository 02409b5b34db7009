"""Rings under gates as a network that the product builds."""

from functools import cached_property
from typing import Literal, Self

from pydantic import model_validator

from oschw.errors import InputError
from oschw.networks.base import Network
from oschw.networks.rings.circuit import LONGEST, Circuit
from oschw.networks.rings.cycle import Cycle, cycle_of
from oschw.networks.rings.reference import simulate
from oschw.networks.rings.size import cells_of
from oschw.records import Floats, Integers
from oschw.spec import Job
from oschw.text import counted


class Rings(Network):
    kind: Literal["rings"] = "rings"
    real: Circuit
    """In floating point. Its output is in LSBs."""
    fixed: Circuit
    """The same units, links and gates, with the whole numbers and shifts of the hardware."""
    shifts: tuple[int, ...]
    """The code of channel c is the output of `fixed` times 2^shifts[c]."""

    @model_validator(mode="after")
    def _fixed_is_whole(self) -> Self:
        fixed, units = self.fixed, self.fixed.units
        if list(units) != list(self.real.units) or len(self.shifts) != fixed.channels:
            raise ValueError("real and fixed need the same units, and each channel a shift")
        whole = [offset for readout in fixed.readouts for offset in readout.offset]
        for unit in units.values():
            whole += [unit.bias, unit.seed, unit.history, unit.limit]
            whole += [k.weight for k in unit.links if units[k.source].activation == "sign"]
            if int(unit.limit).bit_count() != 1 or unit.limit < 2:
                raise ValueError(f"the limit of {unit.name} in fixed must be 2, 4, 8 and so on")
        if not all(float(value).is_integer() for value in whole):
            raise ValueError("fixed needs whole biases, seeds, offsets and weights of signs")
        if any(2 * units[gate.control].limit < gate.levels for gate in fixed.gates):
            raise ValueError("a gate in fixed has more levels than its control has values")
        return self

    @cached_property
    def _cycles(self) -> dict[int, Cycle]:
        return {}

    def cycle(self, job: Job) -> Cycle:
        """The integer model over the job's period."""
        if job.samples > LONGEST or len(job.channels) != self.fixed.channels:
            raise InputError(
                f"these rings give {counted(self.fixed.channels, 'channel')} for up to "
                f"{LONGEST} samples, and the job has {len(job.channels)} for {job.samples}"
            )
        if job.samples not in self._cycles:
            self._cycles[job.samples] = cycle_of(self.fixed, job.samples, self.shifts)
        cycle = self._cycles[job.samples]
        if not cycle.machine.mark or (job.periodic and not cycle.closes):
            raise InputError(
                f"the free rings of this network do not have a period of {job.samples} samples; "
                "realise adds a ring that does"
            )
        return cycle

    def play(self, job: Job) -> Integers:
        return self.cycle(job).codes

    def reference(self, job: Job) -> Floats:
        return simulate(self.real, job.samples).output

    def cells(self, job: Job) -> float:
        return cells_of(self.cycle(job).machine)

    @property
    def units(self) -> int:
        return len(self.fixed.units) + self.fixed.channels

    def describe(self, job: Job) -> list[str]:
        circuit = self.fixed
        gates = circuit.gates
        sizes = ", ".join(f"{ring.name} ({len(ring.units)})" for ring in circuit.rings)
        text = [
            f"{counted(len(circuit.rings), 'ring oscillator')} and {counted(len(gates), 'gate')}: "
            f"{self.units} units, with {counted(circuit.channels, 'linear output')}.",
            f"The rings, with their units: {sizes}. On each sample a unit u takes the step "
            "u += rate * (bias + weight * f(unit before it) - u), where f is a sign or a clip. "
            "Every product is a few shifts.",
            "In the HDL, a comment that says RING or GATE heads each one.",
        ]
        if any(ring.released_by for ring in circuit.rings):
            text[1] += " A ring that no gate selects is held at its seeds, which sets its phase."
        return text
