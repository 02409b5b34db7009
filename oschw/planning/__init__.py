"""Turn trajectories and options into a job, or say why no core could meet them."""

from collections.abc import Sequence

from oschw.options.controls import ControlOptions
from oschw.options.job import JobOptions
from oschw.planning.controls import plan_controls, wants_controls
from oschw.planning.job import plan_target
from oschw.planning.samples import check_size, count_samples
from oschw.spec import Job
from oschw.trajectory import Trajectory


def plan(trajectories: Trajectory | Sequence[Trajectory], options: JobOptions) -> Job:
    """Several trajectories become the patterns of one core."""
    patterns = [trajectories] if isinstance(trajectories, Trajectory) else list(trajectories)
    asked = options if isinstance(options, ControlOptions) else ControlOptions()
    if wants_controls(len(patterns), asked):
        return plan_controls(patterns, options, asked)
    (trajectory,) = patterns
    samples, cycles = count_samples(trajectory, options)
    check_size(samples, len(trajectory.names))
    return plan_target(trajectory, trajectory.resample(samples, cycles), cycles, options)
