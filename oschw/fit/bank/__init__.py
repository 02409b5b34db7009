"""Fit a bank of oscillators: first in floating point, then in integers."""

from collections.abc import Iterator

from oschw.fit.bank.estimate import estimate
from oschw.fit.bank.norms import approximate
from oschw.fit.bank.polynomial import polynomial_bank
from oschw.networks.bank import Bank
from oschw.options.fit import FitOptions
from oschw.spec import Job


def candidates(job: Job, options: FitOptions) -> Iterator[Bank]:
    yield fit(job, options)


def fit(job: Job, options: FitOptions) -> Bank:
    """The smallest bank that was found to meet the job, or UnmetError."""
    from oschw.fit.bank.search import search  # it imports Numba, which `estimate` must not

    return search(job, options)


__all__ = ["approximate", "candidates", "estimate", "fit", "polynomial_bank"]
