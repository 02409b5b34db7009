"""Control rings: exact periods, one cycle only, and a window for each module."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oschw.fit.rings.blend import Window
from oschw.fit.rings.by_hand import design_ring
from oschw.fit.rings.clock import SOFT_LEVELS, design_clock
from oschw.fit.rings.control import design_control
from oschw.networks.rings import Circuit, Readout, ring, simulate
from oschw.networks.rings.cycle import cycle_of
from oschw.networks.rings.quantise import quantise
from oschw.networks.rings.recovery import random_states, recovery_steps, stray_share

NOTHING = Readout(name="nothing", weights={}, offset=[0])


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(4, 120), st.floats(0.2, 5))
def test_a_designed_ring_is_high_and_low_as_wanted_in_both_models(high, ratio):
    low = max(round(high * ratio), 4)
    clock, wave = design_clock("c", high, low), np.tile(np.arange(high + low) < high, 3)
    real = simulate(Circuit(rings=[clock.real], output=NOTHING), len(wave))
    fixed = cycle_of(Circuit(rings=[clock.fixed], output=NOTHING), len(wave))
    assert np.array_equal(real.units["c_0"] >= 0, wave)
    assert np.array_equal(fixed.signals["c_0"] >= 0, wave)
    assert fixed.closes


def test_design_ring_gives_the_wanted_period():
    u = simulate(Circuit(rings=[design_ring("c", 1001)], output=NOTHING), 4000).units["c_0"]
    assert np.diff(np.flatnonzero((u[:-1] < 0) & (u[1:] >= 0))).tolist() == [1001, 1001]


def test_a_free_clock_reaches_its_cycle_from_every_state():
    clock = design_clock("c", 40, 27, settle=67)
    cycle = cycle_of(Circuit(rings=[clock.fixed], output=NOTHING), 67)
    assert stray_share(cycle, 67) == 0
    assert stray_share(cycle, 5) > 0.1
    assert recovery_steps(cycle, random_states(cycle.machine, 500), 200).max() <= 67


@pytest.mark.parametrize(
    ("units", "delay", "period"),
    [(2, 4, 20), (2, 30, 124), (8, 3, 64)],
    ids=["every state", "long", "large"],
)
def test_a_second_cycle_is_found(units, delay, period):
    """Shift registers, or a ring of many units, can carry three edges round for ever."""
    weights, seeds = [-1] + [1] * (units - 1), [-0.75] * units
    quick = ring("r", weights=weights, tau=0.3, delay=delay, seed=seeds, activation="sign")
    cycle = cycle_of(quantise(Circuit(rings=[quick], output=NOTHING, lead=period), 2, 1), period)
    assert cycle.closes
    assert stray_share(cycle, 10 * period, trials=200) > 0.2


@settings(derandomize=True, max_examples=12, deadline=None)
@given(
    st.lists(st.integers(16, 50), min_size=2, max_size=7),
    st.integers(0, 300),
    st.booleans(),
    st.booleans(),
)
def test_each_module_has_its_own_samples(lengths, first, soft, phases):
    names, period = [f"m{i}" for i in range(len(lengths))], sum(lengths)
    shares = design_control(names, first, lengths, SOFT_LEVELS if soft else 1, phases).shares(
        period
    )
    assert np.array_equal(sum(shares[name] for name in names), np.ones(period))
    for name, start, length in zip(names, first + np.cumsum([0, *lengths]), lengths, strict=False):
        window = Window.of(shares[name], period)
        assert window.rows[0] == (start - soft) % period
        assert length <= len(window.rows) <= length + 3 * soft
        assert (window.share[3 * soft : length - soft] == 1).all()
