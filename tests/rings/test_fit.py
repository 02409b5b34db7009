"""Rings from samples alone, through to converted Verilog."""

import math
import re

import numpy as np
import pytest

from oschw import api
from oschw.errors import UnmetError
from oschw.fit.rings import estimate, fit
from oschw.fit.rings.integer import oscillates
from oschw.fit.rings.loops import common_point
from oschw.fit.rings.scales import goal_of
from oschw.networks.rings import least_gain
from oschw.options.fit import FitOptions
from oschw.spec import Channel, Job
from tests.rings.checks import check_all, check_hardware, check_models, check_recovery
from tests.rings.curves import flower, job_of, mixed_flower

PHASE = np.arange(96) / 96


def draft(job, **options):
    return fit(job, FitOptions(effort="draft", **options))


def test_the_rose_takes_twenty_units_and_its_verilog_names_them(rose):
    job, network = rose
    check_models(job, network)
    text = check_hardware(job, network)
    assert network.units <= 20
    assert len(re.findall("===== RING", text)) == 7
    assert len(re.findall("===== GATE", text)) == 3
    assert not re.search(r"\w\s*\*\s*[\w(]", re.sub("//.*", "", text))
    assert estimate(job, FitOptions()) < network.cells(job)


def test_the_rose_recovers_from_ten_thousand_states(rose):
    check_recovery(*rose, states=10_000)


def test_every_leaf_is_an_oscillator_by_itself(rose):
    _, network = rose
    for real, fixed in zip(network.real.rings[3:], network.fixed.rings[3:], strict=True):
        assert -math.prod(unit.links[0].weight for unit in real.units) > least_gain(real)
        assert oscillates(fixed.replace(released_by=None))
    weak = [
        u.replace(links=[u.links[0].replace(weight=u.links[0].weight / 4)]) for u in fixed.units
    ]
    assert not oscillates(fixed.replace(units=weak, released_by=None))


def test_four_circles_take_two_units_each():
    job = job_of(flower(["circle"] * 4, [64] * 4), 1)
    network = draft(job)
    check_models(job, network)
    assert network.units == 16


@pytest.mark.slow
@pytest.mark.parametrize("count", [3, 5, 8])
def test_units_grow_with_the_loops(count):
    job = job_of(np.roll(mixed_flower(count)[0], 31, axis=0), 1.5)
    network = draft(job)
    check_all(job, network)
    assert network.units <= 5 * count


@pytest.mark.parametrize("count", [2, 3, 5, 8])
@pytest.mark.parametrize("seed", range(4))
def test_the_loops_are_found_wherever_the_file_starts(count, seed):
    curve, lengths = mixed_flower(count, seed)
    start = 37 * seed
    noisy = np.roll(curve, start, axis=0) + np.random.default_rng(seed).normal(3, 1e-3, curve.shape)
    found = common_point(goal_of(job_of(noisy, 1.5)), True, 4)
    wanted = (np.cumsum(lengths) + start) % len(curve)
    apart = (np.subtract.outer(found, wanted) + len(curve) / 2) % len(curve) - len(curve) / 2
    assert len(found) == count
    assert np.abs(apart).min(0).max() <= 2


def test_a_curve_that_never_meets_itself_has_no_common_point():
    circle = np.column_stack([np.cos(2 * np.pi * PHASE), np.sin(2 * np.pi * PHASE)])
    assert common_point(100 * circle, True, 4) == []


@pytest.mark.parametrize(
    ("gating", "control"),
    [("soft", "tree"), ("hard", "ring"), pytest.param("soft", "ring", marks=pytest.mark.slow)],
)
def test_soft_gates_and_one_control_ring(gating, control):
    job = job_of(np.roll(flower(["circle", "ellipse", "egg"], [40, 33, 47]), 9, axis=0), 2)
    network = draft(job, gating=gating, control=control)
    check_all(job, network)
    assert {gate.levels > 1 for gate in network.fixed.gates} == {gating == "soft"}
    assert ({gate.control for gate in network.fixed.gates} == {"root_0"}) == (control == "ring")


def test_one_tone_takes_one_ring_of_two_units():
    job = job_of(np.sin(2 * np.pi * PHASE + 1), 0.5)
    network = draft(job)
    check_all(job, network)
    assert [len(ring.units) for ring in network.fixed.rings] == [2, 2]


def test_units_are_added_as_the_tolerance_falls():
    wave = np.sin(2 * np.pi * PHASE) + 0.1 * np.sin(10 * np.pi * PHASE)
    loose, tight = job_of(wave, 8), job_of(wave, 0.3)
    few, many = draft(loose), draft(tight)
    check_models(loose, few)
    check_models(tight, many)
    assert few.units == 5 < many.units


@pytest.mark.parametrize("gating", ["hard", pytest.param("soft", marks=pytest.mark.slow)])
def test_a_run_of_three_channels_plays_once(gating):
    run = np.column_stack([np.sin(9 * PHASE**2), np.exp(-3 * PHASE), np.full(96, 0.3)])
    job = job_of(run, 1, periodic=False)
    network = draft(job, gating=gating)
    check_models(job, network)
    check_hardware(job, network)


def test_a_square_wave_at_the_ends_of_the_word_does_not_wrap():
    channel = Channel(name="x", scale=1, tolerance=1.5)
    target = np.where(np.arange(33) < 11, 127.0, -128.0)[:, None]
    job = Job(bits=8, periodic=True, channels=[channel], target=target)
    check_all(job, draft(job))


def test_the_same_job_gives_the_same_network():
    job = job_of(np.abs(PHASE - 0.3)[::3], 1)
    assert draft(job).model_dump_json() == draft(job).model_dump_json()


def test_noise_is_refused_with_what_was_reached():
    job = job_of(np.random.default_rng(0).normal(size=1000), 0.5)
    assert estimate(job, FitOptions()) == math.inf
    reached = (
        r"limit is 64 modules.* off by [\d.]+ in c0 against a tolerance of 0\.03.*--network gated"
    )
    with pytest.raises(UnmetError, match=reached):
        draft(job)


@pytest.mark.parametrize("samples", [15, 8193])
def test_a_length_past_the_limits_is_refused(samples):
    job = job_of(np.arange(samples), 1)
    assert estimate(job, FitOptions()) == math.inf
    with pytest.raises(UnmetError, match=f"16 to 8192 samples, and this job has {samples}"):
        draft(job)


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "tolerance"), [("circle", "1%"), ("petal", "1.5%")])
def test_the_double_figure_eight_builds_from_a_file(shape, tolerance, tmp_path):
    source = tmp_path / "eight.csv"
    np.savetxt(source, flower([shape] * 4, [64] * 4), delimiter=",")
    report = api.build(
        source, network="rings", bits=12, tolerance=tolerance, output=tmp_path
    ).report
    assert report.verified
    assert report.units <= 20
