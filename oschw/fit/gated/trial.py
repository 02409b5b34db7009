"""Try one plan: find its levels, and estimate its cells."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from oschw.fit.gated.beam import best_path
from oschw.fit.gated.following import course_of, weigh
from oschw.fit.gated.plans import MAX_DURATION, Plan, Style
from oschw.fit.gated.prices import duration_prices, level_prices
from oschw.fit.gated.results import Fitted, Problem, Trial
from oschw.fit.gated.tracks import Track
from oschw.networks.gated import Timing, cost
from oschw.networks.gated.timer import can_heal
from oschw.records import Integers
from oschw.spec import Job

MAX_SEGMENTS = 1 << 17
"""A longer table takes many minutes to simulate and to synthesize."""
MAX_TOGETHER = 4
"""Channels that can share unequal durations."""
_OVERHEAD = 12_000
"""The work of Python around each call of a kernel."""

Found = tuple[Integers, list[Fitted]]
"""The choices of duration, and the modules that go with them."""


class Bench:
    """Runs trials, and counts their work in steps of about ten nanoseconds."""

    def __init__(self, problem: Problem, width: int) -> None:
        self.problem, self.width, self.work = problem, width, 0

    def attempt(self, plan: Plan, parent: Trial | None = None, retries: int = 1) -> Trial | None:
        """A plan that fails is tried again with finer levels. `parent` sets the levels' prices."""
        timing, job, count = plan.timing, self.problem.job, len(plan.styles)
        self.work += _OVERHEAD // 4
        if not _buildable(timing, count, job):
            return None
        # With equal segments the tracks are independent, and each keeps the better of two modules.
        apart = len(timing.durations) == 1 and count > 1
        tracks: list[Fitted] = []
        for group in [[index] for index in range(count)] if apart else [list(range(count))]:
            tries = (self._follow(plan, group, finer, parent) for finer in range(retries + 1))
            found = next(filter(None, tries), None)
            if apart and parent and parent.plan.timing == timing:
                before = parent.tracks[group[0]]
                if not found or before.cells < found[1][0].cells:
                    found = parent.choices, [before]
            if not found or len(found[0]) > MAX_SEGMENTS:
                return None
            choices = found[0]
            tracks += found[1]
        shapes = [track.style.shape(timing) for track in tracks]
        cells = cost.control_cells(timing, shapes, len(choices), job) + sum(t.cells for t in tracks)
        cells += cost.table_cells(choices, timing.choice_bits, self.problem.storage, levels=False)
        plan = replace(plan, styles=tuple(track.style for track in tracks))
        return Trial(plan, choices, tuple(tracks), cells * _delay_factor(timing, len(choices), job))

    def _follow(
        self, plan: Plan, group: list[int], finer: int, parent: Trial | None
    ) -> Found | None:
        """Find levels for the tracks of `group`, which share their durations."""
        timing, job, storage = plan.timing, self.problem.job, self.problem.storage
        tracks = [Track.of(job, timing, self.problem.live[index]) for index in group]
        styles = [plan.styles[index].regrained(-finer) for index in group]
        prices = [
            level_prices(style, parent.tracks[index] if parent else None, storage)
            for index, style in zip(group, styles, strict=True)
        ]
        pass_over_steps = len(group) * (_OVERHEAD + tracks[0].steps)
        self.work += pass_over_steps
        course = course_of(
            plan, tracks, styles, prices, duration_prices(timing, parent, storage), 4 * self.width
        )
        if course is None:
            return None
        path, work = best_path(course, self.width)
        self.work += work
        self.work += 2 * len(group) * course.gains.shape[1] * timing.durations[-1]  # the steering
        if path is None:
            return None
        self.work += pass_over_steps
        lengths = timing.lengths(path.choices)
        fitted = [
            weigh(track, style, timing, lengths, seeds, levels, storage)
            for track, style, seeds, levels in zip(
                tracks, styles, path.seeds, path.levels, strict=True
            )
        ]
        return (path.choices, list(filter(None, fitted))) if all(fitted) else None


def table_trial(problem: Problem) -> Iterator[Trial]:
    """The last resort, if it is not too long: the nearest code to every sample meets every job."""
    job, style = problem.job, Style(order=0, held=True, grain=0)
    if job.samples <= MAX_SEGMENTS:
        codes = np.rint(job.codes).clip(*job.bounds).astype(np.int64)
        tracks = tuple(
            Fitted(style, codes[:0, 0], codes[:, c], job.bits, math.inf) for c in problem.live
        )
        plan = Plan(Timing(1, (1,)), (style,) * len(tracks))
        yield Trial(plan, np.zeros(job.samples, np.int64), tracks, math.inf)


def _buildable(timing: Timing, tracks: int, job: Job) -> bool:
    longest, ticks = timing.durations[-1], timing.ticks(job)
    unequal_is_searchable = (
        longest <= MAX_DURATION and tracks <= MAX_TOGETHER and ticks <= 4 * MAX_SEGMENTS
    )
    return (
        (len(timing.durations) == 1 or unequal_is_searchable)
        and timing.clocks(job) <= job.clocks_per_sample
        and timing.tick * longest <= max(timing.steps(job) - 1, 1)
        and ticks <= longest * MAX_SEGMENTS
        and can_heal(timing, job)
    )


def _delay_factor(timing: Timing, segments: int, job: Job) -> float:
    """Five more minutes of simulation are taken to be as bad as twice the cells."""
    rounds = job.samples if timing.slot else 1
    seconds = job.samples * timing.clocks(job) * 5e-6 + rounds * segments**2 * 2e-8
    return 1 + max(seconds - 20, 0) / 300
