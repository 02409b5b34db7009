"""Plan a job together with its stage, which sets its rate, its word and its share of the clocks."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from oschw.errors import InputError, UnmetError
from oschw.options import Options
from oschw.planning.samples import count_samples
from oschw.planning.servos import plan_servos
from oschw.progress import log
from oschw.quantities import hertz
from oschw.records import Floats
from oschw.spec import Job
from oschw.stages import AnyStage, I2s, Paced, Parallel, Pdm, Pwm, Servos, Spi, Stage
from oschw.text import flag_of
from oschw.trajectory import Trajectory
from oschw.trajectory.units import largest_alike

SERVO_RATE = 50.0
SERVO_OPTIONS = ("units", "pulse", "neutral", "centre", "degree", "reverse")
KINDS: dict[str, Callable[..., AnyStage]] = {
    "servo": Servos,
    "pwm": Pwm,
    "pdm": Pdm,
    "spi": Spi,
    "i2s": I2s,
    "parallel": Parallel,
}


def plan_staged(
    patterns: Sequence[Trajectory], options: Options, plan: Callable[[Options], Job]
) -> tuple[Job, AnyStage | None]:
    """`plan` makes the job of `patterns`, from the options as the stage has changed them."""
    stray = [flag_of(name) for name in SERVO_OPTIONS if getattr(options, name) is not None]
    if stray and options.stage != "servo":
        raise InputError(f"{', '.join(stray)}: only servos have this; give --stage servo")
    if options.stage is None:
        return _paced(plan(options), options)
    if (clock := options.clock) is None:
        raise InputError(f"--stage {options.stage} needs the clock rate, such as --clock 12MHz")
    if options.stage != "servo" and options.range is None:
        options = options.model_copy(update={"range": _dac_range(patterns, options.stage)})
    *faster, slowest = [options.rate] if options.rate else _default_rates(patterns[0], options)
    for rate in faster:
        with suppress(UnmetError):
            return _at_rate(patterns, options, clock, rate, plan)
    return _at_rate(patterns, options, clock, slowest, plan)


def _paced(job: Job, options: Options) -> tuple[Job, Paced | None]:
    if options.clock and options.rate:
        count = len(job.channels)
        return job, Paced(clock=options.clock, rate=options.rate, channels=count, bits=job.bits)
    if options.clock:
        log.info("With --clock alone the consumer sets the pace; --rate would add a pacer.")
    return job, None


def _at_rate(
    patterns: Sequence[Trajectory],
    options: Options,
    clock: float,
    rate: float,
    plan: Callable[[Options], Job],
) -> tuple[Job, AnyStage]:
    fields: dict[str, Any] = {"clock": clock, "rate": rate}
    changes: dict[str, Any] = {"rate": rate}
    bits = options.bits if "bits" in options.model_fields_set else None
    if options.stage == "servo":
        if options.range is not None:
            log.info("--range is not used: a servo's pulse comes from its angle.")
        tolerances = _tolerances(patterns, options)
        own, changes["range"] = plan_servos(patterns, options, clock, tolerances, bits)
        fields |= own
    else:
        fields["bits"] = _dac_bits(patterns, options, bits, clock / rate)
    stage = KINDS[str(options.stage)](channels=len(patterns[0].names), **fields)

    by_channel = stage.channels if stage.serial or options.beat == "channel" else 1
    _check_rate(stage, max(options.clocks_per_sample or 1, by_channel))
    if not options.rate and options.stage != "servo":
        log.info(f"The rate is {hertz(rate)}; --rate sets another.")
    changes["bits"] = stage.bits
    changes["clocks_per_sample"] = options.clocks_per_sample or stage.clocks_left()
    job = plan(options.model_copy(update=changes))
    stage.check(job)
    return job, stage


def _default_rates(trajectory: Trajectory, options: Options) -> list[float]:
    """In order of preference: the samples that a core has with no stage, and then the rows."""
    if options.stage == "servo":
        return [SERVO_RATE]
    counts = [options.samples or trajectory.rows]
    if options.stage != "i2s" and trajectory.full_scale is None:  # sound has a rate of its own
        counts.insert(0, count_samples(trajectory, options)[0])
    steps = [count - (not trajectory.periodic) for count in dict.fromkeys(counts)]
    if not trajectory.duration or not steps[-1]:
        raise InputError(
            f"the file has no time, so --stage {options.stage} needs a sample rate, such as "
            "--rate 48kHz"
        )
    return [float(f"{count / trajectory.duration:.12g}") for count in steps]


def _dac_range(patterns: Sequence[Trajectory], stage: str) -> tuple[float, float] | None:
    """Sound keeps its loudness. Anything else fills the word as usual, with zero at mid-scale."""
    if all(fulls := [pattern.full_scale or 0.0 for pattern in patterns]):
        log.info("The sound keeps its level; --range each would raise it to full scale.")
        return -max(fulls), max(fulls)
    low, high = min(p.values.min() for p in patterns), max(p.values.max() for p in patterns)
    if stage != "i2s" and low >= 0 and high > 0:
        log.warning(
            "zero is at mid-scale and no value is below it, so only the upper half of the output "
            f"is used; --range 0:{high:.10g} would put zero at the bottom"
        )
    return None


def _tolerances(patterns: Sequence[Trajectory], options: Options) -> Floats:
    """Each channel's tolerance, near enough to choose a word by.

    A very narrow channel does not count in full, because planning gives it one LSB.
    """
    asked, extents = options.tolerance, np.ptp(patterns[0].values, axis=0)
    if not asked.percent:
        return np.full(len(extents), asked.amount)
    return np.maximum(extents, largest_alike(extents, patterns[0].units) / 4) * asked.amount / 100


def _dac_bits(
    patterns: Sequence[Trajectory], options: Options, given: int | None, clocks: float
) -> int:
    """The core's word is the device's, so that nothing is rounded after the error is measured."""
    if options.stage == "spi":
        if (given or 0) > Spi.DATA_BITS:
            raise InputError(f"--bits {given}: the MCP4922 takes {Spi.DATA_BITS}; omit it")
        return given or Spi.DATA_BITS
    if given or options.stage not in ("pwm", "pdm"):
        return options.bits
    # Each bit halves the carrier, so take just enough for two LSBs of tolerance.
    tolerances = _tolerances(patterns, options)
    first = patterns[0]
    if isinstance(options.range, tuple):
        spans = np.full(len(tolerances), options.range[1] - options.range[0])
    elif options.range == "each":
        spans = np.ptp(first.values, axis=0)
    else:
        spans = 2 * largest_alike(np.abs(first.values).max(axis=0), first.units)
    steps = (2 * spans / np.where(tolerances > 0, tolerances, np.inf)).max()
    enough = min(math.ceil(math.log2(max(steps, 256))), options.bits)
    fitting = int(clocks).bit_length() - 1
    # One LSB of tolerance, or half of one, is still met if the rate leaves room for no more.
    return fitting if options.stage == "pwm" and enough - 2 <= fitting < enough else enough


def _check_rate(stage: Stage, core: int) -> None:
    nearest = stage.nearest_period(core)
    if nearest == stage.period:
        return
    exact = stage.clock / nearest
    digits = 10.0 ** (math.floor(math.log10(exact)) - 7)
    rate = math.floor(round(exact / digits, 3)) * digits  # rounded down, so that it can be typed
    raise UnmetError(
        f"--rate {hertz(stage.rate)} cannot be met from --clock {hertz(stage.clock)}: that is "
        f"{float(stage.period):.6g} clocks a sample, and --stage {stage.kind} with "
        f"{stage.channels} x {stage.bits} bits needs {nearest}. "
        f"The nearest rate that can is {hertz(rate)}"
    )
