import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oschw import api
from oschw.fit.bank import fit
from oschw.folder.contents import verilog
from oschw.networks.bank import Bank, Oscillator, Output, Spectrum, Tap, Term
from oschw.options.fit import FitOptions
from oschw.synth import measure
from tests.bank.signals import chirp_job, draft, tones
from tests.support import design_of, job_of, lint, play_verilog

CLOCKS = {"parallel": 1, "alternate": 2, "shared": 400}


def check(job, bank, periods=2):
    """The Verilog is clean, has no multiplier, and plays the integer model on time."""
    design = design_of(job, bank)
    text = verilog(design)
    codes, last = play_verilog(design, periods * job.samples, text)
    played = periods if job.periodic else 1
    assert np.array_equal(codes, np.tile(design.codes, (played, 1)))
    assert np.flatnonzero(last).tolist() == [
        (period + 1) * job.samples * job.beats - 1 for period in range(played)
    ]
    assert lint(text) == ""
    assert not any("*" in line.split("//")[0] for line in text.splitlines())


def five_tones(schedule, periodic, channels=1, **fields):
    waves = [tones(40, [1, 2, 5, 7, 11], [500, 400, 300, 200, 200], c) for c in range(channels)]
    clocks = CLOCKS[schedule] * (channels if schedule == "shared" else 1)
    job = job_of(np.column_stack(waves), 6, periodic=periodic, clocks_per_sample=clocks, **fields)
    bank = draft(job)
    assert bank.schedule == schedule
    return job, bank


@pytest.mark.parametrize("periodic", [True, False])
@pytest.mark.parametrize("schedule", CLOCKS)
def test_each_schedule_passes_the_testbench_with_stalls_and_resets(tmp_path, schedule, periodic):
    job, bank = five_tones(schedule, periodic)
    assert api.build_network(job, bank, name="core", output=tmp_path).report.verified


@pytest.mark.parametrize("beat", ["all", pytest.param("channel", marks=pytest.mark.slow)])
def test_a_shared_datapath_mixes_channels(tmp_path, beat):
    job, bank = five_tones("shared", beat == "all", channels=3, beat=beat)
    assert api.build_network(job, bank, name="core", output=tmp_path).report.verified


@pytest.mark.parametrize("schedule", CLOCKS)
def test_a_periodic_bank_heals_and_never_drifts(schedule):
    job, bank = five_tones(schedule, True)
    design = design_of(job, bank)
    word = "word0" if schedule == "shared" else "x0"
    upset = f"initial #{21 * design.clocks + 20} dut.{word} = dut.{word} ^ 16;"
    codes, last = play_verilog(design, 14 * job.samples, upset=upset)
    assert not np.array_equal(codes[: job.samples], design.codes)
    healed = codes[np.flatnonzero(last)[0] + 1 :]
    assert len(healed) > 10 * job.samples
    assert np.array_equal(healed, np.resize(design.codes, healed.shape))


@pytest.mark.parametrize("clocks", [1, 2])
def test_a_chain_in_verilog(clocks):
    job = chirp_job(256, clocks_per_sample=clocks)
    check(job, draft(job, band=(0.25, 0.5)))


@pytest.mark.parametrize(("samples", "periodic"), [(1, True), (1, False), (33, True)])
def test_constant_channels(samples, periodic):
    job = job_of(np.tile([55, -2048], (samples, 1)), 0.5, periodic=periodic)
    check(job, draft(job))


@pytest.mark.slow
@pytest.mark.parametrize("schedule", CLOCKS)
def test_each_schedule_as_vhdl(tmp_path, schedule):
    job, bank = five_tones(schedule, True, channels=2)
    design = design_of(job, bank).replace(hdl="vhdl")
    assert api.generate(design, output=tmp_path, verify=True).report.verified


@st.composite
def banks(draw):
    """Any bank that the record allows, whether or not it plays anything of use."""
    schedule = draw(st.sampled_from(list(CLOCKS)))
    shared, count = schedule == "shared", draw(st.integers(2, 3))
    seed = st.integers(-300, 300)
    if shared:
        term = st.builds(Term, st.integers(-15, 15), st.just(4))
    else:
        term = st.builds(Term.power, st.sampled_from([-1, 1]), st.integers(-12, 1))
    oscillators = [
        Oscillator(
            x=draw(seed),
            v=draw(seed),
            rate=draw(term),
            spring=draw(st.lists(term, min_size=int(shared), max_size=1 if shared else 3)),
            trim=draw(st.lists(st.integers(0, 1) if shared else seed, min_size=16, max_size=16)),
            window=5,
            drive=None if shared or k == count - 1 else draw(st.none() | term),
        )
        for k in range(count)
    ]
    guard = draw(st.integers(-1, 3))
    taps = st.lists(
        st.builds(Tap, st.integers(0, 2 * count - 1), term), min_size=1, unique_by=lambda t: t.word
    )
    output = st.builds(Output, taps=taps, offset=st.just(0) | seed, guard=st.just(guard))
    outputs = draw(st.lists(output, min_size=1, max_size=3))
    spectrum = Spectrum(frequencies=(), weights=np.zeros((1, len(outputs))))
    return Bank(spectrum=spectrum, oscillators=oscillators, outputs=outputs, schedule=schedule)


@pytest.mark.parametrize("examples", [6, pytest.param(60, marks=pytest.mark.slow)])
def test_any_bank_converts_bit_for_bit(examples):
    @settings(max_examples=examples)
    @given(banks(), st.integers(1, 5), st.booleans())
    def converts(bank, samples, periodic):
        blank = np.zeros((samples, len(bank.outputs)))
        check(job_of(blank, 1, 32, periodic, clocks_per_sample=1000), bank)

    converts()


@pytest.mark.parametrize("schedule", CLOCKS)
def test_a_state_that_repeats_is_ended_by_a_counter(schedule):
    still = Oscillator(x=0, v=0, rate=(1, 1), spring=[(-1, 1)], trim=[1] * 16)
    outputs = [Output(taps=[(0, (1, 0)), (2, (1, 0))], offset=3)]
    spectrum = Spectrum(frequencies=(), weights=[[3]])
    bank = Bank(spectrum=spectrum, oscillators=[still] * 2, outputs=outputs, schedule=schedule)
    check(job_of(np.full(11, 3), 1, clocks_per_sample=400), bank)


@pytest.mark.slow
@pytest.mark.parametrize(("clocks", "cells"), [(1, 220), (64, 195)])
def test_the_size_of_three_long_tones(clocks, cells):
    wave = tones(16384, [70.7, 190.3, 411.9], [900, 550, 350])
    job = job_of(wave, 7.37, periodic=False, clocks_per_sample=clocks)
    bank = fit(job, FitOptions())
    size = measure(verilog(design_of(job, bank)), "core")
    assert size.cells <= cells
    assert size.mhz >= 75
    assert bank.cells(job) == pytest.approx(size.cells, rel=0.1)


@pytest.mark.slow
def test_the_size_of_the_chirp_in_a_slow_band():
    job = chirp_job()
    bank = fit(job, FitOptions(band=(0.25, 0.5)))
    check(job, bank)
    assert len(bank.oscillators) <= 10
    assert measure(verilog(design_of(job, bank)), "core", route=False).cells <= 900
