import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

from oschw import api
from oschw.explore import explore
from oschw.synth import synthesize
from tests.explore.conftest import files_in, run, run_json

QUICK = "--samples 48 --network gated -j 1"


def test_a_sweep_gives_a_table_and_a_plot(moves):
    result = run("explore moves/nod.csv --samples 48 --tolerance 1%,5% --network bank,gated -j 1")
    assert result.exit_code == 0
    assert "cells, estimated, at draft effort" in result.stdout
    (file,) = json.loads((moves / "build/nod.explore.json").read_text())["files"]
    points = file["points"]
    assert [(p["tolerance"], p["network"]) for p in points] == [
        (tolerance, network) for tolerance in (5, 1) for network in ("gated", "bank")
    ]
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["5%", *(str(p["cells"]) for p in points[:2]), str(points[0]["table_cells"])] in rows
    labels = {
        text.strip() for text in ElementTree.parse("build/nod.explore.svg").getroot().itertext()
    }
    assert {"gated", "bank", "5%", "iCE40 logic cells, estimated"} <= labels


def test_the_best_in_a_budget_is_what_its_command_builds(moves):
    (file,) = run_json(f"explore moves/wave.csv --cells 40 --build {QUICK}")["files"]
    best, tried = file["best"], file["points"]
    tighter = [point for point in tried if point["tolerance"] < best["tolerance"]]
    assert best["cells"] <= 40 and not any((p["cells"] or 99) <= 40 for p in tighter)
    assert best["tolerance"] <= 1.12 * max(point["tolerance"] for point in tighter)
    report = run_json(best["command"].replace("oschw ", "") + " --output again --no-verify")
    assert report["estimated_cells"] == best["cells"] == file["built"]["cells"]
    assert (moves / "again/wave.v").read_text() == (moves / "build/wave/wave.v").read_text()
    assert json.loads((moves / "build/wave/report.json").read_text())["verified"]


def test_a_budget_that_nothing_fits_names_one_that_would(moves):
    found = run_json(f"explore moves/nod.csv --cells 1 --tolerance 9% {QUICK}")
    assert found["status"] == 1
    assert "no core fits in 1 cells" in found["files"][0]["error"]
    assert "needs --cells" in found["files"][0]["error"]


def test_a_tolerance_below_the_word_is_a_gap_in_the_curve(moves):
    (file,) = run_json(f"explore moves/nod.csv --bits 6 --tolerance 0.2,0.001 {QUICK}")["files"]
    loose, tight = file["points"]
    assert file["status"] == 0 and loose["cells"] and "--bits" in tight["problem"]
    assert run_json(f"explore moves/nod.csv --bits 6 --tolerance 0.001 {QUICK}")["status"] == 2


def test_bad_files_do_not_stop_a_folder(moves):
    (moves / "moves/empty.csv").write_text("")
    (moves / "moves/.hidden").write_text("")
    shutil.copy("moves/nod.csv", "moves/Nod.txt")
    shutil.copy("moves/nod.csv", "moves/taken.csv")
    (moves / "build/taken").mkdir(parents=True)
    (moves / "build/taken/taken.v").write_text("mine")
    words = f"--no-verify --effort draft --tolerance 2% {QUICK}"
    result = run(f"explore moves missing.csv --build {words}")
    assert result.exit_code == 2 and "3 of 6 files failed" in result.stdout
    errors = [line for line in result.stderr.splitlines() if line.startswith("error: ")]
    assert [line.split(":")[1] for line in errors] == [
        " moves/empty.csv",
        " moves/taken.csv",
        " missing.csv",
    ]
    assert files_in(moves / "build/taken") == {"taken.v": b"mine"}
    assert sorted(path.name for path in moves.glob("build/*/*.core")) == [
        "Nod.core",
        "nod_2.core",
        "wave.core",
    ]
    run(f"build moves/wave.csv --output alone {words.removesuffix(' -j 1')}")
    assert files_in(moves / "alone") == files_in(moves / "build/wave")


@pytest.mark.slow
def test_a_core_that_fails_its_testbench_is_set_aside_with_its_waveform(moves, monkeypatch):
    sources = api.sources

    def broken(design):
        files = sources(design)
        return files | {"nod.v": files["nod.v"].replace("posedge clk", "posedge rst")}

    monkeypatch.setattr(api, "sources", broken)
    (file,) = run_json(f"explore moves/nod.csv --build --effort draft {QUICK}")["files"]
    assert file["status"] == 1 and not file["built"] and not (moves / "build/nod/nod.v").exists()
    waveform = file["error"].split("The waveform is in ")[1]
    assert waveform.startswith("build/nod") and (moves / waveform).stat().st_size


def test_a_fault_in_one_fit_spares_the_other_files(moves, monkeypatch):
    fit = api.Request.fit
    monkeypatch.setattr(api.Request, "fit", lambda r: 1 / 0 if r.name == "nod" else fit(r))
    nod, wave = run_json(f"explore moves --tolerance 5% {QUICK}")["files"]
    assert nod["status"] == 1 and "ZeroDivisionError" in nod["error"]
    assert wave["status"] == 0 and wave["points"][0]["cells"]


def test_functions_and_arrays_are_explored_too(moves):
    sources = (lambda t: np.sin(2 * np.pi * t)), np.arange(48.0) % 12
    found = explore(*sources, tolerance=["5%"], network="gated", samples=48, duration=1)
    assert found.status == 0 and len({file.plot for file in found.files}) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("moves --tolerance 1%,0.1", "all in percent"),
        ("moves --tolerance 1%,wide", "above zero"),
        ("moves --network gated,spline", "gated,rings,bank"),
        ("moves --cells 0", "--cells 0"),
        ("moves --bits 99", "--bits 99"),
        ("moves --name both", "2 files"),
        ("moves --build --tolerance 1%,2%", "one --tolerance"),
        ("moves --output moves/nod.csv", "not a folder"),
        ("moves -j 2 --scheduler unused", "give one"),
        (".", "holds no file"),
    ],
)
def test_bad_options_are_refused_before_any_fit(moves, words, message):
    found = run_json(f"explore {words}")
    assert found["status"] == 2 and message in found["error"]
    assert "pydantic" not in found["error"] and not (moves / "build").exists()


@pytest.mark.slow
def test_synthesized_cells_are_those_of_oschw_synth(moves):
    found = run_json(f"explore moves/nod.csv --tolerance 2% --synth {QUICK}")
    (point,) = found["files"][0]["points"]
    run(point["command"].replace("oschw ", "") + " --no-verify")
    assert found["cells"] == "synthesized" and point["cells"] == synthesize("build/nod").cells
