"""How a core with controls spends its clocks: on arithmetic, and on the slots that it passes."""

import numpy as np

from oschw.controls import Controls
from oschw.errors import InputError, UnmetError
from oschw.options.controls import ControlOptions
from oschw.options.job import JobOptions
from oschw.planning.grid import choose_span, pace_of
from oschw.progress import log
from oschw.records import Floats
from oschw.spec import Job
from oschw.text import counted

MOST_COUNTED = 64
"""The longest fade that is blended by repeated addition."""
FREE_CLOCKS = 4
"""If no clock is given and one a sample is too few: the multiple of the fewest that may be used."""


def with_timing(
    job: Job, controls: Controls, options: JobOptions, asked: ControlOptions
) -> tuple[Job, int]:
    """The job with its datapath, its pace and the clocks that they need; and its slots."""
    count, ends, targets = len(job.channels), int(not job.periodic), (job.target, *controls.others)
    steps, one = [len(target) - ends for target in targets], controls.one
    speeds = asked.speed and (round(asked.speed[0] * one), round(asked.speed[1] * one))
    if asked.speed and job.periodic and asked.speed[1] > max(min(steps) / 2, 1):
        raise InputError(
            f"at --speed {asked.speed[1]:g} a period of {counted(min(steps), 'sample')} would pass "
            "in less than two; lower --speed or give more --samples"
        )
    if speeds or controls.holds or min(steps) < max(steps):
        controls = controls.replace(pace=pace_of(max(steps), steps, speeds, one))

    clocks, least = job.clocks_per_sample, controls.most_steps + controls.work(count, job.beats)
    free = clocks < least and not (options.clocks_per_sample or (options.clock and options.rate))
    if free:
        clocks = FREE_CLOCKS * least
    elif clocks < least:
        raise UnmetError(_too_few_clocks(job, least, steps, asked))
    elif controls.others or controls.ramps or job.lanes == 1:
        controls = _smallest_datapath(job, controls)

    span, work = max(steps), controls.work(count, job.beats)
    if speeds or min(steps) < max(steps):
        slopes = np.array([_slope(job, target) for target in targets])
        span = choose_span(steps, slopes, asked.speed, clocks - work, count * controls.patterns)
        finer = controls.replace(pace=pace_of(span, steps, speeds, one))
        # A stride that is rounded up can take one step more than the grid was chosen for.
        controls, span = (
            (finer, span) if finer.most_steps + work <= clocks else (controls, max(steps))
        )
    if free:
        clocks = controls.most_steps + work
        log.info(
            f"A sample takes {clocks} clocks, because the core passes over some of its network's "
            "samples. --clocks-per-sample sets the limit."
        )
    _advise(controls, count)
    return job.replace(controls=controls, clocks_per_sample=clocks), span + ends


def _smallest_datapath(job: Job, controls: Controls) -> Controls:
    count, clocks = len(job.channels), job.clocks_per_sample
    counted = controls.replace(datapath="counted")
    # Repeated addition is slow, and the network may have a better use for the clocks.
    if controls.others and controls.fade <= MOST_COUNTED and 8 * counted.work(count, 1) <= clocks:
        names = ["counted", "bitwise", "shared", "wide"]
    else:
        names = ["bitwise", "shared", "wide"]
    forms = (controls.replace(datapath=name) for name in names)
    return next(c for c in forms if c.most_steps + c.work(count, job.beats) <= clocks)


def _advise(controls: Controls, count: int) -> None:
    """Say what would make the controls much smaller."""
    if count > 2 and controls.datapath == "wide" and (controls.fade > 1 or controls.ramps):
        clocks = controls.replace(datapath="bitwise").work(count, 1) + controls.most_steps
        log.info(
            f"Each channel has arithmetic of its own for the controls. With {clocks} clocks a "
            "sample or more (--clocks-per-sample, or --clock and --rate) they would share it."
        )
    elif count > 2 and controls.speeds and not controls.speeds[0] and controls.datapath != "wide":
        log.info(
            "To stand still, the core keeps a register for every channel of every pattern. "
            "A lowest speed above zero, as in --speed 0.5:2, can save them."
        )


def _slope(job: Job, target: Floats) -> float:
    """A typical channel's largest step, in tolerances."""
    steps = np.abs(np.diff(job.to_codes(target), axis=0))
    return float(np.mean(steps.max(axis=0, initial=0) / job.tolerances))


def _too_few_clocks(job: Job, least: int, steps: list[int], asked: ControlOptions) -> str:
    causes, remedies = [], [f"--clocks-per-sample {least}"]
    if job.clock and job.rate:
        remedies = [f"--clock {least * job.rate:.10g}Hz with {remedies[0]}"]
    if min(steps) < max(steps):
        causes.append("patterns of unequal duration")
        remedies.append("one --duration for all files")
    if asked.speed and asked.speed[1] > 1:
        causes.append(f"speeds up to {asked.speed[1]:g}")
        remedies.append("a shorter --duration and speeds up to 1")
    if job.beats > 1:
        causes.append(f"{job.beats} beats")
    return (
        f"a sample needs {least} clocks for {' and '.join(causes)}, and has "
        f"{job.clocks_per_sample}; give {', or '.join(remedies)}"
    )
