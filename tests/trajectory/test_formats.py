"""Files that have a format of their own, and the limits on all files."""

import io
import json
import sys
from pathlib import Path

import numpy as np
import pytest

from oschw.errors import InputError
from oschw.trajectory import ReadOptions, inspect, limits, load
from tests.trajectory.samples import BVH, npy, npz, svg, wav, workbook

GAIT = [["t (ms)", "hip", "note"], [0, 1.5, "a"], [20, -2, "b"], [40, 0.25, "c"]]


def test_a_workbook_reads_like_its_table(read):
    recording = read(workbook({"About": [["Made in", 2024]], "Gait": [["Title"], [], *GAIT]}))
    assert (recording.names, recording.timing.step) == (("hip",), 0.02)
    assert recording.values[:, 0].tolist() == [1.5, -2, 0.25]
    assert recording.table.place(1).endswith("sheet 'Gait', line 5")


@pytest.mark.parametrize("mark", ".,")
def test_numbers_typed_as_text_read_beside_real_ones(read, mark):
    rows = [["t", "hip"], [0, 1], [1, f"2{mark}5"], [2, 0.75], [3, f"-0{mark}25"]]
    assert read(workbook({"S": rows})).values[:, 0].tolist() == [1, 2.5, 0.75, -0.25]


def test_a_typed_comma_that_may_be_thousands_is_asked_about(read, refusal):
    book = workbook({"S": [["t", "hip"], [0, 1], [1, "2,500"], [2, 3]]})
    assert "line 3: '2,500' could have decimals or thousands" in refusal(book)
    assert read(book, decimal="comma").values[:, 0].tolist() == [1, 2.5, 3]
    assert read(book, decimal="point").values[:, 0].tolist() == [1, 2500, 3]


@pytest.mark.parametrize("name", ["gait.ods", "gait.xls"])
def test_other_workbooks_read_alike(read, name):
    recording = read((Path(__file__).with_name("files") / name).read_bytes())
    assert (recording.names, recording.units) == (("hip", "knee"), ("deg", "deg"))
    assert recording.timing.step == 0.125
    assert recording.values[:3].tolist() == [[0, 10], [21.21, 7.07], [30, 0]]


def test_a_sheet_is_picked_by_name_or_number(read, refusal, caplog):
    book = workbook({"Walk": GAIT, "Run": [["a"], [1], [2]]})
    assert read(book).names == ("hip",)
    assert "--sheet" in caplog.text
    assert read(book, sheet="run").names == read(book, sheet=2).names == ("a",)
    assert "'Walk', 'Run'" in refusal(book, sheet="Trot")


def test_a_far_cell_is_refused_before_the_sheet_is_built(refusal):
    assert "limit" in refusal(
        workbook({"S": GAIT}, extra='<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')
    )


@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_wav_samples_are_the_stored_counts(read, width):
    top = 1 << (8 * width - 1)
    counts = [[0, 5], [1, -top], [2, top - 1], [3, -7]]
    recording = read(wav(counts, width, 8000))
    assert recording.values.tolist() == counts
    assert (recording.names, recording.timing.step) == (("left", "right"), 1 / 8000)


def test_numpy_files(read, refusal):
    y = np.array([1.0, -2.0, 0.5, 3.0, 0.0])
    assert read(npy(y)).values[:, 0].tolist() == read(npy(y[None])).values[:, 0].tolist() == list(y)
    assert read(npy(y + 2j)).values[1].tolist() == [-2, 2]
    named = read(npz(t=np.arange(5) / 4, hip=y, feet=np.c_[y, -y]))
    assert (named.names, named.timing.step) == (("hip", "feet_0", "feet_1"), 0.25)
    assert read(npz(y=y, fs=200)).timing.step == 0.005
    assert read(npy(np.rec.fromarrays([np.arange(5), y], names="time,knee"))).names == ("knee",)
    assert "pickle" in refusal(npy(np.array([{}, 1], object)))
    assert "row 2" in refusal(npy([1, np.nan, 2]))
    assert "cannot be read" in refusal(npy(y)[:-9])


