"""From a recording to a trajectory: its cycle, its smoothing, and what happens at its ends."""

from dataclasses import replace

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.trajectory import ends, noise
from oschw.trajectory.cycle import Cycle, one_cycle, suggest_cycle
from oschw.trajectory.model import Trajectory
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.playback import played
from oschw.trajectory.recording import Recording, Source, read
from oschw.trajectory.smoothing import smoothed


def load(source: Source, options: ReadOptions, samples: int | None = None) -> Trajectory:
    """The trajectory in a source. If it has `samples` rows, they stay exactly as they are."""
    recording = read(source, options, samples)
    trajectory, cycle = shaped(recording, options)
    as_meant = cycle or recording.verbatim or recording.curve or options.periodic is False
    if not as_meant and recording.cycles > 2.5 and not ends.dies_away(recording.values):
        suggest_cycle(recording)
    return trajectory


def shaped(recording: Recording, options: ReadOptions) -> tuple[Trajectory, Cycle | None]:
    """The trajectory that the options make of a recording, and the cycle if one was taken."""
    cycle = None
    if options.close_loop and options.periodic is False:
        raise InputError("--close-loop joins the ends of a period, and --once has none; give one")
    if options.cycle:
        recording, cycle = one_cycle(recording, options.cycle)
    trajectory = played(recording, options, is_cycle=cycle is not None)
    if options.smooth:
        trajectory = _smoothed(trajectory, recording, options.smooth)
    if options.duration:
        trajectory = replace(trajectory, duration=options.duration)
    return trajectory, cycle


def _smoothed(trajectory: Trajectory, recording: Recording, wanted: str | float) -> Trajectory:
    rows = trajectory.rows if trajectory.phases is None else max(trajectory.rows, 256)
    values = trajectory.resample(rows)
    timing = recording.timing
    length = trajectory.duration or trajectory.rows - (not trajectory.periodic) or 1
    step = length / max(rows - (not trajectory.periodic), 1)
    # A jump between the ends stays a jump, and does not leak into the rows beside it.
    missed = ends.gap(values, np.arange(rows, dtype=float), rows)
    jumping = ends.jumps(values, missed, noise.amplitude(values))
    joined = trajectory.periodic and not jumping.any()
    values, widths = smoothed(values, None if isinstance(wanted, str) else wanted / step, joined)
    if not widths:
        log.info("Found no noise to smooth.")
        return trajectory
    ripples = sorted({min(widths), max(widths)})
    log.info(
        f"Smoothed away ripples shorter than {' to '.join(timing.text(w * step) for w in ripples)}."
    )
    lines = trajectory.lines if trajectory.phases is None else None
    return replace(trajectory, values=values, phases=None, curve=None, lines=lines)
