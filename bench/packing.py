"""Measure the packer alone, on seeded tables: python -m bench.packing [BUDGET...]"""

import sys
import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from oschw.pack import pack
from oschw.pack.circuit import Bits

STATE_BITS = 32


def bits_of(numbers: NDArray[np.int64], width: int) -> Bits:
    """Each row of `numbers` in two's complement, lowest bit first."""
    return (numbers[..., None] >> np.arange(width) & 1).astype(bool).reshape(len(numbers), -1)


def tables() -> Iterator[tuple[str, Bits, Bits, int]]:
    """Each table's name, state bits, outputs and depth."""
    rng = np.random.default_rng(1995)
    for rows, width, depth in ((36, 6, 4), (100, 5, 4), (300, 4, 8)):
        state = rng.random((rows, STATE_BITS)) < 0.5
        yield "random", state, rng.random((rows, width)) < 0.5, depth
    for rows, channels, width, depth in ((70, 2, 4, 4), (140, 2, 4, 5), (560, 1, 5, 9)):
        levels = rng.laplace(0, 2 ** (width - 4) * 1.25, (rows, channels)).round().astype(np.int64)
        words = bits_of(levels.clip(-(2 ** (width - 1)), 2 ** (width - 1) - 1), width)
        yield "peaked levels", rng.random((rows, STATE_BITS)) < 0.5, words, depth
    sine = np.round(127 * np.sin(2 * np.pi * np.arange(256) / 256)).astype(np.int64)
    yield "sine, no state", np.zeros((256, 0), bool), bits_of(sine, 8), 5


def main(budgets: list[float]) -> None:
    """Print a Markdown table with a row for each table and budget."""
    one_bit = np.array([[False], [True]])
    pack(one_bit, ~one_bit, address_bits=1, depth=1, budget=0)  # compiles, outside the timings
    print("| table | rows x bits | budget | cells | depth | bits per cell | CPU s |")
    print("| --- " * 7 + "|")
    for name, state, outputs, depth in tables():
        rows, width = outputs.shape
        address = bits_of(np.arange(rows), (rows - 1).bit_length())
        inputs = np.hstack([address, state])
        for budget in budgets:
            start = time.process_time()
            found = pack(inputs, outputs, address_bits=address.shape[1], depth=depth, budget=budget)
            print(
                f"| {name} | {rows} x {width} | {budget:g} | {found.cells} | {found.depth} "
                f"| {outputs.size / found.cells:.1f} | {time.process_time() - start:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main([float(budget) for budget in sys.argv[1:]] or [0.02, 1])
