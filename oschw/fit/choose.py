"""Fit the networks that could win, and take the smallest."""

import math
from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType

from oschw.errors import InputError, UnmetError
from oschw.networks import KINDS, Network
from oschw.options.fit import FitOptions
from oschw.progress import log, status
from oschw.spec import Job

Finish = Callable[[Iterator[Network], Job, FitOptions], Network]
"""Makes the final network of one fitter's candidates. Networks are compared after it."""


def fitter_of(kind: str) -> ModuleType:
    """It has `candidates`, best first, and `estimate`: a quick and hopeful count of cells."""
    return import_module(f"oschw.fit.{kind}")


def fit_network(job: Job, options: FitOptions, finish: Finish) -> Network:
    kinds = _allowed(options)
    fitters = {kind: fitter_of(kind) for kind in kinds}

    def fit(kind: str) -> Network:
        status(f"Fitting the {kind} network")
        return finish(fitters[kind].candidates(job, options), job, options)

    if len(kinds) == 1:
        return fit(kinds[0])

    status("Estimating the size of each network")
    estimates = {kind: fitter.estimate(job, options) for kind, fitter in fitters.items()}
    failures: list[UnmetError] = []
    best, least, verdicts = None, math.inf, {}
    for kind in sorted(kinds, key=estimates.__getitem__):
        if math.isinf(estimates[kind]) and (best or failures):
            verdicts[kind] = "does not suit the job"
        elif best and estimates[kind] >= least:
            verdicts[kind] = f"would need about {estimates[kind]:.0f} or more"
        else:
            try:
                network = fit(kind)
            except UnmetError as error:
                verdicts[kind] = "did not meet the job"
                failures.append(error)
                continue
            verdicts[kind] = f"needs about {network.cells(job):.0f}"
            if network.cells(job) < least:
                best, least = network, network.cells(job)
    if best is None:
        raise failures[0]
    others = "; ".join(
        f"{kind} {verdict}" for kind, verdict in verdicts.items() if kind != best.kind
    )
    log.info(f"Chose {best.kind}, at about {least:.0f} cells: {others}.")
    return best


def _allowed(options: FitOptions) -> tuple[str, ...]:
    """The kinds that the options leave: one network's own option implies that network."""
    if options.network not in ("auto", *KINDS):
        raise InputError(f"--network {options.network}: choose auto, {', '.join(KINDS)}")
    implied = options.implied_networks()
    wanted = set(implied.values()) | {options.network} - {"auto"}
    if len(wanted) > 1:
        reasons = ", ".join(f"--{option} is for {kind}" for option, kind in implied.items())
        raise InputError(
            f"these options do not go together: --network {options.network}, {reasons}"
        )
    return tuple(wanted) or KINDS
