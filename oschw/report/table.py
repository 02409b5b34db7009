"""The rival of every core: a plain table that just meets the same job."""

import math
from collections.abc import Iterator

import numpy as np

from oschw.networks.controls import control_cells
from oschw.records import Integers, Record
from oschw.spec import Job

RAM_SHAPES = ((256, 16), (512, 8), (1024, 4), (2048, 2))
"""The rows and bits that one iCE40 block RAM can be set up for."""
STREAM_CELLS = 8
"""The end of the count, and the stream's flags."""
SURVEY_BITS = 1 << 18
"""The logic of a larger table is judged from a part of this size."""


class PlainTable(Record):
    """Its cells are estimates for iCE40, and include any controls."""

    rows: int
    hold: int
    """The samples for which each row is played."""
    row_bits: int
    cells_in_logic: int
    block_rams: int
    cells_beside_ram: int


def plain_table(job: Job) -> PlainTable:
    """The patterns lie end to end in it, each with its own samples."""
    played = job.replace(target=np.vstack(job.targets), controls=None, inner=None)
    hold, columns = smallest_table(played)
    rows, widths = len(columns[0]), [_width(column) for column in columns]
    around = (played.samples - 1).bit_length() + STREAM_CELLS + control_cells(job)
    in_turn = 0.7 * sum(widths) if played.beats > 1 else 0  # a multiplexer, to send one channel
    if played.beats > 1:
        around += played.beats.bit_length()
        blocks, banking = _rams(rows * played.beats, max(widths))
    else:
        blocks, banking = _rams(rows, sum(widths))
    return PlainTable(
        rows=rows,
        hold=hold,
        row_bits=sum(widths),
        cells_in_logic=round(around + in_turn + _logic_cells(columns)),
        block_rams=blocks,
        cells_beside_ram=round(around + banking),
    )


def smallest_table(job: Job) -> tuple[int, list[Integers]]:
    """Its hold and its columns, with no row and no low bit that the tolerance does not need."""
    return min(_tables(job), key=lambda table: len(table[1][0]) * sum(map(_width, table[1])))


def _tables(job: Job) -> Iterator[tuple[int, list[Integers]]]:
    """Each hold that meets the job, with the values to store for each channel."""
    low, high = (np.ascontiguousarray(bound.T) for bound in job.bounds)
    hold = 1
    while True:
        yield hold, [_coarsest(*bounds) for bounds in zip(low, high, strict=True)]
        if low.shape[1] == 1:
            return
        low, high, hold = _paired(low, np.maximum), _paired(high, np.minimum), 2 * hold
        if (low > high).any():
            return


def _paired(bound: Integers, tighter: np.ufunc) -> Integers:
    merged, pairs = bound[:, ::2].copy(), bound.shape[1] // 2
    merged[:, :pairs] = tighter(merged[:, :pairs], bound[:, 1::2])
    return merged


def _coarsest(low: Integers, high: Integers) -> Integers:
    """Values within the bounds, without the low bits that can be zero in all of them."""
    if low.max() <= high.min():
        return np.zeros_like(low)
    # The highest bit in which low - 1 and high differ is the roundest number between them.
    dropped = max(min(int(((low - 1) ^ high).view(np.uint64).min()).bit_length() - 1, 32), 0)
    return high >> dropped


def _width(column: Integers) -> int:
    return int(np.ptp(column)).bit_length()


def _logic_cells(columns: list[Integers]) -> float:
    """From the table's decision diagram: a LUT for each 16 rows of a bit, then multiplexers.

    Parts that are equal count once. So do inverses and mirror images, which cost a LUT nothing.
    """
    rows, width = len(columns[0]), sum(map(_width, columns))
    if not width:
        return 0.0
    part = min(rows, max(SURVEY_BITS // width, 32))
    middle = slice((rows - part) // 2, (rows + part) // 2)
    bits = np.vstack([(c[middle] - c.min()) >> np.arange(_width(c))[:, None] & 1 for c in columns])
    bits = np.pad(bits, ((0, 0), (0, max(1 << (part - 1).bit_length(), 16) - part)), "edge")
    forms = np.stack([bits, 1 - bits, bits[:, ::-1], 1 - bits[:, ::-1]])
    names = forms.reshape(4, width, -1, 16) @ (1 << np.arange(16))
    nodes, needed = 0, (names[0] > 0) & (names[1] > 0)
    while True:
        classes = np.minimum(names[:2].min(axis=0), names[2:, :, ::-1].min(axis=0))
        nodes += len(np.unique(classes[needed]))
        if names.shape[2] == 1:
            return max(nodes * rows / part, width)
        first, second = names[..., ::2], names[..., 1::2]
        needed = first[0] != second[0]
        names = np.unique(first << 32 | second, return_inverse=True)[1].reshape(first.shape)


def _rams(rows: int, width: int) -> tuple[int, float]:
    """The fewest block RAMs, and the cells that choose among those that hold different rows."""
    blocks, banks = min(
        (math.ceil(rows / deep) * math.ceil(width / wide), math.ceil(rows / deep))
        for deep, wide in RAM_SHAPES
    )
    return blocks, 0.7 * width * (banks - 1)
