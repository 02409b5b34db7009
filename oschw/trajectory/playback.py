"""Whether a recording repeats or plays once, and what becomes of its ends."""

import math
from dataclasses import replace

import numpy as np

from oschw.progress import log
from oschw.records import Floats
from oschw.trajectory import ends, noise
from oschw.trajectory.angles import whole_turns
from oschw.trajectory.model import Trajectory
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.recording import Recording
from oschw.trajectory.table import Curve


def played(recording: Recording, options: ReadOptions, is_cycle: bool) -> Trajectory:
    """The recording as a period or as a run, whichever is asked for or fits."""
    values, timing, table = recording.values, recording.timing, recording.table
    positions, rows = timing.positions, len(recording.values)
    run = Trajectory(
        name=recording.name,
        names=recording.names,
        units=recording.units,
        values=values,
        periodic=False,
        duration=timing.span if timing.timed and rows > 1 else None,
        phases=None if timing.spacing == "even" else positions / timing.span,
        curve=recording.curve,
        origin=table.origin,
        lines=table.lines,
        full_scale=table.full_scale,
    )
    if options.periodic is False:
        return run

    turned = whole_turns(values[-1] - values[0], recording.turns)
    level = values - turned * (positions / timing.span)[:, None] if turned.any() else values
    blur = noise.amplitude(level, positions)
    may_close = not (recording.verbatim or is_cycle or table.last_hold or recording.curve)
    closes = (table.closing_row and not recording.verbatim) or (
        may_close and ends.repeats_first_row(level, timing, blur)
    )
    period = timing.span + (0 if closes else table.last_hold or timing.step)
    missed = (values[-1] - values[0] if closes else ends.gap(values, positions, period)) - turned
    if recording.curve:
        missed = np.diff(recording.curve(np.array([0.0, 1.0])), axis=0)[0]
    jumping = ends.jumps(level, missed, blur)

    if not (options.periodic or options.close_loop or is_cycle):
        periodic, reason = _choice(recording, level, missed, jumping, blur)
        length = f", {timing.text(period if periodic else timing.span)}" * (
            timing.timed and not options.duration
        )
        if not periodic:
            log.info(f"Played once{length}: {reason}. --periodic would repeat it.")
            return run
        log.info(f"Periodic{length}: {reason}. --once would play it once.")

    kept = rows - closes
    phases = positions[:kept] / period
    values, curve = values[:kept], recording.curve
    if closes and not curve:
        log.info("The last row is the first of the next period, and is not played twice.")
    rise = turned + np.where(jumping & closes, missed, 0.0)
    if options.close_loop:
        # What noise or a sharp turn makes of the ends is no gap.
        spread = missed if closes or curve else np.where(np.abs(missed) > 1.5 * blur, missed, 0.0)
        values, rise = values - spread * phases[:, None], turned
        curve = _tilted(curve, spread)
        if spread.any():
            largest = _largest(recording, spread, spread != 0)
            log.info(f"Closed the loop: {largest} is spread over the period.")
    elif jumping.any() and not (curve and table.loops):
        log.warning(
            f"{table.origin}: the ends do not join in {recording.listed(jumping)}, so the output "
            f"jumps once a period ({_largest(recording, level[-1] - level[0], jumping)}); "
            "--close-loop would spread the gap over the period"
        )
    is_even = timing.spacing == "even" and math.isclose(period, kept * timing.step, rel_tol=1e-4)
    return replace(
        run,
        values=values,
        periodic=True,
        duration=period if timing.timed else None,
        phases=None if is_even or recording.verbatim else phases,
        rise=rise,
        curve=curve,
    )


def _choice(
    recording: Recording, values: Floats, missed: Floats, jumping: np.ndarray, blur: Floats
) -> tuple[bool, str]:
    """Whether a recording repeats, and why that is thought."""
    if (loops := recording.table.loops) is not None:
        if recording.curve:
            return loops, "a drawing is traced again and again" if loops else "the stroke is open"
        return loops, "the file says so"
    timing, units = recording.timing, recording.units
    if not recording.table.last_hold and ends.poses_end_elsewhere(values, timing, units):
        return False, "its last pose is not its first"
    joins = ends.join(values, missed, jumping, units)
    if joins and len(values) > 1 and ends.dies_away(values):
        return False, "it rings and dies away"
    moves = len(values) < 2 or ends.in_motion(values, timing.positions, blur)
    if joins and moves and not jumping.any():
        return True, "the ends join in motion"
    cycles = recording.cycles
    if cycles > 1.5 and abs(cycles - round(cycles)) < 0.05 and not ends.only_climbs(values, cycles):
        return True, f"it holds {round(cycles)} whole cycles"
    if not joins or (jumping.any() and cycles > 1.5):  # only a lone stride may miss a little
        return (
            False,
            f"the ends do not join ({_largest(recording, values[-1] - values[0], jumping)})",
        )
    return (
        (True, "the ends nearly join in motion") if moves else (False, "it starts and ends at rest")
    )


def _largest(recording: Recording, gaps: Floats, among: np.ndarray) -> str:
    k = int(np.abs(gaps * among).argmax())
    return f"a gap of {abs(gaps[k]):.3g}{f' {recording.units[k]}'.rstrip()} in {recording.names[k]}"


def _tilted(curve: Curve | None, gap: Floats) -> Curve | None:
    return None if curve is None else lambda phases: curve(phases) - gap * phases[:, None]
