"""A network.json that was edited by hand gives a right core, or a message with the cause."""

import json
from pathlib import Path

import pytest

from oschw import api
from oschw.errors import InputError, UnmetError

FILES = Path(__file__).with_name("format1")


def edited(folder, name, place, value):
    content = holder = json.loads((FILES / f"{name}.json").read_text())
    *parents, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in parents:
        holder = holder[key]
    holder[last] = value
    (path := folder / "edited.json").write_text(json.dumps(content))
    return path


@pytest.mark.parametrize(
    ("name", "place", "value", "cause"),
    [
        ("servos", "stage.clock", 25e6, "stage.clock is 25000000.0, and the job's is 1"),
        ("servos", "stage.rate", 100, "stage.rate is 100.0, and the job's is 50"),
        ("servos", "stage.tick", 1000, "the stage needs"),
        ("servos", "job.controls", None, "job.inner and the inputs in job.controls go together"),
        ("servos", "job.inner", None, "job.inner and the inputs in job.controls go together"),
        ("servos", "job.controls.park", [100000, 0], "job.controls.park needs a code from"),
        ("servos", "job.clocks_per_sample", 10, "job.clocks_per_sample is 10, and the core takes"),
        ("gated", "network.choices.0", 9, "its choices must be from 0 to 1"),
        ("gated", "network.modules.0.levels.3", 77, "its LUTs do not give its table"),
        ("gated", "job.channels.0.tolerance", 0, "job.channels.0.tolerance: must be greater"),
    ],
)
def test_an_edit_that_leaves_parts_at_odds_is_refused(tmp_path, name, place, value, cause):
    with pytest.raises(InputError) as caught:
        api.generate(edited(tmp_path, name, place, value), output=tmp_path / "out")
    (line,) = str(caught.value).splitlines()
    assert "edited.json" in line and cause in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [("channels.0.tolerance", 1e-4, "must be within 0.0001 of"), ("bits", 4, "4 bits cannot hold")],
)
def test_a_missed_tolerance_is_told_with_its_numbers(tmp_path, place, value, cause):
    with pytest.raises(UnmetError, match=rf"at sample \d+, .* {cause}"):
        api.generate(edited(tmp_path, "gated", f"job.{place}", value), output=tmp_path / "out")


def test_verify_says_when_the_hdl_is_of_another_network(tmp_path, caplog):
    built = api.generate(FILES / "gated.json", output=tmp_path)
    assert api.verify(tmp_path).verified and "is not what" not in caplog.text
    edited(tmp_path, "gated", "network.packing", []).replace(tmp_path / "network.json")
    assert api.verify(tmp_path).verified
    assert f"{built.design.name}.v is not what network.json gives" in caplog.text
