import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oschw.errors import InputError, UnmetError
from oschw.fit.bank import estimate
from oschw.fit.choose import fit_network
from oschw.networks.bank.spectrum import radians, stiffness
from oschw.options.fit import FitOptions
from oschw.pack.heats import smallest_packed
from tests.bank.signals import chirp_job, draft, tones
from tests.support import job_of

THREE = [31.4, 88.05, 203.7]


def three_tones(samples=4000, noise=0.0, tolerance=8, **fields):
    wave = tones(samples, THREE, [800, 600, 300]) + np.random.default_rng(1).normal(
        0, noise, samples
    )
    return job_of(wave, tolerance, periodic=False, **fields)


@pytest.mark.parametrize(("noise", "tolerance"), [(0, 8), (4, 20)])
def test_frequencies_come_from_the_samples(noise, tolerance):
    bank = draft(three_tones(noise=noise, tolerance=tolerance))
    np.testing.assert_allclose(bank.spectrum.frequencies, THREE, atol=2e-3)


def test_tones_closer_than_one_cycle_are_told_apart():
    bank = draft(job_of(tones(3000, [50, 50.4], [900, 700]), 8, periodic=False))
    np.testing.assert_allclose(bank.spectrum.frequencies, [50, 50.4], atol=1e-3)


def test_a_tone_within_the_tolerance_costs_nothing():
    assert len(draft(job_of(tones(1000, [5, 40], [1500, 4]), 8)).oscillators) == 1


def test_a_periodic_signal_gets_whole_harmonics():
    bank = draft(job_of(200 + tones(512, [1, 3, 7], [900, 500, 200]), 6))
    assert bank.spectrum.frequencies == (1, 3, 7)


@pytest.mark.parametrize("clocks", [1, 2000])
def test_channels_share_oscillators(clocks):
    waves = [100 * c + tones(200, [1, 2, 5], [700, 300, 100], seed=c) for c in range(4)]
    bank = draft(job_of(np.column_stack([*waves, np.full(200, -7)]), 10, clocks_per_sample=clocks))
    assert len(bank.oscillators) == 3


def test_spare_clocks_make_a_smaller_bank():
    jobs = [three_tones(clocks_per_sample=clocks) for clocks in (1, 2, 128)]
    banks = [draft(job) for job in jobs]
    assert [bank.schedule for bank in banks] == ["parallel", "alternate", "shared"]
    assert banks[0].cells(jobs[0]) > banks[1].cells(jobs[1]) > banks[2].cells(jobs[2])


@pytest.mark.parametrize("cycles", [47.04, 49.9, 50])
def test_a_tone_near_half_the_sample_rate(cycles):
    draft(job_of(tones(100, [3.18, cycles], [1400, 600]), 4, periodic=False))


def test_a_tone_of_short_period_locks_and_needs_fewer_bits():
    jobs = [job_of(tones(9600, [cycles], [1500]), 3, periodic=False) for cycles in (200, 200.37)]
    locked, free = (np.abs(draft(job).words(job.samples)).max() for job in jobs)
    assert locked < free / 1.9


def test_a_tolerance_just_above_half_an_lsb():
    draft(job_of(tones(32, [1, 2, 3, 7], [70, 40, 13, 2]), 0.53, bits=8))


def test_a_tone_that_touches_both_ends_of_the_word_never_wraps():
    draft(job_of(2047.5 * np.cos(2 * np.pi * np.arange(512) / 128) - 0.5, 3))


