"""The search over plans: a ladder of first guesses in each family, then evolution."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

from oschw.fit.gated.mutation import mutate
from oschw.fit.gated.plans import FORMS, Plan, Style, timing_of
from oschw.fit.gated.results import Problem, Trial
from oschw.fit.gated.trial import Bench
from oschw.networks.gated import Timing
from oschw.parallel import parallel_map
from oschw.spec import Job

BATCH = 16
"""Plans tried at once. It is fixed, so that the result does not depend on the CPUs."""
NARROW = 6
_DURATION_SETS = (
    (1, 2),
    (2, 3, 5, 8),
    (1, 2, 4, 8),
    (1, 2, 3, 4, 6, 8, 12, 16),
    (1, 2, 4, 8, 16, 32, 64, 128),
)


class Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.job = problem, problem.job
        self.trials: list[Trial] = []
        self.work = 0
        self.slowness = [_slowness(self.job, channel) for channel in problem.live]
        self.random = Random(0)
        self.tried: set[tuple[Plan, int]] = set()

    def start(self, variants: bool) -> None:
        """For each form, the longest equal segments that work; then variants of those."""
        job = self.job
        sharing = len(job.channels) > 1 and job.clocks_per_sample >= 4 * len(job.channels)
        layouts = [(True, False), (True, True)] * sharing + [(False, False)]
        for shared, strides in layouts:
            if not (self.trials and not shared and self._parallel_floor() > self.trials[0].cost):
                self._run(partial(self._ladder, form, shared, strides) for form in FORMS)
        if self.trials and variants:
            hopeful = [t for t in self.trials if t.cost < 2.5 * self.trials[0].cost]
            tasks = [
                partial(self._unequal, t, ratios) for t in hopeful for ratios in _DURATION_SETS
            ]
            curved = [t for t in hopeful if t.plan.styles[0].degree == 2 and not t.plan.timing.slot]
            self._run(
                [*tasks, *(partial(self._swinging, t, n) for t in curved for n in (1, 2, 4, 8))]
            )

    def evolve(self, work: float, width: int, reach: tuple[float, float]) -> None:
        """Breed from the families within `reach` of the best, which narrows as the work is done."""
        begin = self.work
        while (done := (self.work - begin) / work) < 1:
            within = self.trials[0].cost * (reach[0] + (reach[1] - reach[0]) * done)
            families: dict[tuple[int, ...], list[Trial]] = {}
            for trial in self.trials:
                if trial.cost <= within:
                    families.setdefault(trial.plan.family, []).append(trial)
            children = [self._child(list(families.values()), width) for _ in range(BATCH)]
            self._run((partial(_attempt, *child) for child in children), width)

    def _child(self, families: list[list[Trial]], width: int) -> tuple[Plan, Trial]:
        for _ in range(20):
            family = families[min(int(self.random.expovariate(0.45)), len(families) - 1)]
            parent = family[int(self.random.expovariate(0.3)) % len(family)]
            plan = parent.plan
            if (plan, width) in self.tried:
                plan = mutate(parent, self.job, self.slowness, self.random)
            if (plan, width) not in self.tried:
                break
        self.tried.add((plan, width))
        return plan, parent

    def _run(self, tasks: Iterable[Callable[[Bench], Trial | None]], width: int = NARROW) -> None:
        def perform(task: Callable[[Bench], Trial | None]) -> tuple[Trial | None, int]:
            bench = Bench(self.problem, width)
            return task(bench), bench.work

        for trial, work in parallel_map(perform, tasks):
            self.work += work
            self.trials += [trial] if trial else []
        kept: dict[tuple[int, ...], dict[object, Trial]] = {}
        for trial in sorted(self.trials, key=lambda trial: trial.cost):
            family = kept.setdefault(trial.plan.family, {})
            if len(family) < 12:
                shapes = tuple(style.shape(trial.plan.timing) for style in trial.plan.styles)
                family.setdefault((trial.plan.timing, shapes), trial)
        self.trials = sorted((t for f in kept.values() for t in f.values()), key=lambda t: t.cost)

    def _ladder(
        self, form: tuple[int, bool], shared: bool, strides: bool, bench: Bench
    ) -> Trial | None:
        """Shorten the segments until they can follow the target."""
        order, held = form
        degree = order - (not held)
        tolerances = self.job.tolerances[list(self.problem.live)]
        tolerances = self.job.tolerances.min(keepdims=True) if shared else tolerances
        for length in self._lengths(degree):
            timing = self._equal(length, degree, shared, strides)
            grains = np.floor(np.log2(2 * tolerances / length**degree)).astype(int).tolist()
            styles = tuple(Style(order, held, grain) for grain in grains)
            if trial := bench.attempt(Plan(timing, styles), retries=2):
                return trial
        return None

    def _equal(self, length: int, degree: int, shared: bool, strides: bool) -> Timing:
        """Segments of one length, with the shortest of the usual ticks that is quick enough."""
        gap = max(4 * length, self.job.samples // 8, 4) if shared else None
        usual = 1 << max(length.bit_length() - (2 if degree < 2 or strides else 3), 0)
        for tick in (usual, 2 * usual, length):
            timing = timing_of(self.job, tick, [length], gap, strides)
            if not strides or (
                timing.strides and timing.clocks(self.job) <= self.job.clocks_per_sample
            ):
                break
        return timing

    def _lengths(self, degree: int) -> Iterator[int]:
        """2**k and 3 * 2**k, from the longest that the target's differences leave a hope for."""
        codes = self.job.codes[:, self.problem.live] / self.job.tolerances[list(self.problem.live)]
        hopeful, most = [1], 2 * 6 ** (degree + 1)
        for length in (n << k for k in range(self.job.samples.bit_length()) for n in (2, 3)):
            differences = np.diff(codes[::length], degree + 1, axis=0)
            if length >= self.job.samples or np.abs(differences).max(initial=0) > most:
                break
            hopeful.append(length)
        return reversed(hopeful)

    def _unequal(self, trial: Trial, ratios: tuple[int, ...], bench: Bench) -> Trial | None:
        """The length that works everywhere becomes the shortest of several."""
        timing, degree = trial.plan.timing, trial.plan.styles[0].degree
        unit = timing.tick * timing.durations[0] / ratios[0]
        tick = timing.tick if timing.strides else int(unit)
        gap = timing.gap(self.job) if timing.slot else None
        finer = round(degree * math.log2(ratios[-1] / ratios[0]) / 2)
        plan = replace(
            trial.plan,
            timing=timing_of(self.job, tick, [unit * r for r in ratios], gap, timing.strides),
            styles=tuple(style.regrained(-finer) for style in trial.plan.styles),
        )
        return bench.attempt(plan)

    def _swinging(self, trial: Trial, stretch: int, bench: Bench) -> Trial | None:
        """Modules that oscillate as the target does may need their levels less often."""
        timing = trial.plan.timing
        styles = tuple(
            replace(style.regrained(-stretch.bit_length()), slowness=slowness)
            for style, slowness in zip(trial.plan.styles, self.slowness, strict=True)
        )
        return bench.attempt(Plan(Timing(timing.tick, (timing.durations[0] * stretch,)), styles))

    def _parallel_floor(self) -> float:
        """No channel with its own module does with fewer cells than tell its values apart."""
        spans = np.ptp(self.job.codes, axis=0) / self.job.tolerances
        return float(2.5 * np.log2(1 + spans).sum())


def _slowness(job: Job, channel: int) -> int:
    """That of the oscillator whose slope is to its swing as the channel's is."""
    codes = job.codes[: 1 << 14, channel]
    return round(math.log2((np.square(codes).sum() + 1) / (np.square(np.diff(codes)).sum() + 1)))


def _attempt(plan: Plan, parent: Trial, bench: Bench) -> Trial | None:
    return bench.attempt(plan, parent)
