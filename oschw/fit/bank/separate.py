"""Integer oscillators with their own adders: the cheapest set whose exact sum meets the job."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, islice

import numpy as np

from oschw.fit.bank.mixing import shift_outputs, sums_within
from oschw.fit.bank.plan import Plan
from oschw.fit.bank.shapes import Guess, guesses
from oschw.fit.bank.tuning import Tuned, tune
from oschw.networks.bank import Bank, Oscillator, Tap, Term
from oschw.networks.bank.cost import oscillator_cells
from oschw.networks.bank.network import separate_schedule
from oschw.parallel import parallel_map
from oschw.records import Integers

_LUCK = 2
"""The best seed strays about this many times less than a typical one."""
_PARINGS = 4


@dataclass(frozen=True)
class _Choice:
    """An oscillator for each of the first few tones."""

    cells: int = 0
    squares: float = 0
    """The sum of their squared strays, as shares of the slack."""
    tuned: tuple[Tuned, ...] = ()


def separate_bank(plan: Plan) -> Bank | None:
    for attempt, strictness in enumerate((1, 4, 32, 1024)):
        menus = [_menu(plan, k, strictness) for k in range(len(plan.tones))]
        banks = _banks(replace(plan, guard=plan.guard + attempt), _choices(menus, plan))
        # With several channels, calmer oscillators can pay for themselves in fewer taps.
        found = list(islice(banks, 1 if len(plan.slack) == 1 else 6))
        if found and len(plan.slack) == 1:
            return _pare(plan, found[0])
        if found:
            return min(found, key=lambda bank: bank.cells(plan.job))
    return None


def _pare(plan: Plan, bank: Bank) -> Bank:
    """Give each tone in turn all the room that the others leave, for a cheaper oscillator."""
    job, one_clock = plan.job, bank.schedule == "parallel"
    steps, words = plan.steps / len(plan.tones) / _PARINGS / 2, bank.words(job.samples)
    for place, (word, term) in enumerate(bank.outputs[0].taps):
        (output,), k = bank.outputs, word // 2
        others = output.total(words) - term(words[word])
        allowed = sums_within(job.bounds[0][:, 0], job.bounds[1][:, 0], output.guard) - others
        tone, allowance = plan.tones[k], plan.allowance(k)
        cells = oscillator_cells(bank.oscillators[k], words[word:], one_clock)
        cheaper = [g.shape for g in guesses(tone, allowance, one_clock) if g.cells < cells]
        for shape in cheaper[-_PARINGS:]:
            corridor = sums_within(allowed[0], allowed[1], shape.fraction - output.guard)
            found = tune(tone, shape, 1.5 * allowance, steps, corridor)
            if not found:
                continue
            own = found[0].oscillator.run(job.samples)
            if oscillator_cells(found[0].oscillator, own, one_clock) < cells:
                taps, oscillators = list(output.taps), list(bank.oscillators)
                taps[place] = Tap(word, Term.power(1, output.guard - shape.fraction))
                oscillators[k], words[word : word + 2] = found[0].oscillator, own
                outputs = (output.replace(taps=tuple(taps)),)
                bank = bank.replace(oscillators=tuple(oscillators), outputs=outputs)
                break
    return bank


def likely_cells(plan: Plan) -> float:
    """About what the oscillators alone will cost, with no search."""
    total = 0.0
    for k, tone in enumerate(plan.tones):
        allowance = plan.allowance(k)
        front = guesses(tone, allowance, plan.job.spare_clocks == 1)
        total += min((g.cells for g in front if g.wander < _LUCK * allowance), default=np.inf)
    return total


def _menu(plan: Plan, k: int, strictness: float) -> list[_Choice]:
    """Oscillators for tone k, from cheap and restless to dear and calm.

    Guesses can be far too hopeful, as near half the sample rate: `strictness` discounts them.
    """
    tone, one_clock = plan.tones[k], plan.job.spare_clocks == 1
    allowance, limit = plan.allowance(k) / strictness, 2 * plan.allowance(k) / strictness**0.3
    front = guesses(tone, allowance, one_clock)
    count = int(np.clip(plan.steps / len(plan.tones) / tone.samples / 200, 4, 12))
    steps = plan.steps / len(plan.tones) / count
    likeliest = sum(guess.wander > 0.8 * _LUCK * allowance for guess in front)
    start = max(likeliest - count // 2, 0)

    def search(batch: list[Guess]) -> list[list[Tuned]]:
        return parallel_map(lambda guess: tune(tone, guess.shape, limit, steps), batch)

    # A tone of short period can lock to an exact cycle, and then does with far fewer bits.
    found = latest = search(front[start : start + count])
    while start and any(best and best[0].stray < allowance for best in latest[:_PARINGS]):
        latest = search(front[max(start - _PARINGS, 0) : start])
        found, start = latest + found, max(start - _PARINGS, 0)
    menu = []
    for best in filter(None, found):
        oscillator = best[0].oscillator
        cells = oscillator_cells(oscillator, oscillator.run(tone.samples), one_clock)
        menu += [_Choice(cells, (tuned.stray / plan.slacks[k]) ** 2, (tuned,)) for tuned in best]
    return menu


def _choices(menus: list[list[_Choice]], plan: Plan) -> list[_Choice]:
    """Sets with one oscillator from each menu, cheapest first: the calmest few at each cost."""
    checks = int(plan.steps / 4 / (plan.job.samples + 5000) / len(plan.slack) ** 2)
    checks = max(checks // max(len(menus), 1), 16)
    width = int(np.clip(checks // 50, 1, 40))
    choices = [_Choice()]
    for menu in menus:
        joined = [
            _Choice(
                first.cells + last.cells, first.squares + last.squares, first.tuned + last.tuned
            )
            for first in choices
            for last in menu
            if first.squares + last.squares < 1.5
        ]
        joined.sort(key=lambda choice: (choice.cells, choice.squares))
        costs = groupby(joined, key=lambda choice: choice.cells)
        choices = [choice for _, same in costs for choice in islice(same, width)]
    # Thin them from the far end, so that the safest stays.
    return choices[:: -max(len(choices) // checks, 1)][::-1]


def _banks(plan: Plan, choices: list[_Choice]) -> Iterator[Bank]:
    job = plan.job

    @lru_cache(maxsize=max(10**7 // job.samples, 1))
    def run(oscillator: Oscillator) -> Integers:
        return oscillator.run(job.samples)

    for choice in choices:
        oscillators = tuple(tuned.oscillator for tuned in choice.tuned)
        words = np.vstack([run(oscillator) for oscillator in oscillators])
        if len(plan.slack) > 1:
            outputs = shift_outputs(job, words, plan.values, plan.slack)
        else:
            output = plan.plain_output(choice.tuned, words, plan.guard)
            outputs = [output] if output else None
        if outputs:
            yield Bank(
                spectrum=plan.spectrum,
                oscillators=oscillators,
                outputs=tuple(outputs),
                schedule=separate_schedule(job),
            )
