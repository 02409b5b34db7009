"""Put single faults into cores, and see that the testbench catches them: python -m bench.mutate

The testbench has no say in whether a fault changes an output. That is decided by replaying random
inputs on the core and on the mutant, and by the proofs of `verify --formal`.
"""

import argparse
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from bench.mutants import Mutant, mutants
from bench.replay import Violation, judge, replay, stimulus
from oschw import tools
from oschw.errors import CheckError
from oschw.folder.contents import sources
from oschw.folder.publish import scratch_copy
from oschw.networks.design import FILE_NAME, Design
from oschw.verify.formal import prove
from oschw.verify.testbenches import run_testbench

EXAMPLES = Path(__file__).parents[1] / "rtl"
GLANCE = 3000
"""The clocks of a first, short replay, in which most faults show."""
HANG_SECONDS = 120
CAUGHT, MISSED = "change an output and are caught", "change an output and are MISSED"
EARLY_OR_LATE = "move a beat in time, within the datasheet"
HARMLESS = "change no output"
ONLY_CAUGHT = "are caught, and nothing else saw a change"
UNDECIDED = "show no change in the replay, and are past the limit of the proof"
OUTCOMES = (CAUGHT, MISSED, ONLY_CAUGHT, EARLY_OR_LATE, HARMLESS, UNDECIDED)


def outcomes(folder: Path, seed: int) -> Iterator[tuple[Mutant, str]]:
    design = Design.load(folder)
    name = f"{design.name}.v"
    original = (folder / name).read_text()
    # The proofs leave moving controls out, so those get a long replay.
    whole = stimulus(design, seed, episodes=24 if design.job.inner else 2, periods=1.2)
    replays = [{port: values[:GLANCE] for port, values in whole.items()}, whole]
    expected = [replay(design, original, inputs) for inputs in replays]

    def effect(verilog: str) -> str | None:
        """None if the core breaks its datasheet."""
        found = HARMLESS
        for inputs, wanted in zip(replays, expected, strict=True):
            if inputs is whole:
                try:
                    proved = prove(trial, design)[-1].startswith("Proved")
                except CheckError:
                    return None
                found = found if proved else UNDECIDED
            if (trace := replay(design, verilog, inputs, HANG_SECONDS)) != wanted:
                found = EARLY_OR_LATE
                if _fails(judge, design, inputs, trace):
                    return None
        return found

    with scratch_copy(sources(design) | {name: original}) as trial:
        testbench = partial(run_testbench, trial, design, design.name, "icarus")
        testbench()
        for inputs, trace in zip(replays, expected, strict=True):
            judge(design, inputs, trace)
        prove(trial, design)
        for mutant in mutants(original, seed):
            (trial / name).write_text(verilog := mutant.applied_to(original))
            try:
                if tools.run("iverilog", ["-Wselect-range", "-t", "null", name], trial):
                    continue  # it selects a bit that is not there, so no circuit is defined
                harmless = effect(verilog)
            except (CheckError, subprocess.TimeoutExpired):
                continue  # not Verilog, or a loop that stops time: no circuit to judge
            if _fails(testbench):
                yield mutant, ONLY_CAUGHT if harmless in (HARMLESS, UNDECIDED) else CAUGHT
            else:
                yield mutant, harmless or MISSED


def _fails(check: Callable[..., object], *arguments: object) -> bool:
    try:
        check(*arguments)
    except (CheckError, Violation):
        return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="builds; by default those in rtl/")
    parser.add_argument("--faults", type=int, default=320, help="in all, shared among the cores")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print a line for every fault")
    arguments = parser.parse_args()
    folders = arguments.folders or sorted(path.parent for path in EXAMPLES.glob(f"*/{FILE_NAME}"))
    total = Counter[str]()
    for done, folder in enumerate(folders):
        share = -((total.total() - arguments.faults) // (len(folders) - done))
        counts = Counter[str]()
        for mutant, outcome in islice(outcomes(folder, arguments.seed), share):
            counts[outcome] += 1
            if arguments.verbose or outcome == MISSED:
                print(f"  {folder.name}, {mutant}  [{mutant.kind}: {outcome}]", flush=True)
        print(f"{folder.name}: {_summary(counts)}", flush=True)
        total += counts
    print(f"In all: {_summary(total)}")
    sys.exit(total[MISSED] > 0 or not total[CAUGHT])


def _summary(counts: Counter[str]) -> str:
    return f"{counts.total()} faults. " + "; ".join(f"{counts[key]} {key}" for key in OUTCOMES)


if __name__ == "__main__":
    main()
