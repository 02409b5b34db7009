"""Search for plans, and offer their networks in order of promise."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from oschw.errors import UnmetError
from oschw.fit.gated.assemble import assemble, steady_codes, steady_network
from oschw.fit.gated.results import Problem, Trial
from oschw.fit.gated.search import Search
from oschw.fit.gated.trial import MAX_SEGMENTS, table_trial
from oschw.networks.gated import Gated
from oschw.options.fit import FitOptions
from oschw.spec import Job


@dataclass(frozen=True)
class Effort:
    work: float
    """Of the search over plans, for a short target, in steps of about ten nanoseconds."""
    width: int
    """Of the beam, at the end of that search."""


EFFORTS = {"draft": Effort(0.4e8, 16), "normal": Effort(5e8, 48), "long": Effort(60e8, 96)}
USUAL_CELLS = 100
"""A smaller core has fewer plans worth trying."""
SHORT = 4096
"""Values in a short target. Work grows with the square root of a longer one, and then linearly."""


def estimate(job: Job, options: FitOptions) -> float:
    problem = _problem(job, options)
    if not problem.live:
        return steady_network(job).cells(job)
    search = Search(problem)
    search.start(variants=False)
    return 0.75 * search.trials[0].cost if search.trials else float("inf")


def candidates(job: Job, options: FitOptions) -> Iterator[Gated]:
    problem, effort = _problem(job, options), EFFORTS[options.effort]
    if not problem.live:
        yield steady_network(job)
        return
    trials = chain(_diverse(_search(problem, effort)), table_trial(problem))
    networks = filter(None, (assemble(problem, trial) for trial in trials))
    best = next(networks, None)
    if best is None:
        raise UnmetError(
            f"the gated network would need more than {MAX_SEGMENTS:,} segments; "
            "raise --tolerance, lower --samples, or smooth the trajectory"
        )
    yield best.replace(table_in_ram=options.block_ram)
    yield from networks


def _search(problem: Problem, effort: Effort) -> list[Trial]:
    """Many plans with a narrow beam, then ever fewer with a wider one."""
    search = Search(problem)
    search.start(variants=True)
    if search.trials:
        size = problem.job.samples * len(problem.live) / SHORT
        work = effort.work * max(size**0.5, size / 64, min(0.1 + 8 * size, 1))
        work *= min(max(search.trials[0].cost / USUAL_CELLS, 0.4), 1.4)
        search.evolve(0.5 * work, 4, reach=(1.25, 1.08))
        search.evolve(0.35 * work, max(effort.width // 4, 6), reach=(1.06, 1.03))
        search.evolve(0.15 * work, effort.width, reach=(1.02, 1.01))
    return search.trials


def _problem(job: Job, options: FitOptions) -> Problem:
    steady = steady_codes(job)
    live = tuple(channel for channel in range(len(job.channels)) if channel not in steady)
    return Problem(
        job, live, "ram" if options.block_ram else "plain" if options.plain else "packed"
    )


def _diverse(trials: list[Trial]) -> list[Trial]:
    """Cheapest first, but each of a family puts the next back, as estimates err by family."""
    seen: dict[tuple[int, ...], int] = {}

    def handicap(trial: Trial) -> float:
        seen[trial.plan.family] = seen.get(trial.plan.family, -1) + 1
        return trial.cost * (1 + 0.03 * seen[trial.plan.family])

    return sorted(trials, key=handicap)