@settings(max_examples=25)
@given(
    samples=st.sampled_from([1, 2, 3, 15, 16, 17, 129]),
    channels=st.integers(1, 3),
    bits=st.sampled_from([6, 12, 24]),
    clocks=st.sampled_from([1, 2, 500]),
    periodic=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_any_two_tones_are_met_in_the_clocks_allowed(
    samples, channels, bits, clocks, periodic, seed
):
    rng = np.random.default_rng(seed)
    cycles, peak = rng.uniform(0.3, samples / 2 + 0.3, 2), 2 ** (bits - 2) - 1
    waves = [tones(samples, cycles, peak * rng.random(2), seed + c) for c in range(channels)]
    tolerance = max(peak / 300, 1)
    job = job_of(np.column_stack(waves), tolerance, bits, periodic, clocks_per_sample=clocks)
    assert draft(job).clocks(job) <= clocks


@pytest.mark.parametrize("band", [(0.25, 0.5), (0.001, 0.002), (3, 3.1)])
def test_a_chain_keeps_to_its_band_in_both_models(band):
    job = chirp_job()
    bank = draft(job, band=band)
    assert bank.spectrum.chained
    assert len(set(bank.spectrum.frequencies)) == len(bank.oscillators) <= 10
    assert all(band[0] <= frequency <= band[1] for frequency in bank.spectrum.frequencies)
    built = [-o.rate.gain * sum(term.gain for term in o.spring) for o in bank.oscillators]
    np.testing.assert_allclose(built, stiffness(radians(bank.spectrum.frequencies, job.samples)))
    for oscillator, x in zip(bank.oscillators, bank.words(job.samples)[::2], strict=True):
        assert all(np.ptp(term(x)) >= 1 for term in oscillator.spring)


def test_a_chain_meets_a_tolerance_below_one_lsb():
    wave = 7 * np.sin(np.linspace(1, 5, 600))
    draft(job_of(wave, 0.7, bits=4, periodic=False), family="reciprocals")


def test_a_band_that_holds_the_tones_needs_no_chain():
    bank = draft(job_of(tones(2000, [31.43], [1500]), 8, periodic=False), band=(31.41, 31.45))
    assert len(bank.oscillators) == 1
    assert not bank.spectrum.chained


def test_the_sequence_of_reciprocals():
    bank = draft(chirp_job(), family="reciprocals")
    assert bank.spectrum.frequencies == tuple(1 / (k + 1) for k in range(len(bank.oscillators)))


def test_harmonics_only():
    job = job_of(1500 - np.abs(np.arange(256) - 128) * 20, 40)
    assert all(f % 2 == 1 for f in draft(job, family="harmonics").spectrum.frequencies)


def test_the_norm_and_its_weights_decide_the_floating_point_fit():
    job = chirp_job(256)
    errors = [
        np.abs(draft(job, band=(0.25, 0.5), **options).reference(job) - job.codes)
        for options in ({}, {"norm": 2}, {"norm": 2, "weights": (20, 1)})
    ]
    assert errors[0].max() < errors[1].max()
    assert np.square(errors[1]).sum() < np.square(errors[0]).sum()
    assert np.square(errors[2][:128]).sum() < np.square(errors[1][:128]).sum()


@pytest.mark.parametrize(
    ("job", "band"),
    [(chirp_job(), (1e-12, 2e-12)), (job_of(tones(512, [60], [1800]), 18), (0.25, 0.5))],
)
def test_an_absurd_band_is_refused_with_its_bits_and_one_that_works(job, band):
    with pytest.raises(UnmetError) as refusal:
        draft(job, band=band)
    assert int(re.search(r"(\d+) bits", str(refusal.value))[1]) > 60
    draft(job, band=re.search(r"--band (\S+) with --family free would do", str(refusal.value))[1])


@pytest.mark.parametrize("band", [(2, 1), (-1, 1), (600, 700), (0, 0)])
def test_a_band_that_makes_no_sense(band):
    with pytest.raises(InputError, match="512 cycles per period"):
        draft(chirp_job(), band=band)


def test_a_band_with_no_harmonic():
    with pytest.raises(UnmetError, match=r"No harmonics lie in --band 0\.25:0\.5"):
        draft(chirp_job(64), band=(0.25, 0.5), family="harmonics")


def test_noise_is_no_job_for_a_bank():
    job = job_of(np.random.default_rng(0).uniform(-1000, 1000, 600), 8)
    assert estimate(job, FitOptions()) == np.inf
    with pytest.raises(UnmetError, match=r"times the tolerance.*--network gated"):
        draft(job, family="harmonics")


@pytest.mark.parametrize("clocks", [1, 128])
def test_the_estimate_is_hopeful_but_close(clocks):
    job = three_tones(clocks_per_sample=clocks)
    assert 0.65 < estimate(job, FitOptions()) / draft(job).cells(job) <= 1.02


def test_the_estimate_needs_neither_numba_nor_scipy():
    code = "import sys, oschw.fit.bank; sys.exit(bool({'numba', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_auto_takes_a_bank_for_long_tones():
    assert fit_network(three_tones(), FitOptions(effort="draft"), smallest_packed).kind == "bank"


def test_the_fit_does_not_depend_on_the_cpus(monkeypatch):
    job, texts = three_tones(), set()
    for cpus in (1, 4):
        monkeypatch.setattr("oschw.parallel.cpus", lambda cpus=cpus: cpus)
        texts.add(draft(job).model_dump_json())
    assert len(texts) == 1
