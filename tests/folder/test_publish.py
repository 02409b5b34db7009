"""Files that oschw did not write are never changed or removed."""

import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from oschw import api
from oschw.cli import main
from oschw.errors import InputError
from oschw.folder.publish import publish


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def test_a_build_takes_the_place_of_the_earlier_one_and_of_nothing_else(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    publish(tmp_path, {"a.v": "1", "report.json": "1"})
    publish(tmp_path, {"b.v": "2", "report.json": "2"})
    assert contents(tmp_path) == {"notes.txt": "mine", "b.v": "2", "report.json": "2"}
    publish(tmp_path, {"b.bin": b"3"}, replace=False, drop=["report.json", "notes.txt"])
    assert contents(tmp_path) == {"notes.txt": "mine", "b.v": "2", "b.bin": "3"}


@pytest.mark.parametrize("kind", ["file", "folder", "link", "dangling link"])
def test_a_name_that_is_taken_is_refused_before_anything_is_written(tmp_path, kind):
    publish(tmp_path, {"report.json": "1"})
    (tmp_path / "mine").write_text("mine")
    taken = tmp_path / "a.v"
    if kind == "file":
        taken.write_text("mine")
    elif kind == "folder":
        taken.mkdir()
    else:
        taken.symlink_to("mine" if kind == "link" else "nowhere")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"a\.v exists and oschw did not write it; move it"):
        publish(tmp_path, {"report.json": "2", "a.v": "2"})
    assert contents(tmp_path) == before


def test_edits_to_generated_files_are_kept(tmp_path, caplog):
    publish(tmp_path, {"a.v": "1", "old.v": "1"})
    for edit in ("first", "second"):
        (tmp_path / "a.v").write_text(edit)
        (tmp_path / "old.v").write_text("edited")
        publish(tmp_path, {"a.v": "2"})
    kept = {"a.v.edited": "first", "a.v.edited1": "second", "old.v": "edited"}
    assert contents(tmp_path) == kept | {"a.v": "2"}
    assert "that version is now a.v.edited1" in caplog.text


def test_a_link_in_place_of_a_generated_file_is_not_written_through(tmp_path):
    publish(tmp_path / "out", {"a.v": "1"})
    (tmp_path / "mine.v").write_text("mine")
    (tmp_path / "out/a.v").unlink()
    (tmp_path / "out/a.v").symlink_to(tmp_path / "mine.v")
    publish(tmp_path / "out", {"a.v": "2"})
    assert (tmp_path / "mine.v").read_text() == "mine"


@pytest.mark.parametrize("manifest", ["", "[1]", "null", '{"../mine": ["DIGEST", ""]}'])
def test_a_damaged_manifest_claims_no_file(tmp_path, manifest):
    folder = tmp_path / "out"
    publish(folder, {"a.v": "1"})
    (tmp_path / "mine").write_text("1")
    listing = folder / ".oschw/manifest.json"
    listing.write_text(manifest.replace("DIGEST", json.loads(listing.read_text())["a.v"][0]))
    publish(folder, {"b.v": "2"})
    assert contents(folder) == {"a.v": "1", "b.v": "2"} and contents(tmp_path) == {"mine": "1"}


@pytest.mark.parametrize(("file", "output"), [("a", "a"), ("a", "a/b/c"), (".oschw", ".")])
def test_a_file_in_place_of_the_folder_is_refused(tmp_path, file, output):
    (tmp_path / file).write_text("mine")
    with pytest.raises(InputError, match="is a file, not a folder"):
        publish(tmp_path / output, {"a.v": "1"})
    assert contents(tmp_path) == {file: "mine"}


def test_one_core_never_takes_a_file_of_another(tmp_path):
    publish(tmp_path, {"a.v": "1", "a_top.v": "2", "report.json": "3"}, core="a")
    with pytest.raises(InputError, match=r"a_top\.v belongs to a;"):
        publish(tmp_path, {"a_top.v": "4", "report.json": "5"}, core="a_top")
    assert contents(tmp_path) == {"a.v": "1", "a_top.v": "2", "report.json": "3"}


def test_output_beside_the_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("wave.csv", np.sin(np.arange(16) * np.pi / 8))
    for name in ("Makefile", "other.v", "test_other.py", "taken.v"):
        (tmp_path / name).write_text("mine")
    mine = contents(tmp_path)

    def build(*options):
        quick = "build wave.csv --output . --samples 16 --network gated --effort draft --no-verify"
        return CliRunner().invoke(main, [*quick.split(), *options])

    assert build().exit_code == 0 and (tmp_path / "wave.v").exists()
    assert build("--name", "second").exit_code == 0 and (tmp_path / "wave.v").exists()
    whole = contents(tmp_path)
    refused = build("--name", "taken")
    assert refused.exit_code == 2 and "taken.v exists" in refused.stderr
    assert contents(tmp_path) == whole and mine.items() <= whole.items()


def test_a_build_takes_away_only_what_an_earlier_one_of_the_same_core_left(tmp_path):
    publish(tmp_path, {"a.v": "a", "a_top.v": "a", "network.json": "a"}, core="a")
    publish(tmp_path, {"b.v": "b", "network.json": "b"}, core="b")
    first = {"a.v": "a", "a_top.v": "a", "a.network.json": "a"}
    assert contents(tmp_path) == first | {"b.v": "b", "network.json": "b"}
    publish(tmp_path, {"a.v": "2", "network.json": "2"}, core="a")
    assert contents(tmp_path) == {
        "a.v": "2",
        "network.json": "2",
        "b.v": "b",
        "b.network.json": "b",
    }


def test_two_cores_in_one_folder_each_pass_their_own_testbench(tmp_path):
    quick = {"network": "gated", "effort": "draft", "verify": False, "output": tmp_path}
    api.build(np.arange(8.0), name="rise", samples=8, **quick)
    api.build(np.sin(np.arange(16) * np.pi / 8), name="wave", samples=16, **quick)
    ran = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True)
    assert b"2 passed" in ran.stdout
    assert api.verify(tmp_path).name == "wave"
