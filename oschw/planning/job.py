"""The job for one trajectory."""

import math
from collections.abc import Sequence

import numpy as np

from oschw.errors import InputError, UnmetError
from oschw.options.job import JobOptions
from oschw.planning.cautions import warn_of_aliasing, warn_of_flat_channels, warn_of_noise
from oschw.planning.channels import channels_of, check_range, check_word_length, within_range
from oschw.quantities import hertz
from oschw.records import Floats
from oschw.spec import ROUNDING, Job
from oschw.text import counted
from oschw.trajectory import Trajectory


def plan_target(
    trajectory: Trajectory,
    target: Floats,
    cycles: int,
    options: JobOptions,
    others: Sequence[Floats] = (),
    poses: Sequence[Floats] = (),
) -> Job:
    """The job that plays `target`, which holds `cycles` cycles of `trajectory`.

    The targets in `others` share its scales and tolerances. `poses` need only fit in the word.
    """
    clocks = _clocks_per_sample(options)
    count = len(trajectory.names)
    if options.beat == "channel" and clocks < count:
        raise InputError(
            f"--beat channel needs a clock for each of the {count} channels, and a sample has "
            f"{clocks}; give --clocks-per-sample {count} or --beat all"
        )
    if isinstance(options.range, tuple):
        check_range(trajectory, *options.range)
    every = within_range(np.vstack([target, *others]), options)
    steps = len(target) if trajectory.periodic else len(target) - 1
    natural = steps / (cycles * trajectory.duration) if trajectory.duration and steps else None
    job = Job(
        bits=options.bits,
        periodic=trajectory.periodic,
        beat=options.beat or ("channel" if clocks >= count else "all"),
        clocks_per_sample=clocks,
        clock=options.clock,
        rate=options.rate or natural,
        cycles=cycles,
        channels=channels_of(trajectory, every, poses, options, options.bits),
        target=every,
    )
    check_word_length(job, trajectory, poses, options)
    warn_of_noise(trajectory, np.array([channel.tolerance for channel in job.channels]))
    warn_of_aliasing(trajectory, target, cycles)
    warn_of_flat_channels(job)
    return job.replace(target=every[: len(target)]) if others else job


def _clocks_per_sample(options: JobOptions) -> int:
    if options.clock is None or options.rate is None:
        return options.clocks_per_sample or 1
    available = math.floor(options.clock / options.rate * (1 + ROUNDING))
    wanted = options.clocks_per_sample or max(available, 1)
    if wanted > available:
        raise UnmetError(
            f"--rate {hertz(options.rate)} at {counted(wanted, 'clock')} a sample cannot be met "
            f"from --clock {hertz(options.clock)}; the nearest rate that can is "
            f"{hertz(options.clock / wanted)}"
        )
    return wanted
