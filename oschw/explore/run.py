"""An exploration from start to end."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from oschw import api
from oschw.errors import CheckError, InputError, OschwError, UnmetError
from oschw.explore import tasks
from oschw.explore.attempts import Attempt, attempt, attempts
from oschw.explore.budget import best_within, next_round
from oschw.explore.chart import chart
from oschw.explore.options import ExploreOptions, typed
from oschw.explore.results import Built, Exploration, Explored, Point
from oschw.explore.subjects import SUFFIX, Subject, read_all
from oschw.folder.publish import check_free, keep_failed, publish
from oschw.networks import KINDS
from oschw.networks.design import FILE_NAME
from oschw.options import Options, parse
from oschw.report.table import plain_table
from oschw.trajectory import Source

Probe = tuple[Subject, str, float]
"""A file, a network and a tolerance."""


def explore(
    *files: Source,
    output: api.Folder = "build",
    executor: Executor | None = None,
    verify: bool = True,
    **options: Any,
) -> Exploration:
    """Explore each file, or each file of a folder, on its own. With no executor, in this process.

    A bad file does not raise: its entry has an `error`. Bad options do.
    """
    own = {name: options.pop(name) for name in ExploreOptions.model_fields if name in options}
    asked = parse(ExploreOptions, {name: v for name, v in own.items() if v is not None})
    percent = asked.tolerances[0].percent
    if effort := asked.effort or (None if asked.only_builds else "draft"):
        options["effort"] = effort
    if asked.only_builds and asked.tolerance:
        options["tolerance"] = typed(asked.tolerance[0].amount, percent)
    if asked.only_builds and asked.network:
        options["network"] = asked.network[0]
    parsed = parse(Options, options)
    check_free(Path(output), [])

    subjects = read_all(files, options, parsed)
    run = _Run(asked, parsed, percent, Path(output), executor)
    if not asked.only_builds:
        run.sweep([subject for subject in subjects if not subject.error])
    if asked.build:
        run.build([subject for subject in subjects if not subject.error], verify)
    return run.result(subjects)


@dataclass(frozen=True)
class _Run:
    asked: ExploreOptions
    options: Options
    percent: bool
    output: Path
    executor: Executor | None

    @property
    def _kinds(self) -> Sequence[str]:
        return self.asked.network or sorted({*self.options.implied_networks().values()}) or KINDS

    def sweep(self, subjects: list[Subject]) -> None:
        budget, kinds = self.asked.cells, self._kinds
        for subject in subjects:
            names = [f"{subject.name}{SUFFIX}.{kind}" for kind in ("svg", "json")]
            subject.error = attempt(partial(check_free, self.output, names)).error
        subjects = [subject for subject in subjects if not subject.error]

        amounts = [tolerance.amount for tolerance in self.asked.tolerances]
        self._try([(s, k, a) for s in subjects for a in amounts for k in kinds], "Fits")
        while budget and (
            probes := [
                (subject, *probe)
                for subject in subjects
                if not subject.error
                for probe in next_round(subject.points, budget, self._loosest(subject))
            ]
        ):
            self._try(probes, f"Fits near {budget} cells")
        for subject in subjects:
            subject.points.sort(key=lambda point: (-point.tolerance, KINDS.index(point.network)))
            subject.error = subject.error or self._shortfall(subject)
            if any(point.cells is not None for point in subject.points):
                saved = attempt(partial(self._save, subject))
                subject.error = subject.error or saved.error

    def _loosest(self, subject: Subject) -> float:
        """The tolerance that a constant meets."""
        assert subject.trajectory is not None
        return 50 if self.percent else float(np.ptp(subject.trajectory.values, axis=0).max()) / 2

    def _plan(self, subject: Subject, kind: str, tolerance: float) -> Attempt:
        return subject.request(network=kind, tolerance=typed(tolerance, self.percent))

    def _try(self, probes: list[Probe], what: str) -> None:
        """Add a point for each probe."""
        plans = [self._plan(*probe) for probe in probes]
        # The tightest go first: they take longest, and would else keep one worker busy at the end.
        order = [k for k, plan in enumerate(plans) if plan.value][::-1]
        # The first network is fitted whatever the budget, so that there is always a curve.
        budgets = dict.fromkeys(self._kinds[1:], self.asked.cells)
        work = [
            partial(tasks.size, plans[k].value, self.asked.synth, budgets.get(probes[k][1]))
            for k in order
        ]
        sizes = {order[number]: size for number, size in attempts(work, self.executor, what)}

        for k, ((subject, kind, amount), plan) in enumerate(zip(probes, plans, strict=True)):
            size = sizes.get(k, Attempt(error=plan.error))
            table = next((p.table_cells for p in subject.points if p.tolerance == amount), None)
            if plan.value and table is None:
                table = plain_table(plan.value.job).cells_in_logic
            subject.points.append(
                Point(
                    network=kind,
                    tolerance=amount,
                    cells=size.value,
                    problem=str(size.error) if size.error else None,
                    table_cells=table,
                    command=None if size.error else plan.value.command,
                )
            )
            if isinstance(size.error, UnmetError | InputError):
                subject.refusals.append(size.error)
            elif size.error:  # not an answer about the network, so the curve is incomplete
                subject.error = subject.error or size.error

    def _shortfall(self, subject: Subject) -> OschwError | None:
        sized, budget = [p for p in subject.points if p.cells is not None], self.asked.cells
        if not sized:
            return subject.refusals[0]
        if budget and not best_within(sized, budget):
            least = min(sized, key=lambda point: (point.cells, point.tolerance))
            return UnmetError(
                f"no core fits in {budget} cells; the smallest, {least.network} at a tolerance of "
                f"{typed(least.tolerance, self.percent)}, needs --cells {least.cells}"
            )
        return None

    def _save(self, subject: Subject) -> None:
        stem = f"{subject.name}{SUFFIX}"
        found = self.result([subject])
        files = {
            f"{stem}.svg": chart(found),
            f"{stem}.json": found.model_dump_json(indent=1) + "\n",
        }
        publish(self.output, files, replace=False)
        subject.plot = str(self.output / f"{stem}.svg")

    def build(self, subjects: list[Subject], verify: bool) -> None:
        """Each folder is written as its build ends, so an interrupt keeps those that are done."""
        ready, work = [], []
        for subject in subjects:
            best = self._best(subject)
            plan = self._plan(subject, best.network, best.tolerance) if best else subject.request()
            free = attempt(partial(check_free, self.output / str(subject.name), [FILE_NAME]))
            subject.error = plan.error or free.error
            if not subject.error:
                ready.append(subject)
                work.append(partial(tasks.build, plan.value, self.asked.synth, verify))
        for number, made in attempts(work, self.executor, "Builds"):
            subject = ready[number]
            subject.warn(made.warnings)
            keep = partial(self._keep, subject, made.value, verify)
            subject.error = made.error or attempt(keep, quiet=False).error

    def _keep(self, subject: Subject, made: tasks.Folder | tasks.Failed, verified: bool) -> None:
        folder = self.output / str(subject.name)
        if isinstance(made, tasks.Failed):
            raise CheckError(made.message.replace(made.place, str(keep_failed(folder, made.files))))
        publish(folder, made.files, core=made.name)
        subject.built = Built(
            folder=str(folder), network=made.network, cells=made.cells, verified=verified
        )

    def _best(self, subject: Subject) -> Point | None:
        return best_within(subject.points, self.asked.cells) if self.asked.cells else None

    def result(self, subjects: list[Subject]) -> Exploration:
        return Exploration(
            cells="synthesized" if self.asked.synth else "estimated",
            effort=self.options.effort,
            percent=self.percent,
            budget=self.asked.cells,
            files=tuple(
                Explored(
                    file=subject.file,
                    name=subject.name,
                    points=tuple(subject.points),
                    best=self._best(subject),
                    plot=subject.plot,
                    built=subject.built,
                    error=subject.about(str(subject.error)) if subject.error else None,
                    status=subject.error.status if subject.error else 0,
                )
                for subject in subjects
            ),
        )
