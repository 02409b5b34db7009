"""Real processes and signals: a folder holds one whole build, whatever happens to its builders."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from itertools import count

import numpy as np
import pytest

from oschw.folder import writer
from oschw.folder.publish import locked, publish

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL]
PUBLISHER = """
import signal, sys
from pathlib import Path
from oschw.folder.publish import publish
signal.signal(signal.SIGINT, signal.default_int_handler)
folder, files, *marks = sys.argv[1:]
print(flush=True)
for mark in marks:
    publish(Path(folder), {f"{n}.v": mark for n in range(int(files))} | {f"{mark}.v": mark})
"""
DYING_WRITER = """
import os, sys
from itertools import count
from oschw.folder import writer
steps, last, changes = count(), int(sys.argv[1]), ("os.rename", "os.remove", "os.rmdir")
sys.addaudithook(lambda name, _: name in changes and next(steps) == last and os._exit(9))
writer.main()
"""


def build_of(mark, files=3):
    return {f"{n}.v": mark for n in range(files)} | {f"{mark}.v": mark}


def contents(folder):
    """What is there once no writer is at work. Nothing is mended first."""
    with writer.lock(folder):
        return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def start(*command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    words = [sys.executable, *map(str, command)]
    return subprocess.Popen(words, start_new_session=True, **pipes, **options)


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None or condition(), process.stderr.read()


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_among_the_moves_leaves_the_whole_new_build(tmp_path, number):
    files = 200  # so many that the signal falls between the first and the last
    publish(tmp_path, build_of("old", files))
    with start("-c", PUBLISHER, tmp_path, files, "new") as process:
        wait_for(lambda: (tmp_path / "0.v").read_text() == "new", process)
        os.killpg(process.pid, number)
    assert contents(tmp_path) == build_of("new", files)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_build_that_is_stopped_while_it_waits_never_lands(tmp_path, number):
    publish(tmp_path, build_of("old"))
    with writer.lock(tmp_path):
        process = start("-c", PUBLISHER, tmp_path, 3, "new")
        process.stdout.readline()
        time.sleep(0.3)
        os.killpg(process.pid, number)
        process.wait()
    process.communicate()  # the writer shares its standard error, so this waits for that too
    assert contents(tmp_path) == build_of("old")


def test_a_writer_that_dies_at_any_step_is_finished_by_the_next_reader(tmp_path):
    found = []
    for step in count():
        publish(folder := tmp_path / str(step), build_of("old", 2))
        files = {name: text.encode() for name, text in build_of("new", 2).items()}
        order = pickle.dumps(vars(writer.Order(folder, files, True, set(), {})))
        command = [sys.executable, "-c", DYING_WRITER, str(step)]
        status = subprocess.run(command, input=order, capture_output=True).returncode
        with locked(folder):
            pass
        found.append([build_of("old", 2), build_of("new", 2)].index(contents(folder)))
        if status == 0:
            break
    assert found == sorted(found) and found[0] == 0 and found.count(1) > 5


def test_builders_side_by_side_never_mix(tmp_path):
    publish(tmp_path, build_of("old"))
    processes = [start("-c", PUBLISHER, tmp_path, 3, *[mark] * 5) for mark in "abc"]
    while any(process.poll() is None for process in processes):
        seen = contents(tmp_path)
        assert seen == build_of(seen["0.v"])
        time.sleep(0.02)
    assert [(each.communicate()[1], each.returncode) for each in processes] == [("", 0)] * 3


def build(folder, *options):
    np.savetxt(folder / "wave.csv", np.sin(np.arange(16) * np.pi / 8))
    quick = "-m oschw build wave.csv --output out --samples 16 --network gated --effort draft"
    return start(*quick.split(), *options, cwd=folder)


@pytest.mark.slow
def test_a_build_that_is_stopped_at_any_stage_leaves_the_earlier_one(tmp_path):
    assert build(tmp_path).wait() == 0
    earlier = contents(tmp_path / "out")
    for stage, number in zip(("Fitting", "Generating", "Verifying"), SIGNALS[:3], strict=True):
        for sent in (number, signal.SIGKILL):
            process = build(tmp_path, "--tolerance", "9%")
            next(line for line in process.stderr if line.startswith(stage))
            os.killpg(process.pid, sent)
            assert "Traceback" not in process.communicate()[1] and process.returncode
            assert contents(tmp_path / "out") == earlier


@pytest.mark.slow
def test_two_builds_into_one_folder_leave_one_of_them_whole(tmp_path):
    jobs = {"left": "9%", "right": "1%"}
    builds = [build(tmp_path, "--name", name, "--tolerance", jobs[name]) for name in jobs]
    assert [process.wait() for process in builds] == [0, 0]
    mixed = contents(tmp_path / "out")
    name = json.loads(mixed["report.json"])["name"]
    (alone := tmp_path / "alone").mkdir()
    assert build(alone, "--name", name, "--tolerance", jobs[name]).wait() == 0
    assert contents(alone / "out").items() <= mixed.items()
    assert {"left.v", "right.v"} <= mixed.keys()
