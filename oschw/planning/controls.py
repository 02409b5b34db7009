"""The job of a core with run-time controls, and the inner job that its network is fitted to."""

import math
from collections.abc import Sequence

import numpy as np

from oschw.controls import Controls
from oschw.errors import InputError
from oschw.options.controls import ControlOptions
from oschw.options.job import JobOptions
from oschw.planning.cautions import warn_of_noise
from oschw.planning.grid import aim, shift_for
from oschw.planning.job import plan_target
from oschw.planning.patterns import Pattern, match
from oschw.planning.samples import check_size
from oschw.planning.timing import with_timing
from oschw.records import Floats
from oschw.spec import MAX_BITS, Channel, Job
from oschw.text import counted, flag_of
from oschw.trajectory import Trajectory

LEAST_RAMP = 16


def wants_controls(files: int, asked: ControlOptions) -> bool:
    """Whether any control is asked for. An option of a control that is not is refused."""
    parks = asked.park is not None
    needs = {
        "fade": (files > 1, "a second file"),
        "ramp": (asked.gain or asked.offset or parks, "--park, --gain or --offset"),
        "max_burst": (asked.trigger, "--trigger"),
        "fraction_bits": (asked.gain or asked.speed, "--speed or --gain"),
    }
    for name, (met, what) in needs.items():
        if not met and getattr(asked, name) != ControlOptions.model_fields[name].default:
            raise InputError(f"{flag_of(name)} has no effect without {what}; add that or drop it")
    return asked.sync or any(met for met, _ in needs.values())


def plan_controls(
    trajectories: Sequence[Trajectory], options: JobOptions, asked: ControlOptions
) -> Job:
    patterns = match(trajectories, options)
    first = patterns[0]
    check_size(max(p.samples for p in patterns), len(first.columns) * len(patterns))
    target, *others = (pattern.sampled(pattern.samples, options) for pattern in patterns)
    poses = [] if asked.park is None else [_pose(asked.park, target)]
    paced = asked.speed or any(pattern.samples != first.samples for pattern in patterns)
    peaks = [peak for pattern in patterns for peak in pattern.extremes(options)] if paced else []
    job = plan_target(first.trajectory, target, first.cycles, options, others, poses + peaks)
    tolerances = np.array([channel.tolerance for channel in job.channels])
    for pattern in patterns[1:]:
        warn_of_noise(pattern.trajectory, tolerances[np.argsort(pattern.columns)])

    period = job.samples / job.cycles
    fade = max(int(period / 8) if asked.fade is None else asked.fade, 1) if others else 1
    ramp = max(math.ceil(period / 4), LEAST_RAMP) if asked.ramp is None else asked.ramp
    park = _park_codes(job, poses[0]) if poses else None
    controls = Controls(
        others=others,
        names=[pattern.trajectory.name for pattern in patterns],
        fade=fade,
        shift=min(shift_for(job.tolerances.min(), fade), job.bits - 2 - (fade - 1).bit_length()),
        fraction_bits=asked.fraction_bits,
        gain=asked.gain,
        offset=asked.offset,
        park=park,
        holds=park is not None and not job.periodic,
        ramp_bits=max(ramp - 1, 0).bit_length(),
        trigger=asked.trigger,
        burst_bits=asked.max_burst.bit_length() if asked.trigger and asked.max_burst > 1 else 0,
        sync=asked.sync,
    )
    if not asked.speed and all(port.output for port in controls.ports(job.bits)):
        return job.replace(controls=controls.replace(shift=0))  # sync only watches the port
    job, slots = with_timing(job, controls, options, asked)
    return job.replace(inner=_inner_job(job, patterns, slots, options))


def _pose(park: str | tuple[float, ...], target: Floats) -> Floats:
    if isinstance(park, str):
        return target[0]
    count = target.shape[1]
    if len(park) not in (1, count):
        raise InputError(
            f"--park has {len(park)} values for {counted(count, 'channel')}; "
            f"give one, one for each, or first"
        )
    return np.broadcast_to(park, count)


def _park_codes(job: Job, pose: Floats) -> list[int]:
    codes, half = job.to_codes(pose).round(), 1 << job.bits - 1
    for channel, value, code in zip(job.channels, pose, codes, strict=True):
        if abs(code) > half:
            low, high = (channel.offset + end * channel.scale for end in (-half, half))
            raise InputError(
                f"--park {value:g} is outside the range of {channel.name}, {low:g}:{high:g}; "
                "give a value within it, or a wider range"
            )
    return [min(int(code), half - 1) for code in codes]


def _inner_job(job: Job, patterns: Sequence[Pattern], slots: int, options: JobOptions) -> Job:
    """Every channel of every pattern on the grid of slots, a channel's patterns side by side."""
    controls, count = job.controls, len(job.channels)
    assert controls is not None
    columns, half = {}, 1 << job.bits - 1
    for p, (pattern, target) in enumerate(zip(patterns, job.targets, strict=True)):
        smooth = job.to_codes(pattern.sampled(slots, options)).clip(-half, half)
        wanted = job.to_codes(target)
        used = controls.pace.slots(p, len(target), slots - 1) if controls.pace else np.arange(slots)
        for c, channel in enumerate(job.channels):
            tolerance = channel.tolerance / channel.scale
            columns[c, p] = aim(smooth[:, c], wanted[:, c], used, tolerance, controls)
    order = sorted(columns)
    target = np.column_stack([columns[key][0] for key in order])
    rooms = np.array([columns[key][1] for key in order])

    bits = max(int((np.abs(target) + rooms).max()).bit_length() + 1, 2)
    if controls.fade.bit_count() == 1:  # the two words have the same ends
        bits = min(bits, job.bits - round(math.log2(controls.grain)))
    if bits > MAX_BITS:
        raise InputError(
            f"a fade of {controls.fade} samples needs {bits} bits at this tolerance, and the limit "
            f"is {MAX_BITS}; --fade {1 << controls.fade.bit_length()} would work"
        )
    clocks = (job.clocks_per_sample - controls.work(count, job.beats)) // controls.most_steps
    in_turn = controls.datapath != "wide" and not controls.may_repeat and clocks >= len(order)
    return Job(
        bits=bits,
        periodic=job.periodic or controls.trigger,
        beat="channel" if in_turn else "all",
        clocks_per_sample=clocks,
        cycles=job.cycles,
        channels=[
            Channel(name=f"{job.channels[c].name} of {controls.names[p]}", scale=1, tolerance=room)
            for (c, p), room in zip(order, rooms, strict=True)
        ],
        target=target,
    )
