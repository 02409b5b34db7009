"""Every form of the gated network, as converted Verilog against its integer model."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from oschw.fit.gated.plans import FORMS, timing_of
from oschw.folder.contents import verilog
from oschw.networks.design import Design
from oschw.networks.gated import Gated, Module, Shape, Timing
from oschw.networks.gated.registers import registers
from oschw.networks.gated.timer import can_heal
from oschw.pack.gated import can_pack, packed
from tests.support import design_of, job_of, lint, play_verilog

HEARTBEAT = Path(__file__).parents[2] / "rtl" / "heartbeat" / "network.json"


@st.composite
def networks(draw, pack=False):
    """Any structure with random levels, and a job that has it for its target."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    samples, channels = int(random.integers(2, 70)), int(random.integers(1, 4))
    shared = channels > 1 and random.random() < 0.6
    beat = random.choice(["all", "channel"])
    job = job_of(
        np.zeros((samples, channels)),
        1,
        32,
        random.random() < 0.7,
        beat=beat,
        clocks_per_sample=10**4,
    )
    gap, strides = int(random.integers(1, 12)) if shared else None, random.random() < 0.5
    tick = timing_of(job, int(random.choice([1, 2, 4, 6, 8])), [1], gap, strides).tick
    unequal = [1, *random.integers(2, 10, random.choice([1, 3, 3, 9]))]
    ticks = unequal if random.random() < 0.5 else [random.integers(1, 6)]
    timing = timing_of(job, tick, [tick * int(count) for count in ticks], gap, strides)
    choices, left = [], timing.ticks(job)
    while left:
        choices.append(random.choice([i for i, d in enumerate(timing.durations) if d <= left]))
        left -= timing.durations[choices[-1]]
    modules = [
        random_module(random, len(choices) + 1, shared) for _ in range(1 if shared else channels)
    ]
    network = Gated(timing=timing, choices=[*choices, 0], modules=modules)
    job = job.replace(target=network.play(job))
    if pack and can_pack(network, job):
        network = packed(network, job, 0.001)
    return design_of(job, network)


def random_module(random, segments, shared):
    order, held = FORMS[random.integers(len(FORMS))]
    swings = order - (not held) > 1 and not shared and random.random() < 0.4
    shape = Shape(
        order,
        int(random.integers(-3 if order else 0, 3)),
        held,
        shift0=int(random.integers(3)) * (order > 1),
        shift1=int(random.integers(3)) * (order > 2),
        spring=int(random.integers(4, 8)) * swings,
        odd=random.random() < 0.3,
    )
    low = int(random.choice([-4, -4, 0, 9, -20]))
    levels = random.integers(low, low + random.choice([1, 2, 8, 8]), segments)
    seeds = random.integers(-1000, 1000, order) >> 3 * np.arange(order)
    return Module(shape=shape, seeds=seeds, levels=levels, real_seeds=seeds, real_levels=levels)


def assert_plays_its_model(design, text=None):
    job = design.job
    codes, lasts = play_verilog(design, 2 * job.samples + 1, text)
    periods = np.vstack([design.codes] * 3)[: 2 * job.samples + 1]
    np.testing.assert_array_equal(codes, periods if job.periodic else design.codes)
    ends = np.arange(1, len(lasts) + 1) % (job.samples * job.beats) == 0
    np.testing.assert_array_equal(lasts, ends)


@settings(max_examples=60)
@given(networks())
def test_any_plain_network_plays_its_model(design):
    assert_plays_its_model(design)


@settings(max_examples=20)
@given(networks(pack=True))
def test_any_packed_network_plays_its_model(design):
    text = verilog(design)
    assert_plays_its_model(design, text)
    assert lint(text) == ""


def test_a_bare_table_packs_with_durations_that_only_its_address_gives():
    choices = [0] * 12 + [1, 0, 1, 0]  # an upset that made all long would last too long
    levels = np.arange(len(choices)) % 5
    module = Module(shape=Shape(0, 0), seeds=[], levels=levels, real_seeds=[], real_levels=levels)
    network = Gated(timing=Timing(1, (1, 7)), choices=choices, modules=[module])
    job = job_of(np.zeros((network.durations.sum(), 1)), 1)
    job = job.replace(target=network.play(job))
    network = packed(network, job, 0.001)
    assert {name for name, _ in network.packing[0].reads} == {"segment"}
    assert_plays_its_model(design_of(job, network))


def test_a_network_without_its_packing_plays_the_same():
    design = Design.load(HEARTBEAT)
    assert design.network.first_segment
    assert_plays_its_model(design_of(design.job, design.network.replace(packing=())))


@settings(max_examples=20)
@given(networks(pack=True), st.randoms())
def test_an_upset_clears_within_two_periods(design, random):
    job, network = design.job.replace(periodic=True), design.network
    assume(can_heal(network.timing, job))
    design = design_of(job, network)
    text = verilog(design)
    widths = {name: r.width.bits for name, r in registers(network, job).items() if r.width.bits}
    widths |= {name: 32 for name in ("phase", "timer", "count", "fine") if f" {name};" in text}
    pokes = "".join(
        f"dut.{name} = {random.getrandbits(min(bits, 31))};" for name, bits in widths.items()
    )
    # A shared datapath spends a few more rounds on its gaps, and may send stray beats meanwhile.
    slack = 2 * network.timing.slot * job.beats
    codes, lasts = play_verilog(
        design, 4 * job.samples + 2 + slack, text, f"initial #8 begin {pokes} end"
    )
    ends = np.flatnonzero(lasts) + 1
    beats = job.samples * job.beats
    assert ends[0] <= 2 * beats + 3 * job.beats + slack
    flat, lanes = codes.ravel(), job.lanes
    start = ends[1] * lanes
    np.testing.assert_array_equal(flat[start : start + beats * lanes], design.codes.ravel())


@pytest.mark.parametrize("spring", [0, 6])
def test_the_integer_model_approaches_the_reference_as_fraction_bits_are_added(spring):
    job = job_of(np.zeros(65), 1, 32)
    levels = np.random.default_rng(1).integers(-5, 6, 17)
    errors = []
    for fraction in (0, 1, 14):
        seeds, drive = np.array([300, -7, 2]) << fraction, levels << fraction
        shape = Shape(3, -fraction, shift0=2, shift1=1, spring=spring)
        module = Module(shape=shape, seeds=seeds, levels=drive, real_seeds=seeds, real_levels=drive)
        network = Gated(
            timing=timing_of(job, 2, [4], None, False), choices=[0] * 17, modules=[module]
        )
        errors.append(np.abs(network.play(job) + 0.5 - network.reference(job)).max())
    assert errors[0] > errors[1] > errors[2]
    assert errors[2] < 0.55  # what the output's own rounding leaves
