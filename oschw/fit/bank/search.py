"""Choose a bank's form for the frequencies allowed, or say why there is none."""

from contextlib import suppress
from math import ceil, floor, inf, log2, pi

import numpy as np

from oschw.errors import InputError, UnmetError
from oschw.fit.bank.chain import MAX_STAGES, Link, links_at, links_in_band
from oschw.fit.bank.chain_rounding import TooWideError
from oschw.fit.bank.chained import chained_bank
from oschw.fit.bank.goal import SHARE, Goal
from oschw.fit.bank.mixing import with_offset
from oschw.fit.bank.plan import Plan
from oschw.fit.bank.separate import likely_cells, separate_bank
from oschw.fit.bank.shared import shared_bank
from oschw.fit.bank.tones import MAX_TONES, Tones, find_tones
from oschw.networks.bank import Bank, Spectrum
from oschw.networks.bank.oscillator import MAX_WORD
from oschw.options.fit import FitOptions
from oschw.progress import status
from oschw.spec import Job

Band = tuple[float, float]

_STEPS = {"draft": 2e7, "normal": 2e9, "long": 2e10}
_SLOWEST_TONE = 0.1
"""Cycles per period. Side by side, slower tones only cancel one another: they need the chain."""
_SLOWEST_BAND = 1e-30
_GATED = "--network gated meets any tolerance."


def search(job: Job, options: FitOptions) -> Bank:
    goal, band = Goal.of(job, options), _band(job, options)
    if bank := _constant_bank(job):
        return bank
    miss = inf
    no_harmonic = options.family == "harmonics" and max(ceil(band[0]), 1) > band[1]
    if options.family != "reciprocals" and not no_harmonic:
        status("Finding the tones")
        tones = _fewest_tones(job, goal, band, options.family)
        miss = tones.miss
        if tones.met:
            status(f"Rounding {len(tones.spectrum.frequencies)} oscillators to integers")
            if bank := _side_by_side(Plan.of(job, goal, tones.spectrum, _STEPS[options.effort])):
                return bank
    # A chain's words are wide, so it is for what tones side by side cannot do.
    if links := _links(job, band, options):
        status("Fitting a chain of oscillators")
        try:
            bank, chain_miss = chained_bank(job, goal, links)
        except TooWideError as error:
            raise UnmetError(_too_wide(job, goal, band, error.bits)) from None
        if bank:
            return bank
        miss = min(miss, chain_miss)
    raise UnmetError(_unmet(job, goal, band, options, miss))


def _band(job: Job, options: FitOptions) -> Band:
    nyquist = job.samples / 2
    low, high = options.band or (0, nyquist)
    if not (0 <= low < high and low < nyquist and high >= _SLOWEST_BAND):
        raise InputError(
            f"--band {low:g}:{high:g} must have 0 <= LOW < HIGH, and reach between "
            f"{_SLOWEST_BAND:g} and {nyquist:g} cycles per period, half the {job.samples} samples"
        )
    return low, min(high, nyquist)


def _constant_bank(job: Job) -> Bank | None:
    nothing, (lows, highs) = np.zeros((0, job.samples), np.int64), job.bounds
    outputs = [with_offset([], 0, nothing, *pair) for pair in zip(lows.T, highs.T, strict=True)]
    found = tuple(filter(None, outputs))
    if len(found) < len(outputs):
        return None
    middles = (job.codes.min(axis=0) + job.codes.max(axis=0)) / 2
    spectrum = Spectrum(frequencies=(), weights=middles[None])
    return Bank(spectrum=spectrum, oscillators=(), outputs=found)


