"""What a stage makes of the options, and what it refuses."""

import re

import numpy as np
import pytest
from scipy.io import wavfile

from oschw import api
from oschw.errors import InputError, UnmetError
from tests.stages.common import QUICK, SERVO, angles, fitted


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stage": "pwm"}, "needs the clock rate"),
        ({"stage": "pwm", "clock": "12MHz"}, "needs a sample rate"),
        ({"units": "deg"}, "--units: only servos have this"),
        ({"stage": "servo", "clock": "12MHz"}, "give --units deg or --units rad"),
        (SERVO | {"units": "rad"}, "check --units"),
        (SERVO | {"pulse": "500:2500"}, "give its unit"),
        (SERVO | {"pulse": "2ms:1ms"}, "LOW must be below HIGH"),
        (SERVO | {"pulse": "1.6ms:2ms"}, "the centre of ch0, 1500us, is outside"),
        (SERVO | {"centre": "1.5ms,1.4ms"}, "2 values for 3 channels"),
        (SERVO | {"reverse": "elbow"}, "one of ch0, ch1, ch2"),
        (SERVO | {"bits": 2, "centre": "0=1499us"}, "cannot hold"),
        (SERVO | {"park": "46"}, "--park gives ch0 a pulse of 2011 us"),
        ({"stage": "spi", "clock": "12MHz", "rate": "1kHz", "bits": 16}, "takes 12"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        fitted(angles(), **options)


def gait(tmp_path, title, peak):
    path = tmp_path / "gait.csv"
    path.write_text(f"t,{title}\n0,0\n0.02,{peak}\n0.04,0\n0.06,-10\n")
    return path


def test_an_angle_beyond_the_limits_is_refused_with_its_line_and_limits_that_work(tmp_path):
    path = gait(tmp_path, "hip (deg)", 70)
    options = QUICK | {"stage": "servo", "clock": "12MHz", "periodic": True}
    with pytest.raises(InputError, match="line 3: hip is 70, a pulse of 2277us") as refusal:
        api.fit(path, **options)
    wider = re.search(r"--pulse (\S+) would", str(refusal.value))[1]
    assert api.fit(path, **options, pulse=wider).job.rate == 50


@pytest.mark.parametrize(("title", "message"), [("hip (rad)", "is in rad"), ("u (V)", "no angle")])
def test_the_files_own_unit_is_not_overruled(tmp_path, title, message):
    with pytest.raises(InputError, match=message):
        api.fit(gait(tmp_path, title, 1), **QUICK, **SERVO)


def test_a_clock_too_coarse_for_the_tolerance_is_refused():
    with pytest.raises(UnmetError, match="1MHz would work"):
        fitted(angles(), **SERVO | {"clock": "100kHz"})


@pytest.mark.parametrize(
    ("stage", "rate"),
    [("servo", "600Hz"), ("pwm", "1MHz"), ("spi", "1MHz"), ("i2s", "96kHz"), ("parallel", "12MHz")],
)
def test_a_rate_that_cannot_be_met_is_refused_with_the_nearest_that_can(stage, rate):
    options = {"stage": stage, "clock": "12MHz"} | ({"units": "deg"} if stage == "servo" else {})
    with pytest.raises(UnmetError, match=f"--rate {rate} cannot be met") as refusal:
        fitted(angles(), **options, rate=rate)
    nearest = re.search(r"rate that can is (\S+)", str(refusal.value))[1]
    met = fitted(angles(), **options, rate=nearest).stage
    with pytest.raises(UnmetError):
        fitted(angles(), **options, rate=met.rate * 1.001, bits=met.bits)


@pytest.mark.parametrize("options", [SERVO, {"stage": "pwm", "clock": "12MHz", "rate": "10kHz"}])
def test_a_joint_that_barely_moves_does_not_set_the_resolution(options):
    channels = fitted(angles() * [1, 1e-4, 0], **options).job.channels
    assert [channel.floored for channel in channels] == [False, True, True]


def test_pwm_takes_no_more_bits_than_the_tolerance_needs():
    def bits(tolerance):
        options = {"stage": "pwm", "clock": "12MHz", "rate": "50Hz", "tolerance": tolerance}
        return fitted(np.sin(np.arange(8) * np.pi / 4), **options).job.bits

    assert (bits("2%"), bits("0.5%"), bits("0.05%")) == (8, 9, 12)


def test_angles_from_0_to_180_are_told_of_neutral_and_then_pulse_about_the_centre():
    with pytest.raises(InputError, match="--neutral 90"):
        fitted(angles() + 90, **SERVO)
    usual, shifted = fitted(angles(), **SERVO), fitted(angles() + 90, **SERVO, neutral=90)
    np.testing.assert_allclose(shifted.job.codes, usual.job.codes, atol=1e-9)
    assert shifted.stage == usual.stage and shifted.job.channels[0].offset == 90


def test_a_file_of_pulse_widths_gives_those_widths(tmp_path):
    path = tmp_path / "widths.csv"
    path.write_text("t,a (us),b (ms)\n0,1500,1.2\n0.02,1800,1.3\n0.04,1100,1.1\n")
    design = api.fit(path, **QUICK, stage="servo", clock="1MHz", samples=3, periodic=True)
    micros = design.stage.widths(design.job.codes) * design.stage.tick
    np.testing.assert_allclose(micros, [[1500, 1200], [1800, 1300], [1100, 1100]])


def test_a_centre_at_the_end_of_the_travel_is_warned_of(caplog):
    fitted(angles() + 90, **SERVO, centre="500us", pulse="500us:2500us")
    assert "--neutral instead" in caplog.text


@pytest.mark.parametrize(("options", "peak"), [({}, 1000), ({"range": "each"}, 32767 / 1.01)])
def test_sound_keeps_its_level_at_a_dac(tmp_path, options, peak):
    counts = np.rint(1000 * np.sin(2 * np.pi * np.arange(48) / 48)).astype(np.int16)
    wavfile.write(tmp_path / "soft.wav", 48000, counts)
    job = api.prepare((tmp_path / "soft.wav",), {"stage": "i2s", "clock": "24MHz"} | options).job
    assert (job.codes.max(), job.rate) == pytest.approx((peak, 48000), rel=1e-3)


@pytest.mark.parametrize(("duration", "samples"), [("2s", 256), ("1ms", 4)])
def test_keyframes_are_played_smoothly_if_the_stage_can_keep_up(duration, samples):
    options = {"stage": "pwm", "clock": "12MHz", "duration": duration, "periodic": True}
    assert api.prepare((np.array([0, 30, 0, -30]),), options).job.samples == samples
