"""Which runs the testbench makes, so that it ends in seconds at any clock and rate.

A servo gait at 12 MHz is tens of millions of clocks, nearly all of them spent waiting for a
divider. So the first run is in real time, and shows that the dividers are right. In the others the
testbench forces the dividers' outputs, and the same file plays the rest in far fewer clocks.
"""

from dataclasses import dataclass
from fractions import Fraction

from oschw.networks.design import Design
from oschw.stages import I2s, Pdm, Pwm, Servos, Spi, Stage
from oschw.verify.sink import START_CLOCKS

BUDGET = 45_000_000
"""For one run: about 15 s of Icarus, in units of one idle process for one clock."""
SPEEDS = {"verilator": 20}
"""Beside Icarus and GHDL."""
LEAST_PART = 16
"""Samples."""
PACED_SAMPLES = 3
"""In real time, when later runs hurry."""


@dataclass(frozen=True)
class Run:
    """From one reset to the next."""

    samples: int
    """The fewest that must reach the pins, those of a servo's ramp included."""
    period: Fraction
    """The clocks in a sample."""
    clocks: int
    hurried: bool


def whole_run(design: Design, stage: Stage) -> int:
    """The samples of any ramp, of a period, and of two more past its end."""
    ramp = stage.ramp_frames if isinstance(stage, Servos) else 0
    return ramp + design.settling + design.job.samples + 2


def schedule(design: Design, stage: Stage, simulator: str, ports_only: bool) -> list[Run]:
    """The last run is the longest. It is whole unless even a hurried one would take too long."""
    wanted, budget = whole_run(design, stage), BUDGET * SPEEDS.get(simulator, 1)

    def run(most: int, hurried: bool, share: float = 1) -> Run:
        period = Fraction(_hurried_period(design, stage)) if hurried else stage.period
        tail = _tail(design, stage, period, hurried)
        affordable = int(share * budget / _cost(design, stage, period, hurried) - tail / period)
        # A run that cannot be whole shows little more for being long.
        samples = (
            most if most <= affordable else max(affordable // 3, min(affordable, LEAST_PART), 0)
        )
        return Run(samples, period, int(samples * period + tail), hurried)

    forcible = not ports_only and simulator != "verilator"  # cocotb cannot force under Verilator
    helps = _cost(design, stage, Fraction(_hurried_period(design, stage)), True) < _cost(
        design, stage, stage.period, False
    )
    if forcible and helps and run(wanted, False, share=1 / 8).samples < wanted:
        runs = [run(PACED_SAMPLES, False), run(2, True), run(wanted, True)]
    else:
        runs = [run(2, False, share=1 / 4), run(wanted, False)]
    return [each for each in runs if each.samples]


def coverage(design: Design, stage: Stage, simulator: str, ports_only: bool) -> str:
    """For the user: how much of the trajectory the runs show at the pins."""
    runs, wanted = schedule(design, stage, simulator, ports_only), whole_run(design, stage)
    paced, hurried = (
        max((run.samples for run in runs if run.hurried == kind), default=0)
        for kind in (False, True)
    )
    return (
        f"Decoding the pins for {paced:,} samples in real time"
        + (f", and for {hurried:,} with the waits cut short" if hurried else "")
        + ("." if wanted in (paced, hurried) else f"; a whole run would be {wanted:,}.")
    )


def _tail(design: Design, stage: Stage, period: Fraction, hurried: bool) -> Fraction:
    """The clocks that a run takes beyond its samples: to start, and to show the last of them."""
    if isinstance(stage, Servos):  # the next reset falls where it could cut a pulse short
        ticks = stage.lead + min(servo.low for servo in stage.servos) // 2
        return Fraction(ticks * (1 if hurried else stage.tick) + 4)
    start = START_CLOCKS + 2 * design.clocks + (stage.busy if isinstance(stage, Spi) else 0)
    window = min(1 << stage.bits, int(period)) if isinstance(stage, Pwm | Pdm) else 0
    return (2 * start // period + Fraction(2, 3)) * period + 2 * window + 8


def _hurried_period(design: Design, stage: Stage) -> int:
    core = max(design.clocks, stage.channels) + 2
    quick = stage.replace(tick=1) if isinstance(stage, Servos) else stage
    exact = min(1 << stage.bits, int(stage.period)) if isinstance(stage, Pdm) else 0
    needed = max(quick.clocks_needed(core), exact, 2 * stage.strobes)
    return -(-needed // stage.strobes) * stage.strobes


def _cost(design: Design, stage: Stage, period: Fraction, hurried: bool) -> float:
    """Of one sample. Pins that change, a core at work and calls from Python all cost extra."""
    idle = 16 + stage.channels * (5 if isinstance(stage, Pdm) else 2)
    changes = stage.strobes if isinstance(stage, I2s) else 40 * stage.channels
    return float(period) * idle + 150 * design.clocks + 10 * changes + 300 * hurried * stage.strobes
