"""The double figure eight, learned in each of the paper's three ways."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from oschw.fit.rings import fit
from oschw.options.fit import FitOptions
from oschw.records import Floats
from oschw.study.rings_curves import job_of, percent_off, rose
from oschw.study.rings_rivals import HIDDEN, UNITS, iterate_map, play_network, train
from oschw.study.section import Row, Section, panels

PERIODS = 10
PACES = {False: (0.3, 0.1, 1.0), True: (0.01, 0.003, 0.03)}
"""Learning rates to try, without Adam and with it."""
NOISES = (0.003, 0.002, 0.005, 0.01)


@dataclass(frozen=True)
class Outcome:
    played: Floats
    """Ten periods."""
    seconds: float


def _best(runs: Iterable[Callable[[], Floats]], curve: Floats) -> Outcome:
    """The run that is nearest the curve in its first period, and the CPU time of that run."""
    outcomes = []
    for run in runs:
        started = time.thread_time()
        outcomes.append(Outcome(run(), time.thread_time() - started))
    return min(outcomes, key=lambda outcome: percent_off(outcome.played[: len(curve)], curve))


def double_eight(short: bool) -> Section:
    curve = rose()
    samples, steps = len(curve), 500 if short else 60_000
    tried, seeds = (1, [0]) if short else (None, [0, 1])

    def amorphous(adam: bool, pace: float, seed: int) -> Floats:
        # A quarter of a second period teaches the network to close its loop.
        weights, _ = train(np.vstack([curve, curve[: samples // 4]]), adam, pace, steps, seed)
        return play_network(weights, PERIODS * samples)

    def modular() -> Floats:
        job = job_of(curve, 1.5)
        network = fit(job, FitOptions(effort="draft" if short else "normal"))
        machine, start = network.cycle(job).machine, network.cycle(job).start
        states = zip(range(PERIODS * samples), machine.run(start), strict=False)
        played = [[values[name] for name in machine.net.outputs] for _, (_, values) in states]
        return job.to_values(played)

    methods: dict[str, tuple[Outcome, int]] = {}
    for adam, name in (False, "BPTT, plain descent"), (True, "BPTT, Adam"):
        runs = [partial(amorphous, adam, *run) for run in product(PACES[adam][:tried], seeds)]
        methods[name] = _best(runs, curve), UNITS**2
    for taps, name in (1, "map of one point"), (3, "map of three points"):
        runs = [partial(iterate_map, curve, taps, n, PERIODS * samples) for n in NOISES[:tried]]
        methods[name] = _best(runs, curve), HIDDEN * (2 * taps + 2)
    methods["rings, in integers"] = _best([modular], curve), 0

    figure, axes = panels(len(methods))
    table: list[Row] = []
    errors = {}
    for panel, (name, (outcome, products)) in zip(axes, methods.items(), strict=True):
        first, last = outcome.played[:samples], outcome.played[-samples:]
        errors[name] = percent_off(first, curve)
        table.append(
            {
                "method": name,
                "worst error, first period (%)": errors[name],
                "tenth period (%)": percent_off(last, curve),
                "fitting time (s)": outcome.seconds,
                "multiplications per step": products,
            }
        )
        panel.plot(*curve.T, color="#bbbbbb", linewidth=3)
        panel.plot(*outcome.played.T, "o-", linewidth=0.7, markersize=4, markevery=[-1])
        panel.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), aspect="equal", xticks=[], yticks=[])
        panel.set_title(name, size=10)
    plain, adam_error, one, three, rings = errors.values()
    text = [
        "The paper holds that gradient descent in an amorphous network fails on the double figure "
        "eight, that an iterated map leaves its function to be found, and that about 20 units in "
        "rings succeed.",
        f"The curve is a rose of four petals in {samples} samples. Back-propagation through time "
        f"(BPTT) trained {UNITS} fully connected units for {steps:,} steps, with a clipped "
        f"gradient. The maps have one hidden layer of {HIDDEN} units. BPTT shows the best of "
        f"{len(PACES[True][:tried]) * len(seeds)} runs and a map the best of "
        f"{len(NOISES[:tried])}, with the time of that run alone. "
        "The plots show ten periods, and a dot where they end.",
        f"Plain descent reached {plain:.1f} % of the range and Adam {adam_error:.1f} %. A map of "
        f"one point cannot know which loop comes next, and was {one:.0f} % off; with three "
        f"points it reached {three:.1f} %. Rings were asked for 1.5 % and gave {rings:.2f} %. In "
        f"hardware the amorphous network takes {UNITS**2} multiplications a step, and rings none.",
    ]
    return Section("Three ways to learn the double figure eight", text, table, figure)
