"""A bank with one chain for each channel."""

import numpy as np

from oschw.fit.bank.chain import Link, fit_stages, shortest_chain
from oschw.fit.bank.chain_rounding import round_chain
from oschw.fit.bank.goal import SHARE, Goal
from oschw.fit.bank.mixing import with_offset
from oschw.networks.bank import Bank, Oscillator, Output, Spectrum, Tap, Term
from oschw.networks.bank.network import separate_schedule
from oschw.networks.bank.spectrum import chain_basis, radians
from oschw.spec import Job


def chained_bank(job: Job, goal: Goal, links: list[Link]) -> tuple[Bank | None, float]:
    """Each channel takes the first few links. The number is the floating-point fit's miss."""
    goals = [goal.channel(channel) for channel in range(len(job.channels))]
    counts, misses = zip(*(shortest_chain(one, links) for one in goals), strict=True)
    if max(misses) > SHARE:
        return None, max(misses)
    oscillators: list[Oscillator] = []
    outputs, lengths = [], []
    for channel, count in enumerate(counts):
        found = _channel(job, channel, goals[channel], links, count)
        if found is None:
            return None, max(misses)
        chain, output = found
        taps = tuple(tap._replace(word=2 * len(oscillators)) for tap in output.taps)
        outputs.append(output.replace(taps=taps))
        oscillators += chain
        lengths.append(len(chain))
    frequencies = tuple(link.frequency for link in links[: max(lengths)])
    basis = chain_basis(radians(frequencies, job.samples), job.samples)
    weights = np.zeros((1 + basis.shape[1], len(lengths)))
    for column, one, length in zip(weights.T, goals, lengths, strict=True):
        if length:
            column[1 : 1 + 2 * length] = fit_stages(one, basis[:, : 2 * length])[0]
        else:
            column[0] = (one.middle.min() + one.middle.max()) / 2
    bank = Bank(
        spectrum=Spectrum(frequencies=frequencies, weights=weights, chained=True),
        oscillators=tuple(oscillators),
        outputs=tuple(outputs),
        schedule=separate_schedule(job),
    )
    return bank, max(misses)


def _channel(
    job: Job, channel: int, goal: Goal, links: list[Link], count: int
) -> tuple[list[Oscillator], Output] | None:
    """A constant if that will do, else `count` stages, or up to two more if rounding needs room."""
    low, high = (bound[:, channel] for bound in job.bounds)
    if output := with_offset([], 0, np.zeros((0, job.samples), np.int64), low, high):
        return [], output
    for length in range(count, min(count + 2, len(links)) + 1):
        if stages := round_chain(goal, links[:length]):
            x, guard = stages[0].x[None], -stages[0].exponent
            if output := with_offset([Tap(0, Term(1, 0))], guard, x, low, high):
                return [stage.oscillator for stage in stages], output
    return None
