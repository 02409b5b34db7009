"""How long `oschw inspect` takes on large tables, and how much memory it needs.

python -m bench.reading [ROWS...]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

BLOCK = 100_000
PERIOD = 1234.5
"""Rows."""


def _clock(row: int) -> str:
    return f"2024-01-02T{row // 3_600_000:02}:{row // 60_000 % 60:02}:{row % 60_000 / 1000:06.3f}"


FORMS: dict[str, Callable[[int, str], str]] = {
    "plain": lambda row, cells: f"{row / 1000:.3f},{cells}\n",
    "decimal commas": lambda row, cells: f"{row / 1000:.3f},{cells}\n".replace(",", ";").replace(
        ".", ","
    ),
    "dates": lambda row, cells: f"{_clock(row)},{cells}\n",
}


def write(path: Path, rows: int, form: str) -> None:
    """Four noisy channels against time."""
    random = np.random.default_rng(0)
    with path.open("w") as stream:
        stream.write("time;a;b;c;d\n" if form == "decimal commas" else "time,a,b,c,d\n")
        for first in range(0, rows, BLOCK):
            index = np.arange(first, min(first + BLOCK, rows))
            block = np.sin(2 * np.pi * index[:, None] / PERIOD + np.arange(4))
            block += random.normal(0, 0.02, block.shape)
            stream.writelines(
                FORMS[form](row, f"{a:.6f},{b:.6f},{c:.6f},{d:.6f}")
                for row, (a, b, c, d) in enumerate(block.tolist(), first)
            )


def measure(path: Path, rows: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes of the whole command, start-up and period search included."""
    command = [sys.executable, "-c", "from oschw.cli import main; main()", "inspect", "--json"]
    with subprocess.Popen(
        [*command, path], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        assert child.stdout
        facts = json.load(child.stdout)
        _, _, usage = os.wait4(child.pid, 0)
    if facts.get("rows") != rows or abs(facts["period"] * 1000 / PERIOD - 1) > 1e-3:
        sys.exit(f"misread: {facts}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(sizes: list[int]) -> None:
    print("| rows | form | file, MB | CPU, s | memory, MB |\n| --: | --- | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows in sizes:
            for form in FORMS if rows == 1_000_000 else ["plain"]:
                write(path, rows, form)
                seconds, memory = measure(path, rows)
                size = path.stat().st_size / 1e6
                print(
                    f"| {rows:,} | {form} | {size:.0f} | {seconds:.1f} | {memory:.0f} |", flush=True
                )


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or [100_000, 1_000_000, 10_000_000])
