"""From rows to a trajectory: ends, interpolation, angles, cycles, noise."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oschw.errors import InputError
from oschw.planning.cautions import warn_of_noise
from oschw.trajectory import ReadOptions, inspect, load

TAU = 2 * np.pi


def of(source, samples=None, **options):
    return load(source, ReadOptions(**options), samples)


def csv(header, *columns):
    return (
        header
        + "\n"
        + "".join(",".join(map(str, row)) + "\n" for row in np.column_stack(columns).tolist())
    )


def phases(count):
    return np.arange(count) / count


def bump(phase, centre, width):
    return np.exp(-((((phase - centre + 0.5) % 1 - 0.5) / width) ** 2))


SHAPES = {
    "sine": lambda p: np.sin(TAU * p),
    "overtone": lambda p: 0.5 * np.sin(TAU * p) + np.sin(2 * TAU * p + 1),
    "beat": lambda p: bump(p, 0.4, 0.02) + 0.25 * bump(p, 0.65, 0.05),
}


@pytest.mark.parametrize("periodic", [True, False])
@pytest.mark.parametrize(
    "rows",
    [
        [1.0],
        [1.0, 1.0],
        [0.0, 2.0, 0.0],
        np.sin(TAU * np.arange(33) / 32),
        np.arange(40) * 30.0 % 360,
    ],
)
def test_as_many_samples_as_rows_are_the_rows(saved, rows, periodic):
    times = np.arange(len(rows)) ** 1.5
    for text in (csv("ch0", rows), csv("t,yaw (deg)", times, rows)):
        trajectory = of(saved(text), len(rows), periodic=periodic)
        assert trajectory.resample(len(rows))[:, 0].tolist() == list(rows)


def test_uneven_rows_keep_their_times_by_default(saved):
    times = np.linspace(0, 1, 300) ** 2
    trajectory = of(saved(csv("t,a", times, times)))
    assert trajectory.resample(300)[:, 0] == pytest.approx(np.linspace(0, 1, 300))


@pytest.mark.parametrize(
    ("rows", "periodic"),
    [
        (np.sin(TAU * phases(50)), True),
        (np.cos(TAU * phases(500)), True),
        (bump(phases(400) * 4, 0.5, 0.02), True),
        (bump(phases(200), 0.5, 0.1), False),
        (phases(50), False),
        (np.sin(0.8 * TAU * phases(50)), False),
        ([0, 1], False),
    ],
)
def test_it_repeats_if_the_ends_join_in_motion(rows, periodic, caplog):
    assert of(np.array(rows)).periodic == periodic
    assert ("Periodic" if periodic else "Played once") in caplog.text


@pytest.mark.parametrize("shape", [np.sin, np.cos, lambda a: bump(a / TAU, 0.5, 0.05).round(6)])
@pytest.mark.parametrize("repeated", [True, False])
def test_a_repeated_end_row_is_not_played_twice(saved, shape, repeated):
    times = np.arange(40 + repeated) / 20
    trajectory = of(saved(csv("t,a", times, shape(np.pi * times))), periodic=True)
    assert (trajectory.rows, trajectory.duration) == (40, pytest.approx(2))


def test_equal_ends_astride_a_peak_are_two_samples():
    assert of(np.cos(TAU * (np.arange(40) + 0.5) / 40)).rows == 40


def test_a_gap_stays_a_jump_unless_the_loop_is_closed(caplog):
    wave = np.sin(TAU * phases(100))
    assert of(wave + 2 * phases(100), periodic=True).resample(100)[-1] > 1.8
    assert "--close-loop" in caplog.text
    closed = of(wave + 2 * phases(100), close_loop=True)
    assert closed.resample(100)[:, 0] == pytest.approx(wave, abs=1e-3)


@pytest.mark.parametrize(("rows", "error"), [(12, 1e-3), (25, 5e-5), (100, 1e-6)])
def test_smooth_rows_are_interpolated_closely(rows, error):
    trajectory = of(np.sin(TAU * phases(rows) + 0.4), periodic=True)
    assert trajectory.resample(999, 3)[:, 0] == pytest.approx(
        np.sin(3 * TAU * phases(999) + 0.4), abs=error
    )


def test_steps_do_not_ring_and_corners_stay_straight():
    steps = of(np.repeat([0.0, 1, 1, 0.25, 0], 2), periodic=True).resample(1000)[:, 0]
    assert (steps.min(), steps.max()) == (0, 1)
    assert np.abs(np.diff(steps)).sum() == pytest.approx(2)
    triangle = lambda p: np.abs(p - 0.5)  # noqa: E731
    assert of(triangle(phases(16))).resample(160)[:, 0] == pytest.approx(triangle(phases(160)))


def test_two_rows_at_one_time_are_a_jump(saved):
    trajectory = of(saved("t,a\n0,0\n1,0\n1,5\n4,5\n"))
    assert trajectory.resample(9)[:, 0].tolist() == [0, 0, 5, 5, 5, 5, 5, 5, 5]


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.floats(1e-3, 1e3), st.floats(0, 1e3)), min_size=2, max_size=12))
def test_rising_rows_give_a_rising_curve_at_any_spacing(steps):
    from oschw.trajectory.interpolation import interpolate

    knots, values = np.cumsum(steps, axis=0).T
    curve = interpolate(knots, values[:, None], np.linspace(knots[0], knots[-1], 500))[:, 0]
    assert np.diff(curve).min() >= -1e-9
    assert (curve[0], curve[-1]) == (values[0], values[-1])


def test_a_function_is_evaluated_at_the_samples():
    trajectory = of(lambda t: (np.sin(np.pi * t), t >= 0.7, 3), duration=2, periodic=True)
    times = 2 * phases(777)
    assert trajectory.resample(777) == pytest.approx(
        np.c_[np.sin(np.pi * times), times >= 0.7, 0 * times + 3], abs=1e-14
    )
    assert of(lambda t: np.array([t, 2 * t])).resample(2).tolist() == [[0, 0], [1, 2]]
    with pytest.raises(InputError, match=r"not finite at 0\.5"):
        of(lambda t: np.where(t < 0.5, t, np.nan))


@pytest.mark.parametrize("array", [np.zeros(0), np.array(["a"]), np.array([1, np.inf])])
def test_a_bad_array_is_refused(array):
    with pytest.raises(InputError, match="the array"):
        of(array)


@pytest.mark.parametrize(("title", "turn"), [("a (deg)", 360), ("yaw", TAU), ("a", 360)])
def test_an_angle_that_wraps_is_unwrapped(saved, title, turn):
    angle = turn * (0.45 + 0.2 * np.sin(TAU * phases(200)))
    path = saved(csv(title, (angle + turn / 2) % turn - turn / 2))
    assert of(path).values[:, 0] == pytest.approx(angle)
    assert of(path, keep_wraps=True).values.min() < 0


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("a", np.repeat([3.1, -3.1] * 3, 20) + np.random.default_rng(0).normal(0, 0.01, 120)),
        ("a (deg)", np.repeat([170, -170] * 3, 20)),
        ("a (deg)", [0, 100, -100, 120, -110, 0, 5]),
        ("a (V)", np.arange(200) * 10.0 % 360),
    ],
)
def test_a_wide_swing_is_no_wrap(saved, title, rows):
    assert of(saved(csv(title, rows)), periodic=False).values[:, 0].tolist() == list(rows)


def test_a_turning_shaft_has_a_cycle_of_one_turn(saved):
    trajectory = of(
        saved(
            csv(
                "shaft (deg)", np.arange(500) * 7.2 % 360, np.sin(np.arange(500) * TAU / 50)
            ).replace("(deg)", "(deg),a")
        ),
        cycle="auto",
    )
    assert trajectory.resample(200)[:, 0] == pytest.approx(360 * phases(200), abs=0.1)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("wander", [0, 0.05])
def test_the_mean_cycle_of_a_noisy_recording_on_a_ramp(name, wander, caplog):
    random = np.random.default_rng(1)
    marks = np.r_[0, np.cumsum(137.3 * (1 + wander * random.standard_normal(31)))]
    phase = np.interp(np.arange(int(marks[30])), marks, np.arange(32))
    rows = SHAPES[name](phase) + 0.05 * phase + random.normal(0, 0.03, len(phase))
    source = np.c_[rows, np.full(len(rows), 0.1)]

    facts = inspect(source, ReadOptions())
    assert facts.period == pytest.approx(marks[30] / 30, rel=0.005)
    assert facts.period_spread / facts.period == pytest.approx(wander, rel=0.5, abs=0.005)
    assert "A ramp" in caplog.text

    mean, constant = of(source, cycle="auto").resample(500).T
    true = SHAPES[name](phases(500))
    assert min(np.std(np.roll(mean, shift) - true) for shift in range(-20, 21)) < 0.025
    assert (constant == 0.1).all()
    assert "spread" in caplog.text and "removed a ramp" in caplog.text


@pytest.mark.parametrize("period", [18.5, 73.6, 100, 2345.6])
@pytest.mark.parametrize("shape", [np.sin, lambda a: a % TAU / 7, lambda a: a % TAU < 2])
def test_a_period_need_not_be_whole_rows(shape, period):
    rows = shape(TAU * np.arange(int(10.3 * period)) / period)
    assert inspect(rows, ReadOptions()).period == pytest.approx(period, rel=0.01)


def test_a_given_cycle_sets_the_duration_and_a_stumble_is_left_out(saved, caplog):
    times = np.arange(1000) / 100
    rows = np.sin(TAU * times / 0.8) + 3 * np.exp(-(((times - 4.3) / 0.05) ** 2))
    trajectory = of(saved(csv("t,a", times, rows)), cycle="800ms")
    assert trajectory.duration == pytest.approx(0.8)
    assert trajectory.resample(80)[:, 0] == pytest.approx(np.sin(TAU * phases(80)), abs=0.01)
    assert "without 1 unlike the rest" in caplog.text


def test_no_cycle_is_found_where_there_is_none():
    noise = np.random.default_rng(2).standard_normal(3000)
    for rows in (noise, np.cumsum(noise), phases(300) ** 2, bump(phases(300), 0.5, 0.05)):
        with pytest.raises(InputError, match="no cycle"):
            of(rows, cycle="auto")
    with pytest.raises(InputError, match="must lie between"):
        of(noise, cycle=5000)


def test_the_noise_warning_offers_a_tolerance_that_silences_it(caplog):
    noise = np.random.default_rng(3).normal(0, 0.02, 2000)
    trajectory = of(np.sin(TAU * phases(2000)) + noise)
    assert trajectory.noise()[0] == pytest.approx(np.abs(noise).max(), rel=0.25)
    warn_of_noise(trajectory, [0.01])
    percent = float(re.search(r"--tolerance ([\d.]+)% .* --smooth auto", caplog.text)[1])
    caplog.clear()
    warn_of_noise(trajectory, [percent / 100 * np.ptp(trajectory.values)])
    assert not caplog.text


@pytest.mark.parametrize("rows", [np.sin(40 * TAU * phases(400)), phases(400) * 4 % 1 < 0.5])
def test_a_clean_shape_has_no_noise(rows):
    assert of(rows).noise()[0] < 1e-9


@pytest.mark.parametrize("periodic", [True, False])
@pytest.mark.parametrize("smooth", ["auto", 100])
def test_smoothing_comes_nearer_the_truth(periodic, smooth):
    true = np.sin(3 * TAU * phases(2000)) + (not periodic) * phases(2000)
    rows = true + np.random.default_rng(4).normal(0, 0.05, 2000)
    trajectory = of(rows, smooth=smooth, periodic=periodic)
    assert np.abs(trajectory.values[:, 0] - true).max() < 0.05
    assert trajectory.noise()[0] < 1e-4


def test_a_value_is_located_by_its_line(saved):
    assert of(saved("# note\nt,a\n0,1\n\n1,9\n2,3\n")).locate(0, 9).endswith("data.csv, line 5")


def test_a_fast_start_does_not_excuse_a_jump_from_a_slow_end():
    t = np.arange(4000) / 8000
    chord = sum(
        np.sin(TAU * 220 * 2 ** (note / 12) * t) * size for note, size in ((0, 9), (4, 6), (7, 4))
    )
    assert not of(chord).periodic
    assert of(np.abs(np.sin(np.pi * phases(30))) ** 0.9).periodic  # a corner is no jump


TURNS = 2 * np.pi * np.arange(400) / 100


@pytest.mark.parametrize(
    ("values", "periodic", "rows"),
    [
        (np.arange(400) % 100 < 50, True, 400),
        (np.arange(400) % 100, True, 400),
        (np.sin(3 * TURNS) * np.exp(-TURNS / 4), False, 400),
        (np.column_stack([np.sin(1.02 * TURNS), np.sin(1.02 * TURNS + 1.5)])[:-1], False, 399),
        (np.array([0, 1, 0]), True, 2),
        (
            np.column_stack([np.sin(TURNS), np.random.default_rng(0).normal(0, 1e-3, 400)])[:101],
            True,
            100,
        ),
    ],
    ids=["squares", "saws", "ringing", "cut in mid-cycle", "there and back", "an idle channel"],
)
def test_whether_a_recording_repeats(values, periodic, rows):
    trajectory = load(values.astype(float), ReadOptions())
    assert (trajectory.periodic, trajectory.rows) == (periodic, rows)


@pytest.mark.parametrize("rows", [100, 1000])
@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize("steps", [2, 3, 8])
def test_steps_that_only_climb_play_once(rows, noise, steps):
    values = np.floor(steps * phases(rows)) + np.random.default_rng(0).normal(0, noise, rows)
    facts = inspect(values, ReadOptions())
    assert not facts.periodic
    assert facts.period is None or steps > 2


@pytest.mark.parametrize(
    ("times", "values", "periodic", "duration"),
    [
        ([0, 90, 180, 210, 240, 360], [25, 150, 180, 245, 245, 50], False, 360),
        ([0, 1, 2, 3, 5], [0, 40, 100, 100, 30], False, 5),
        ([0, 1, 2, 3, 5], [0, 40, 100, 100, 0], True, 5),
        ([0, 1, 2, 3, 4], [0, 30, 30, 0, 0], True, 4),
        ([0, 1, 2, 3, 4, 5], [0, 0, 40, 40, 20, 0], True, 5),
        ([0, 0.25, 0.5, 0.75], [0, 1, 0, -1], True, 1),
    ],
)
def test_typed_poses_last_as_long_as_their_times_say(saved, times, values, periodic, duration):
    trajectory = of(saved(csv("t,a", times, values)))
    assert (trajectory.periodic, trajectory.duration) == (periodic, pytest.approx(duration))


def test_columns_of_unequal_length_never_leave_time_alone(tmp_path):
    columns = {"t": phases(64), "v": np.sin(phases(63))}
    with pytest.raises(InputError, match=r"'v' \(63\) must have 64 rows"):
        of(columns)
    np.savez(tmp_path / "both.npz", **columns)
    with pytest.raises(InputError, match="'t', is time"):
        of(tmp_path / "both.npz")
