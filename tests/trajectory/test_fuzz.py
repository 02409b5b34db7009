"""Damaged files end in a result or in an InputError, and in nothing else."""

# ruff: noqa: E501  (a file's text reads best unbroken)

import json
import random
import warnings

import numpy as np
import pytest

from oschw.errors import InputError
from oschw.planning.cautions import warn_of_noise
from oschw.trajectory import ReadOptions, survey
from tests.trajectory import samples
from tests.trajectory.test_formats import CLIPS, GAIT
from tests.trajectory.test_tables import EXPORTS

TEXTS = [
    *(export[0] for export in EXPORTS.values()),
    *(json.dumps(clip) for clip in CLIPS.values()),
    *[samples.BVH] * 4,
    *[
        samples.svg(
            '<g id="g" transform="rotate(30)"><path d="M1 2L3 4C5 6 7 8 9 1A2 3 0 1 0 4 4z"/></g><use href="#g" x="3"/>'
        )
    ]
    * 4,
    *["t,a (deg)\n" + "".join(f"{k / 8},{k * 33 % 360}\n" for k in range(70))] * 4,
    *["".join(f"{np.sin(k / 2):.2f}\n" for k in range(90))] * 4,
]
SEEDS = [
    *(text.encode() for text in TEXTS),
    samples.wav([[1, 2], [3, -4], [5, 6]], 2, 8000),
    samples.npy(np.eye(3)),
    samples.npz(t=np.arange(4), y=np.ones(4), fs=10),
    samples.workbook({"Gait": GAIT}),
]
TOKENS = [
    *(bytes([sign]) for sign in b",;\t \n\r\"'.-+:#*[]{}()<>0\0\xff"),
    *(
        word.encode()
        for word in [
            "nan",
            "inf",
            "1e308",
            "1e-320",
            "-0",
            "null",
            "12:30",
            "2024-02-30",
            "²",
            "٣",
            "°",
            "time",
            "t",
        ]
    ),
    b"9" * 30,
]
OPTIONS = [
    *[{}] * 8,
    {"cycle": "auto"}, {"cycle": 3}, {"smooth": "auto"}, {"smooth": 4}, {"close_loop": True},
    {"periodic": True}, {"periodic": False}, {"fill_gaps": True}, {"columns": "2"}, {"time": "1"},
    {"time": "none"}, {"time_unit": "ms"}, {"decimal": "comma"}, {"lines": "3:9"},
]  # fmt: skip


def damaged(chance):
    data = bytearray(chance.choice(SEEDS))
    for _ in range(chance.choice([0, 1, 1, 2, 3, 8])):
        at, other = (chance.randrange(len(data) + 1) for _ in range(2))
        length = chance.choice([0, 1, 1, 2, 5, 40, len(data)])
        copied = data[other : other + chance.choice([3, 30])]
        data[at : at + length] = chance.choice(
            [b"", copied, chance.randbytes(1), *chance.sample(TOKENS, 4)]
        )
    return bytes(data)


def fuzz(saved, seeds):
    results = 0
    for seed in seeds:
        chance = random.Random(seed)
        data, options = damaged(chance), chance.choice(OPTIONS)
        try:
            with warnings.catch_warnings(action="error"):
                trajectory = survey(saved(data), ReadOptions(**options)).trajectory
                warn_of_noise(trajectory, np.zeros(len(trajectory.names)))
                assert np.isfinite(trajectory.resample(17)).all()
            results += 1
        except InputError as error:
            assert "\n" not in str(error) and len(str(error)) < 2000
        except Exception as error:
            error.add_note(f"seed {seed}, {options}: {data!r}")
            raise
    assert len(seeds) / 5 < results < len(seeds) * 4 / 5  # the damage reaches both outcomes


def test_damaged_files(saved):
    fuzz(saved, range(600))


@pytest.mark.slow
def test_many_damaged_files(saved):
    fuzz(saved, range(30_000))
