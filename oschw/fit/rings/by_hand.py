"""Networks that a user composes: their job, and their word lengths."""

from typing import Any

import numpy as np

from oschw.errors import InputError, UnmetError
from oschw.fit.rings.clock import SOFT_LEVELS, Clock, design_clock
from oschw.fit.rings.limit_cycle import bounded_states, limit_cycle
from oschw.fit.rings.scales import FEWEST_SAMPLES, output_shifts
from oschw.networks.rings import Circuit, Gate, Ring, Rings, simulate
from oschw.networks.rings.circuit import LONGEST, Module
from oschw.networks.rings.cycle import Cycle, cycle_of
from oschw.networks.rings.quantise import quantise
from oschw.networks.rings.recovery import stray_share
from oschw.options import parse
from oschw.options.job import JobOptions
from oschw.planning.job import plan_target
from oschw.progress import log
from oschw.records import Floats
from oschw.spec import Job
from oschw.trajectory import Trajectory

Shifts = tuple[int, ...]
MOST_BITS = 36


def design_ring(name: str, period: int, high: int | None = None, *, soft: bool = False) -> Ring:
    """A ring of exactly `period` steps, whose unit `NAME_0` is high for the first `high`.

    With `soft` that unit takes a few steps to swing, so that a soft gate has time to blend.
    """
    high = period // 2 if high is None else high
    if not 0 < high < period <= LONGEST:
        raise InputError(f"a ring needs 0 < high < period <= {LONGEST}, not {high} and {period}")
    return design_clock(name, high, period - high, SOFT_LEVELS if soft else 1).real


def realise(
    circuit: Circuit, *, once: bool = False, heal: bool = True, **options: Any
) -> tuple[Job, Rings]:
    """The job whose target is the circuit's own output, and the narrowest network that meets it.

    `options` are those of a build, such as `bits` and `tolerance`. Without `samples`, the circuit
    first settles and the job is one period of its limit cycle.

    Where the integer rings do not keep that period exactly, a ring is added that restarts them
    after each. With `heal`, the same is done if they can fail to recover within two periods.
    """
    parsed = parse(JobOptions, options)
    if parsed.samples is None and once:
        raise InputError("once=True needs samples, the length of the run")
    circuit, samples = (circuit, parsed.samples) if parsed.samples else limit_cycle(circuit)
    if not FEWEST_SAMPLES <= samples <= LONGEST:
        raise InputError(f"rings play {FEWEST_SAMPLES} to {LONGEST} samples, not {samples}")
    bounded_states(circuit, samples)
    target = simulate(circuit, samples).output
    names = tuple(f"out{channel}" for channel in range(circuit.channels))
    trajectory = Trajectory("rings", names, ("",) * len(names), target, not once, None)
    job = plan_target(trajectory, target, 1, parsed)

    real = circuit.replace(output=_in_lsbs(circuit.output, job))
    fixed, shifts, cycle = _narrowest(circuit, job)
    if reason := _needs_clock(cycle, job, heal):
        log.info(f"Added the ring `timekeeper`, of {samples} samples: {reason}.")
        clock = design_clock("timekeeper", samples // 2, samples - samples // 2, settle=samples - 1)
        real, fixed = _timed(real, fixed, clock, job.periodic)
    return job, Rings(real=real, fixed=fixed, shifts=shifts)


def _in_lsbs(module: Module, job: Job, lift: Floats | float = 0.0) -> Module:
    if isinstance(module, Gate):
        high, low = (_in_lsbs(side, job, lift) for side in (module.high, module.low))
        return module.replace(high=high, low=low)
    weights = {name: (row / job.scales).tolist() for name, row in module.weights.items()}
    return module.replace(weights=weights, offset=(job.to_codes(module.offset) + lift).tolist())


def _narrowest(circuit: Circuit, job: Job) -> tuple[Circuit, Shifts, Cycle]:
    """The fewest guard bits that meet the job, then fraction bits, then the shortest constants."""

    def attempt(bits: int, precision: int, shifts: Shifts) -> tuple[Circuit, Shifts, Cycle]:
        rounding = np.where(np.array(shifts) < 0, 0.5, 0)  # dropping the guard bits floors
        scaled = circuit.replace(output=_in_lsbs(circuit.output, job, rounding))
        fixed = quantise(scaled, bits, precision, shifts)
        return fixed, shifts, cycle_of(fixed, job.samples, shifts)

    for guard in (0, 2, 5, 10):
        shifts = tuple(shift - guard for shift in output_shifts(job))
        widest = attempt(MOST_BITS, MOST_BITS + 4, shifts)[2].codes
        if job.accepts(widest):
            break
    else:
        error = (np.abs(widest - job.codes) / job.tolerances).max()
        raise UnmetError(
            f"with {MOST_BITS} fraction bits the network is still {error:.3g} tolerances from its "
            "floating-point run. It magnifies rounding, or a unit stands exactly at a threshold; "
            "a slightly different bias, fewer samples or a wider tolerance would help"
        )
    fewest = max([2, *(gate.levels.bit_length() for gate in circuit.gates)])
    widths = range(fewest, MOST_BITS + 1)
    bits = next(n for n in widths if job.accepts(attempt(n, n + 4, shifts)[2].codes))
    attempts = (attempt(bits, precision, shifts) for precision in range(2, bits + 5))
    return next(found for found in attempts if job.accepts(found[2].codes))


def _needs_clock(cycle: Cycle, job: Job, heal: bool) -> str:
    if not cycle.machine.mark:
        return "no free ring tells the last sample from the others"
    if job.periodic and not cycle.closes:
        return "the rings' own period is not that many whole samples"
    if job.periodic and heal and (share := stray_share(cycle, 2 * job.samples)):
        return f"{share:.1%} of the rings' states are off their cycle after two periods"
    return ""


def _timed(real: Circuit, fixed: Circuit, clock: Clock, restart: bool) -> tuple[Circuit, Circuit]:
    def timed(circuit: Circuit, keeper: Ring) -> Circuit:
        rings = [ring.replace(restart=restart) for ring in circuit.rings]
        return circuit.replace(rings=(keeper, *rings))

    return timed(real, clock.real), timed(fixed, clock.fixed)