def test_bvh_channels_are_named_from_the_hierarchy(read, refusal):
    recording = read(BVH)
    assert recording.names == ("Hips_Xposition", "Hips_Zrotation", "Left Knee_Xrotation")
    assert (recording.units, recording.timing.step) == (("", "deg", "deg"), 0.02)
    assert recording.values.T.tolist() == [
        [0, 1, 2, 3, 4],
        [170, 176, 182, 188, 194],
        [5, 9, 4, 2, 3],
    ]
    assert "4 channels" in refusal(BVH.replace("1 Xrotation", "2 Xrotation Yrotation"))
    assert "5 of its 50 frames" in refusal(BVH.replace("Frames: 5", "Frames: 50"))
    assert "line 17" in refusal(BVH.replace("0.02", "0"))
    assert "line 20" in refusal(BVH.replace("-178", "x"))


FRAMES = [[0.0, 1.0], [2.0, -1.0], [1.0, 3.0], [-2.0, 0.5]]
CLIPS = {
    "a duration for each frame": {"Loop": "wrap", "Frames": [[0.1, *f] for f in FRAMES]},
    "one frame duration": {"LoopMode": "Wrap", "FrameDuration": 0.1, "Frames": FRAMES},
    "one duration for the clip": {"loop": True, "duration": 0.4, "frames": FRAMES},
    "settings as text": {"Loop": " Wrap ", "FrameDuration": "0.1", "Frames": FRAMES},
    "a rate": {"meta": {"fps": 10}, "joints": ["a", "b"], "frames": FRAMES},
    "frames as objects": {"frames": [{"duration_ms": 100, "name": "p", "pose": f} for f in FRAMES]},
    "records": [{"t": k / 10, "q": {"a": a, "b": str(b)}} for k, (a, b) in enumerate(FRAMES)],
    "columns": {
        "time": [0, 0.1, 0.2, 0.3],
        "a": [f[0] for f in FRAMES],
        "b": [f[1] for f in FRAMES],
    },
    "rows": [[k / 10, *f] for k, f in enumerate(FRAMES)],
}


@pytest.mark.parametrize("kind", CLIPS)
def test_json_clips(saved, kind):
    trajectory = load(saved(json.dumps(CLIPS[kind]), "clip.txt"), ReadOptions(periodic=True))
    assert trajectory.resample(4).tolist() == FRAMES
    assert trajectory.duration == pytest.approx(0.4)


def test_frames_of_different_durations_and_one_that_closes_the_clip(saved):
    clip = {"Loop": "wrap", "Frames": [[0.1, 0], [0.3, 1], [0.2, 4], [0, 6]]}
    trajectory = load(saved(json.dumps(clip)), ReadOptions())
    assert (trajectory.periodic, trajectory.duration) == (True, pytest.approx(0.6))
    assert trajectory.resample(6)[:, 0] == pytest.approx([0, 1, 2, 3, 4, 5])


