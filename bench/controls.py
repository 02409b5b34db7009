"""Measure the run-time controls: python -m bench.controls [gaits] [each]

`gaits` sets four gaits in one core against four cores. `each` gives the cells that a control adds.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from oschw import api
from oschw.folder.contents import verilog
from oschw.synth import measure

FOLDER = Path(__file__).parents[1] / "examples" / "gaits"
GAITS = [FOLDER / f"{name}.csv" for name in ("walk", "trot", "pace", "bound")]
ROBOT = {"clock": "12MHz", "rate": "50Hz", "bits": 10}
TIMINGS: dict[str, dict[str, Any]] = {
    "each its own, normal": {"effort": "normal"},
    "each its own, draft": {},
    "all 1 s, draft": {"duration": 1},
}
TURN = 2 * np.pi * np.arange(256) / 256
WAVES = [np.sin(TURN), 0.7 * np.sin(TURN) + 0.3 * np.sin(3 * TURN)]
INSTRUMENT = {"periodic": True, "bits": 12}
CONTROLS: list[dict[str, Any]] = [
    {"sync": True},
    {"trigger": True, "max_burst": 1},
    {"trigger": True},
    {"speed": "0.5:2"},
    {"gain": True},
    {"offset": True},
    {"park": 0},
]


def cells(*sources: Any, **options: Any) -> int:
    design = api.fit(*sources, name="core", network="gated", **{"effort": "draft"} | options)
    return measure(verilog(design), "core", route=False).cells


def row(*fields: object) -> None:
    print("|", " | ".join(map(str, fields)), "|", flush=True)


def gaits() -> None:
    row("durations and effort", "four cores", "their sum", "one core")
    row(*["---"] * 4)
    for label, options in TIMINGS.items():
        apart = [cells(gait, **ROBOT, **options) for gait in GAITS]
        row(label, ", ".join(map(str, apart)), sum(apart), cells(*GAITS, **ROBOT, **options))


def each() -> None:
    jobs = [(WAVES, INSTRUMENT), (GAITS[1:3], ROBOT)]
    bare = [cells(sources[0], **job) for sources, job in jobs]
    row("option", "sine", "trot")
    row(*["---"] * 3)
    row("none", *bare)
    trials = [(1, options) for options in CONTROLS] + [(2, {"fade": 0}), (2, {})]
    for files, options in trials:
        flags = [f"--{k.replace('_', '-')}" + f" {v}" * (v is not True) for k, v in options.items()]
        found = [cells(*sources[:files], **job, **options) for sources, job in jobs]
        added = (f"{total - base:+d}" for total, base in zip(found, bare, strict=True))
        row(" ".join(["a second file"] * (files - 1) + flags), *added)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["gaits", "each"]:
        {"gaits": gaits, "each": each}[name]()
        print()
