"""What the gated fit promises: the tolerance on any job, small cores, and the same bytes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oschw import parallel
from oschw.errors import UnmetError
from oschw.fit import gated
from oschw.folder.contents import verilog
from oschw.options.fit import FitOptions
from oschw.pack.heats import smallest_packed
from oschw.synth import measure
from tests.support import design_of, job_of, lint, play_verilog


def fitted(job, **options):
    chosen = FitOptions(effort="draft", **options)
    return design_of(job, smallest_packed(gated.candidates(job, chosen), job, chosen))


def smooth(samples, channels, seed=0, peak=1800):
    random, turn = np.random.default_rng(seed), np.arange(samples)[:, None] / samples
    waves = sum(
        np.sin(2 * np.pi * (k * turn + random.random(channels))) / k**2 for k in (1, 2, 3, 5)
    )
    return waves / np.abs(waves).max() * peak


def assert_meets_its_job(design):
    """As converted Verilog, and across the wrap."""
    job = design.job
    count = job.samples + 3 * job.periodic
    codes, _ = play_verilog(design, job.samples + 3)
    assert len(codes) == count
    error = codes - job.codes[np.arange(count) % job.samples]
    assert (np.abs(error) <= job.tolerances).all()
    assert (np.abs(design.reference - design.codes) <= 2 * job.tolerances).all()
    assert design.clocks <= job.clocks_per_sample


@st.composite
def jobs(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    samples, channels = int(random.integers(1, 200)), int(random.choice([1, 1, 2, 3, 6]))
    bits = int(random.integers(2, 33))
    top = 2.0 ** (bits - 1)
    target = [
        smooth(samples, channels, random.integers(99), top - 1),
        random.uniform(-top, top - 1, (samples, channels)),
        np.sign(smooth(samples, channels)) * (top - 1),
        smooth(samples, channels, peak=top / 20) + top / 2 * random.uniform(-1, 1, channels),
    ][random.integers(4)]
    tolerances = np.maximum(
        top * 10 ** random.uniform(-4, -1) * random.uniform(1, 3, channels), 0.5
    )
    clocks = int(random.choice([1, channels, 300, 5000]))
    beat = random.choice(["all", "channel"]) if clocks >= channels else "all"
    return job_of(
        target, tolerances, bits, random.random() < 0.7, clocks_per_sample=clocks, beat=beat
    )


@settings(max_examples=20)
@given(jobs(), st.booleans())
def test_every_core_meets_its_tolerance(job, plain):
    assert_meets_its_job(fitted(job, plain=plain))


@pytest.mark.parametrize("samples", [1, 2, 3, 63, 64, 65])
@pytest.mark.parametrize("periodic", [True, False])
def test_odd_lengths_work(samples, periodic):
    design = fitted(job_of(smooth(samples, 2), 9, periodic=periodic), plain=True)
    assert_meets_its_job(design)
    assert lint(verilog(design)) == ""


@pytest.mark.parametrize("tolerance", [0.5, 1.01])
def test_the_longest_word_meets_the_tightest_tolerance(tolerance):
    target = np.random.default_rng(0).uniform(-(2.0**31), 2.0**31 - 1, (9, 2))
    assert_meets_its_job(fitted(job_of(target, tolerance, bits=32), plain=True))


def test_a_target_that_rests_on_both_rails_does_not_wrap():
    target = np.clip(3000 * np.sin(np.arange(200) / 200 * 2 * np.pi), -2048, 2048)
    for tolerance in (1, 30):
        assert_meets_its_job(fitted(job_of(target, tolerance), plain=True))


@pytest.mark.parametrize("seed", range(3))
def test_the_mean_error_is_small_beside_the_tolerance(seed):
    target = np.maximum(smooth(300, 2, seed), 123.4)  # a long flat stretch invites an offset
    for error in fitted(job_of(target, 20), plain=True).errors():
        assert abs(error.mean_error_lsb) <= 5


def test_a_constant_channel_costs_no_logic():
    wave = smooth(256, 1)
    alone, beside = (
        fitted(job_of(t, 9), plain=True) for t in (wave, np.hstack([wave, wave * 0 - 77]))
    )
    assert_meets_its_job(beside)
    cells = [measure(verilog(design), "core", route=False).cells for design in (alone, beside)]
    assert cells[0] == cells[1]


def test_the_fit_takes_an_oscillating_module_where_that_is_smaller():
    samples = np.arange(4000)
    design = fitted(job_of(1800 * np.exp(-samples / 3000) * np.sin(samples / 32), 9), plain=True)
    assert design.network.modules[0].shape.spring
    assert_meets_its_job(design)


def test_channels_share_a_datapath_when_there_are_clocks_to_spare():
    target = smooth(96, 6)
    apart, shared, hurried = (
        fitted(job_of(target, 18, clocks_per_sample=clocks, beat="channel"), plain=True)
        for clocks in (6, 2000, 450)
    )
    assert not apart.network.serial
    assert shared.network.serial and shared.cells < 0.8 * apart.cells
    assert hurried.network.timing.strides and hurried.cells < apart.cells
    for design in (apart, shared, hurried):
        assert_meets_its_job(design)


def test_packing_shrinks_the_core_by_what_it_estimates():
    job = job_of(smooth(1000, 2), 3)
    plain, packed = fitted(job, plain=True), fitted(job)
    cells = [measure(verilog(design), "core", route=False).cells for design in (plain, packed)]
    assert cells[1] < 0.9 * cells[0]
    assert abs(packed.cells - cells[1]) <= 4
    assert "--plain" in verilog(packed).split("module core")[0]


def test_a_table_goes_into_block_ram_only_when_asked():
    job = job_of(np.random.default_rng(0).uniform(-2000, 2000, 500), 9)
    design = fitted(job, block_ram=True)
    assert_meets_its_job(design)
    size = measure(verilog(design), "core", route=False, block_ram=design.network.block_ram)
    assert size.block_rams >= 1 and size.cells < 60
    assert not fitted(job, plain=True).network.block_ram


def test_the_result_does_not_depend_on_the_number_of_cpus(monkeypatch):
    job, results = job_of(smooth(300, 2), 5), set()
    for cpus in (1, 5):
        monkeypatch.setattr(parallel, "cpus", lambda cpus=cpus: cpus)
        results.add(fitted(job).to_json())
    assert len(results) == 1


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("oschw.fit.gated.trial.MAX_SEGMENTS", 100)
    with pytest.raises(UnmetError, match="segments; raise --tolerance"):
        fitted(job_of(np.random.default_rng(0).uniform(-2000, 2000, 500), 1))
