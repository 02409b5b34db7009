"""Build seeded random jobs and check each as converted HDL: python -m bench.soak [FIRST:END]

Every core is linted, replayed under Icarus with random stalls, resets and controls, and compared
with the rows of its file. Stages and VHDL run the cocotb testbench, and a share of all jobs
also goes through that, the proofs and the netlist.
"""

import argparse
import logging
import re
import shlex
import signal
import sys
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory

import numpy as np

from bench.random_jobs import RandomJob, random_job
from bench.replay import Violation, judge, replay, stimulus
from oschw import api, tools
from oschw.errors import CheckError, InputError, UnmetError
from oschw.folder.contents import sources
from oschw.folder.publish import scratch_copy
from oschw.networks.design import Design
from oschw.options import command_line
from oschw.records import Integers
from oschw.verify.checks import run_checks
from oschw.verify.formal import prove
from oschw.verify.netlist import check_netlist

TESTBENCH_EVERY, PROOF_EVERY, NETLIST_EVERY = 50, 50, 200
PATIENCE = 240
"""Seconds after which a job is taken to hang."""
FAULTS = ("wrong", "traceback", "unclean")
"""`unclean` is a right core about which the linter has something to say."""
ADVICE = r"--bits (\d+) or --tolerance .* would work"


def soak(seed: int) -> tuple[str, list[str]]:
    """The outcome of one job, and its features or what went wrong."""
    job = random_job(seed)
    try:
        try:
            design = _fit(job)
        except (InputError, UnmetError) as error:
            return "refused", [str(error)]
        with scratch_copy(sources(design)) as folder:
            features = _check(job, folder, seed)
            try:
                if modules := sorted(path.name for path in folder.glob("*.v")):
                    tools.run("verilator", ["--lint-only", "-Wall", *modules], folder)
            except CheckError as error:
                return "unclean", re.findall("%[WE].*", str(error))
        return "right", features
    except (Violation, CheckError) as error:
        return "wrong", [str(error)]
    except Exception:
        return "traceback", [traceback.format_exc(limit=-4)]


def _fit(job: RandomJob) -> Design:
    request = _plan(job)
    try:
        return request.fit()
    except UnmetError as error:
        if job.options["network"] in ("gated", "auto"):
            raise Violation(f"a table meets every job, and yet {error}") from error
        raise


def _plan(job: RandomJob) -> api.Request:
    """A job that is refused for its word length is tried again as the refusal advises."""
    with TemporaryDirectory() as name:
        files = tuple(job.write(Path(name)))
        try:
            return api.prepare(files, job.options)
        except (InputError, UnmetError) as error:
            if not (advice := re.search(ADVICE, str(error))):
                raise
        try:
            return api.prepare(files, job.options | {"bits": advice[1]})
        except (InputError, UnmetError) as error:
            if re.search(ADVICE, str(error)):
                raise Violation(f"it was told {advice[0]!r}, and then {error}") from error
            raise


def _check(job: RandomJob, folder: Path, seed: int) -> list[str]:
    design = Design.load(folder)  # what was saved must be all that is needed
    features = [design.network.kind, design.hdl, "periodic" if design.job.periodic else "once"]
    features += ["controls"] * bool(design.job.controls) + ["stage"] * bool(design.stage)
    if design.hdl == "verilog":
        inputs = stimulus(design, seed, episodes=3)
        trace = replay(design, (folder / f"{design.name}.v").read_text(), inputs)
        _compare_with_files(job, design, judge(design, inputs, trace))
    if design.hdl != "verilog" or design.stage or seed % TESTBENCH_EVERY == 0:
        run_checks(folder, design)
        features.append("testbench")
    if seed % (PROOF_EVERY // 5 if design.job.controls else PROOF_EVERY) == 1:
        whole = prove(folder, design)[-1].startswith("Proved")
        features.append("proved" if whole else "proved in part")
    if seed % NETLIST_EVERY == 2:
        check_netlist(folder, design, design.name, "icarus")
        features.append("netlist")
    return features


def _compare_with_files(job: RandomJob, design: Design, played: list[Integers]) -> None:
    """The error in the file's own units, against the tolerance as it was typed."""
    if not design.meets_tolerance:
        raise Violation("the fit does not meet its tolerance")
    channels, asked = design.job.channels, job.options["tolerance"]
    scale, offset = np.array([(c.scale, c.offset) for c in channels]).T
    if isinstance(asked, str):
        asked = float(asked.rstrip("%")) / 100 * np.ptp(np.vstack(design.job.targets), axis=0)
    allowed = np.where([c.floored for c in channels], np.abs(scale), asked) * (1 + 1e-6)
    table, codes = job.tables[0], played[0]
    if len(codes) < design.job.samples:
        raise Violation(f"only {len(codes)} of {design.job.samples} samples came")
    if len(table) == design.job.samples and "close_loop" not in job.options:
        samples = np.arange(len(codes))
        if not design.job.periodic:  # it waits for the ramp from the park value
            samples -= design.settling
        steady = slice(design.settling, design.settling + len(table))
        if design.settling and design.job.controls.trigger and design.job.periodic:
            steady = slice(design.settling, len(table))  # then it ramps back
        error = np.abs(codes * scale + offset - table[samples % len(table)])[steady]
        if (error > allowed).any():
            raise Violation(f"it misses its file by {error.max(axis=0)}, and {allowed} is allowed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="?", default="0:2000", metavar="FIRST:END")
    parser.add_argument("--verbose", action="store_true", help="print a line for every job")
    parser.add_argument("--write", type=int, metavar="SEED", help="write one job's files here")
    arguments = parser.parse_args()
    if arguments.write is not None:
        job = random_job(arguments.write)
        print(command_line([path.name for path in job.write(Path())], job.options))
        return

    logging.getLogger("oschw").setLevel(logging.ERROR)
    warnings.simplefilter("error", RuntimeWarning)  # a user would see NumPy's
    signal.signal(signal.SIGALRM, _give_up)
    outcomes, features = Counter(), Counter()
    for seed in range(*map(int, arguments.seeds.split(":"))):
        start = _cpu_seconds()
        signal.alarm(PATIENCE)
        outcome, notes = soak(seed)
        outcomes[outcome] += 1
        features.update(notes if outcome == "right" else ())
        if arguments.verbose or outcome in FAULTS:
            job = random_job(seed)
            shapes = [f"{len(table)}x{table.shape[1]}" for table in job.tables]
            typed = shlex.join(shlex.split(command_line(shapes, job.options))[2:])
            print(f"{seed} {outcome} in {_cpu_seconds() - start:.2f} s: {typed}\n   ", *notes)
            sys.stdout.flush()
    print(f"{outcomes.total()} jobs in {_cpu_seconds():.0f} s of CPU:")
    print(*(f"{outcomes[key]} {key}" for key in ("right", "refused", *FAULTS)), sep=", ")
    print("Of the right ones:", ", ".join(f"{n} {key}" for key, n in sorted(features.items())))
    sys.exit(any(outcomes[fault] for fault in FAULTS))


def _give_up(*_: object) -> None:
    raise Violation(f"no end after {PATIENCE} s")


def _cpu_seconds() -> float:
    children = getrusage(RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


if __name__ == "__main__":
    main()