def test_json_lines(read):
    assert read('{"t": 0, "a": 1}\n{"t": 1, "a": 5}\n').values.tolist() == [[1], [5]]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ('{"Frames":\n[[1, 2],\n[3, 4]', "line 3"),
        ('{"Frames": [[1, 2], [3]]}', "row 2"),
        ('{"a": [1, null, 2]}', "row 2"),
        ('{"a": [1, NaN, 2]}', "row 2"),
        ('{"a": [1, "x", 2]}', "row 2"),
        ('{"frames": [{"duration": -1, "a": 1}, {"duration": 1, "a": 2}]}', "duration"),
        ('{"fps": null, "frames": [1, 2]}', "'fps'"),
        ('// a walk\n{"frames": [\n[1, 2],\n[3, 4]]}', "not valid JSON"),
        ('{"name": "walk"}', "no list"),
        ("[" * 100 + "1" + "]" * 100, "nested"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_bad_json(refusal, text, part):
    assert part in refusal(text)


@pytest.fixture
def trace(saved):
    return lambda body, samples: load(saved(svg(body)), ReadOptions()).resample(samples)


def test_a_path_is_followed_at_an_even_speed_with_y_up(trace):
    assert trace('<path d="M0 100 h30 v-10 H0 z"/>', 8) == pytest.approx(
        np.array([[0, 0], [10, 0], [20, 0], [30, 0], [30, 10], [20, 10], [10, 10], [0, 10]])
    )
    curve = trace('<path d="M0 0 C 90 0 100 5 100 100"/>', 300)
    steps = np.hypot(*np.diff(curve, axis=0).T)
    assert np.ptp(steps) < 1e-3 * steps.mean()


def test_transforms_apply_through_groups_and_clones(trace):
    x, y = trace(
        '<symbol id="c"><circle r="10"/></symbol>'
        '<g transform="translate(50 40)"><use href="#c" transform="skewX(45) scale(2 1)"/></g>',
        200,
    ).T
    down = 100 - y - 40
    assert np.hypot((x - 50 - down) / 2, down) == pytest.approx(10, rel=1e-5)


def test_the_pen_jumps_between_strokes_and_skips_what_is_not_seen(trace):
    points = trace(
        '<rect width="100" height="100" fill="white"/><path d="M0 0h99v99z" fill="none"/>'
        '<path d="M1 1h9" display="none"/><marker><path d="M2 2h9"/></marker>'
        '<path d="M0 100h30 M0 50h10" stroke="red"/>',
        4,
    )
    assert points == pytest.approx(np.array([[0, 0], [10, 0], [20, 0], [0, 50]]))


def test_a_drawing_opens_no_other_file(saved, tmp_path):
    other = saved(svg('<path id="p" d="M0 0h9"/>'), "other.svg")
    opened = []
    sys.addaudithook(
        lambda event, args: event == "open" and "other.svg" in str(args[0]) and opened.append(args)
    )
    line = '<path d="M0 0h9"/>'
    assert load(
        saved(svg(f'<image href="{other}" width="9" height="9"/>{line}')), ReadOptions()
    ).rows
    assert load(saved(f'<!DOCTYPE svg SYSTEM "{other}">' + svg(line)), ReadOptions()).rows
    for text in (
        svg(f'<use href="{other}#p"/>{line}'),
        f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{other}">]>' + svg(f"&e;{line}"),
    ):
        with pytest.raises(InputError, match=r"not in this file|name files"):
            load(saved(text), ReadOptions())
    assert not opened


CLONES = '<path id="g0" d="M0 0h9"/>' + "".join(
    f'<g id="g{k + 1}"><use href="#g{k}"/><use href="#g{k}"/></g>' for k in range(25)
)
BAD_DRAWINGS = {
    "deep groups": (svg("<g>" * 5000 + "</g>" * 5000), "limit is 64"),
    "a clone of itself": (svg('<g id="a"><use href="#a"/></g>'), "limit is 64"),
    "clones of clones": (svg(CLONES), "limit is 20,000"),
    "nested entities": (
        '<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + svg("&b;"),
        "entities",
    ),
    "only text": (svg("<text>hi</text>"), "no path"),
    "cut short": (svg("<g>"), "line 1"),
    "a broken path": (svg('<path d="M0 0 L5 5 C 1"/>'), "SVG"),
    "a stray letter in a path": (svg('<path d="M0 0 L5 5 X 1 L 9 0"/>'), "'X'"),
}


@pytest.mark.parametrize("kind", BAD_DRAWINGS)
def test_bad_drawings(refusal, kind):
    text, part = BAD_DRAWINGS[kind]
    assert part in refusal(text)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(wav([[1], [2], [-3]], 2, 10))))
    facts = inspect("-", ReadOptions())
    assert (facts.rows, facts.step, facts.channels[0].min) == (3, 0.1, -3)


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(InputError, match="give the path"):
            load(path, ReadOptions())


def test_limits(refusal, tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit"):
        load(tmp_path / "huge.csv", ReadOptions())
    assert "channels; the limit" in refusal(("1," * 1100 + "\n") * 2)
    assert "columns; the limit" in refusal(("1," * 5000 + "\n") * 2)
    assert "characters; the limit" in refusal("1" * 2 * limits.MAX_LINE)
    with pytest.raises(InputError, match="--samples"):
        load(np.zeros((2, 1000)), ReadOptions()).resample(1 << 22)
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert "rows; the limit" in refusal("1\n" * 11)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("const uint8_t s[8] = {\n 1, 2, 3, 4,\n 5, 6, 7, 8,\n};\n", "a C array"),
        ("memory_initialization_radix=10;\nmemory_initialization_vector=\n1,\n2;\n", ".coe"),
        ("80\n98\nb0\nc6\nd9\ne9\nf5\n7c\n67\n", "$readmemh"),
        ("".join(f"{k:08b}\n" for k in range(100, 160, 3)), "$readmemb"),
        ("0 0\n1u 0\n1.1u 3.3\n5u 3.3\n", "line 2: '1u' has a prefix and no unit"),
        (
            "".join(f"{k * k % 5000},{' ' if k % 8 < 7 else chr(10)}" for k in range(64)),
            "8 to a line",
        ),
        ("t,y\n0,\n0.1,\n0.2,\n0.3,\n", "'t', is time"),
    ],
)
def test_what_would_be_misread_is_refused_with_its_cause(refusal, content, cause):
    assert cause in refusal(content)
