"""A job that can be met, and is likely not what was meant, says so with the remedy."""

import logging

import numpy as np
import pytest

from oschw import api

WAVE = np.sin(2 * np.pi * np.arange(512) / 512)


def warnings_of(caplog, source, **options):
    caplog.clear()
    api.prepare((source,), options)
    return " ".join(r.message for r in caplog.records if r.levelno >= logging.WARNING)


@pytest.mark.parametrize(
    ("source", "options", "remedy"),
    [
        (np.column_stack([5000 * WAVE, WAVE / 20]), {}, {"range": "each"}),
        (
            np.column_stack([100 * WAVE, WAVE / 50]),
            {"tolerance": 0.5},
            {"tolerance": "1%", "range": "each"},
        ),
    ],
)
def test_a_channel_that_may_be_played_flat(caplog, source, options, remedy):
    assert "'ch1' moves by only" in warnings_of(caplog, source, **options)
    assert warnings_of(caplog, source, **remedy) == ""


@pytest.mark.parametrize(
    "source", [np.sin(2 * np.pi * 440 * np.arange(8000) / 8000), lambda t: np.sin(880 * np.pi * t)]
)
def test_a_tone_above_half_the_rate(caplog, source):
    assert "would alias" in warnings_of(caplog, source, duration=1, rate=500)
    assert warnings_of(caplog, source, duration=1, rate=4000) == ""


def test_steps_and_constants_are_no_cause_for_a_warning(caplog):
    source = np.column_stack([np.sign(WAVE), np.full(512, 0.3)])
    assert warnings_of(caplog, source, samples=64, periodic=False) == ""


def test_values_that_use_half_of_a_dac(caplog):
    stage = {"stage": "spi", "clock": "12MHz", "rate": "1kHz"}
    assert "--range 0:2 would" in warnings_of(caplog, 1 + WAVE, **stage)
    assert warnings_of(caplog, 1 + WAVE, **stage, range="0:2") == ""


def test_a_recording_of_many_cycles_is_told_of_their_mean(caplog):
    caplog.set_level(logging.INFO, logger="oschw")
    api.prepare((np.tile(WAVE[::8], 6),), {})
    assert "6 cycles of 64 rows; --cycle auto" in caplog.text
