"""Search for plans, then pack the most promising and keep the smallest."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from oschw.errors import UnmetError
from oschw.fit.gated.assemble import assemble, steady_codes, steady_network
from oschw.fit.gated.packing import can_pack, packed
from oschw.fit.gated.results import Problem, Trial
from oschw.fit.gated.search import Search
from oschw.fit.gated.trial import MAX_SEGMENTS, table_trial
from oschw.networks.gated import Gated
from oschw.options.fit import FitOptions
from oschw.progress import log, status
from oschw.spec import Job


@dataclass(frozen=True)
class Effort:
    work: float
    """Of the search over plans, for a short target, in steps of about ten nanoseconds."""
    width: int
    """Of the beam, at the end of that search."""
    heats: tuple[tuple[int, float], ...]
    """How many of the best networks are packed, and with what budget, round by round."""


EFFORTS = {
    "draft": Effort(0.4e8, 16, ((1, 0.02),)),
    "normal": Effort(6e8, 48, ((10, 0.02), (3, 0.15), (1, 0.6))),
    "long": Effort(60e8, 96, ((48, 0.03), (10, 0.2), (2, 3))),
}
LARGE_TABLE = 4000
"""Bits, beyond which a table that stays plain is worth a message."""
USUAL_TABLE = 1000
"""Bits. A larger table takes longer to pack and its estimate errs less, so fewer are packed."""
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


def fit(job: Job, options: FitOptions) -> Gated:
    problem, effort = _problem(job, options), EFFORTS[options.effort]
    if not problem.live:
        return steady_network(job)
    trials = chain(_diverse(_search(problem, effort)), table_trial(problem))
    networks = filter(None, (assemble(problem, trial) for trial in trials))
    best = next(networks, None)
    if best is None:
        raise UnmetError(
            f"the gated network would need more than {MAX_SEGMENTS:,} segments; "
            "raise --tolerance, lower --samples, or smooth the trajectory"
        )
    if options.plain or options.block_ram:
        return best.replace(table_in_ram=options.block_ram)
    if not _packable(best, job):
        if best.stored_bits(job) > LARGE_TABLE:
            log.info(
                f"A table of {best.stored_bits(job):,} bits is too large to pack; "
                "--block-ram would hold it."
            )
        return best
    return _smallest_packed(best, networks, job, effort)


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


def _smallest_packed(best: Gated, networks: Iterator[Gated], job: Job, effort: Effort) -> Gated:
    """`best` has the best estimate, and `networks` follow it."""
    share = min((USUAL_TABLE / best.stored_bits(job)) ** 0.5, 1.4)
    heats = [(max(round(count * share), 1), budget * share**0.5) for count, budget in effort.heats]
    others = islice(networks, heats[0][0] - 1)
    entrants = [best, *(network for network in others if _packable(network, job))]
    results: list[Gated] = []
    for number, (count, budget) in enumerate(heats, 1):
        status(f"Packing the table into LUTs, round {number} of {len(heats)}")
        heat = [packed(network, job, budget) for network in entrants[:count]]
        entrants = sorted(heat, key=lambda network: network.cells(job))
        results.append(entrants[0])
    return min(results, key=lambda network: network.cells(job))


def _problem(job: Job, options: FitOptions) -> Problem:
    steady = steady_codes(job)
    live = tuple(channel for channel in range(len(job.channels)) if channel not in steady)
    return Problem(
        job, live, "ram" if options.block_ram else "plain" if options.plain else "packed"
    )


def _packable(network: Gated, job: Job) -> bool:
    widths = [field.width.bits for field in network.word(job).values()]
    return can_pack(len(network.choices), max(widths, default=0))


def _diverse(trials: list[Trial]) -> list[Trial]:
    """Cheapest first, but each of a family puts the next back, as estimates err by family."""
    seen: dict[tuple[int, ...], int] = {}

    def handicap(trial: Trial) -> float:
        seen[trial.plan.family] = seen.get(trial.plan.family, -1) + 1
        return trial.cost * (1 + 0.03 * seen[trial.plan.family])

    return sorted(trials, key=handicap)