def _fewest_tones(job: Job, goal: Goal, band: Band, family: str) -> Tones:
    """Harmonics where they are asked for or do as well, and otherwise free frequencies."""
    low, high = max(band[0], _SLOWEST_TONE), band[1]
    most = min(MAX_TONES, floor(high - low) + 2, job.samples // 2) if low <= high else 0
    found = []
    if family == "harmonics" or job.periodic:
        found.append(find_tones(goal, (low, high), True, most))
        most = len(found[0].spectrum.frequencies) - 1 if found[0].met else most
    if family == "free":
        found.append(find_tones(goal, (low, high), False, most))
    return min(reversed(found), key=lambda tones: max(tones.miss, SHARE))


def _side_by_side(plan: Plan) -> Bank | None:
    if not plan.tones:
        return None
    shared = shared_bank(plan)
    taps = 8 * len(plan.tones) * len(plan.slack)
    if shared and shared.cells(plan.job) < likely_cells(plan) + taps:
        return shared
    banks = filter(None, [shared, separate_bank(plan)])
    return min(banks, key=lambda bank: bank.cells(plan.job), default=None)


def _links(job: Job, band: Band, options: FitOptions) -> list[Link]:
    if options.family == "reciprocals":
        first = ceil(1 / min(band[1], 0.49 * job.samples))
        sequence = [1 / k for k in range(first, first + MAX_STAGES)]
        return links_at([frequency for frequency in sequence if frequency >= band[0]], job.samples)
    return links_in_band(band, job.samples) if options.family == "free" and options.band else []


def _too_wide(job: Job, goal: Goal, band: Band, bits: int) -> str:
    """Try faster bands, an octave wide, until one works. An octave up saves two bits."""
    reason = (
        f"A chain in the band {band[0]:g}:{band[1]:g} needs words of {bits} bits or more, "
        f"and the limit is {MAX_WORD}."
    )
    easy = min(max(band[1], 0.5), job.samples / 2)
    for top in sorted({min(band[1] * 2 ** ((bits - 40) / 2), easy), easy}):
        high = float(f"{top:.1g}")
        with suppress(TooWideError):
            if chained_bank(job, goal, links_in_band((high / 2, high), job.samples))[0]:
                return f"{reason} --band {high / 2:g}:{high:g} with --family free would do."
    return f"{reason} {_free_tones(job, goal, band) or _GATED}"


def _unmet(job: Job, goal: Goal, band: Band, options: FitOptions, miss: float) -> str:
    widen = f"Widen --tolerance, or raise --bits. {_GATED}"
    if miss <= SHARE:
        return f"A bank meets the job in floating point, but no integer form was found. {widen}"
    advice = _free_tones(job, goal, band) if options.band or options.family != "free" else None
    if miss == inf:
        return f"No {options.family} lie in --band {band[0]:g}:{band[1]:g}. {advice or _GATED}"
    error = miss * float((goal.room.max(axis=0) / job.tolerances).min())
    return (
        f"No bank meets the job. With up to {MAX_TONES} tones, or {MAX_STAGES} in a chain, it errs "
        f"by {error + 0.5 / job.tolerances.min():.3g} times the tolerance. {advice or widen}"
    )


def _free_tones(job: Job, goal: Goal, band: Band) -> str | None:
    """The band of the tones that an unconstrained fit takes, if there is such a fit."""
    free = _fewest_tones(job, goal, (0, job.samples / 2), "free")
    if not (free.met and free.spectrum.frequencies):
        return None
    lowest, highest = min(free.spectrum.frequencies), max(free.spectrum.frequencies)
    low, high = floor(lowest * 0.9), min(ceil(highest * 1.1), job.samples / 2)
    advice = f"--band {low:g}:{high:g} with --family free would do."
    if highest <= 2 * band[1]:
        return advice
    # f cycles take about pi f / 2 slow oscillators, whose coefficients grow as rho^(1-n).
    count = ceil(pi * highest / 2)
    bits = job.bits + ceil((2 * count - 1) * log2(highest / band[1]))
    return (
        f"The target reaches {highest:.4g} cycles per period. Made from {band[1]:g} or less, "
        f"that takes about {count} oscillators, summed in words of about {bits} bits. {advice}"
    )
