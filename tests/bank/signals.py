"""Targets in LSBs of a 12-bit word, and quick fits of them."""

import numpy as np

from oschw.fit.bank import fit
from oschw.options.fit import FitOptions
from tests.support import job_of


def tones(samples, cycles, amplitudes, seed=0):
    phases = np.random.default_rng(seed).random(len(cycles))
    turns = np.outer(np.arange(samples) / samples, cycles) + phases
    return np.sin(2 * np.pi * turns) @ amplitudes


def chirp_job(samples=1024, **fields):
    t = np.linspace(0, 1, samples)
    return job_of(1843 * np.sin(2 * np.pi * (t + 2 * t**2)), 18.43, periodic=False, **fields)


def draft(job, **options):
    """A bank that has been checked against the job."""
    bank = fit(job, FitOptions(effort="draft", **options))
    assert job.accepts(bank.play(job))
    assert (np.abs(bank.play(job) - bank.reference(job)) <= 2 * job.tolerances).all()
    return bank
