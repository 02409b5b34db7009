"""How many samples a trajectory is played in."""

from oschw.errors import InputError
from oschw.options.job import MAX_SAMPLES, JobOptions
from oschw.progress import log
from oschw.text import counted
from oschw.trajectory import Trajectory

LEAST_SAMPLES = 256
MAX_VALUES = 1 << 24
"""Samples times channels."""
PERIOD_ERROR = 10e-6


def check_size(samples: int, channels: int) -> None:
    if samples > MAX_SAMPLES or samples * channels > MAX_VALUES:
        most = min(MAX_SAMPLES, MAX_VALUES // channels)
        raise InputError(
            f"{samples:,} samples of {counted(channels, 'channel')} are too many: the limit is "
            f"{most:,}. Lower --samples or --rate, or pick fewer --columns"
        )


def count_samples(trajectory: Trajectory, options: JobOptions) -> tuple[int, int]:
    """The samples of the target, and how many cycles of the trajectory they hold."""
    if options.rate is None or trajectory.duration is None:
        return options.samples or max(trajectory.rows, LEAST_SAMPLES), 1
    exact = trajectory.duration * options.rate
    if options.samples:
        if abs(options.samples - exact) > 1:
            log.warning(
                f"{options.samples} samples at {options.rate:g} Hz last "
                f"{options.samples / options.rate:g} s, and the trajectory "
                f"{trajectory.duration:g} s"
            )
        return options.samples, 1
    if not trajectory.periodic:
        return round(exact) + 1, 1
    if exact < 1:
        raise InputError(
            f"at --rate {options.rate:g}Hz a period of {trajectory.duration:g} s is less than one "
            f"sample; give a --rate well above {1 / trajectory.duration:g}Hz or a longer --duration"
        )
    cycles = 1
    while abs(round(exact * cycles) / (exact * cycles) - 1) > PERIOD_ERROR:
        cycles += 1
    if cycles > 1:
        log.info(
            f"A period is {exact:.6g} samples, so the core plays {cycles} periods in "
            f"{round(exact * cycles)}. --samples {round(exact)} gives a smaller core, "
            f"with a period {abs(round(exact) / exact - 1):.2%} off."
        )
    return round(exact * cycles), cycles
