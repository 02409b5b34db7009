"""Biovision motion capture: a hierarchy that names the channels, then a row for each frame."""

import math
import re
from dataclasses import replace
from typing import TextIO

from oschw.errors import InputError
from oschw.text import quoted
from oschw.trajectory.formats.dialect import SPACES, Dialect
from oschw.trajectory.formats.text import read_text
from oschw.trajectory.limits import MAX_COLUMNS, MAX_LINE, require
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.table import Table
from oschw.trajectory.units import MAX_TITLE


def read_bvh(stream: TextIO, origin: str) -> Table:
    names: list[str] = []
    joint, frames = "", None
    for line, text in enumerate(iter(lambda: stream.readline(MAX_LINE), ""), 1):
        require(origin, line, 16 * MAX_COLUMNS, "lines of hierarchy", "export fewer joints")
        text = " ".join(text[:MAX_TITLE].split())
        if found := re.match(r"(?:ROOT|JOINT) ([^{]+)", text, re.I):
            joint = found[1].strip()
        if found := re.search(r"CHANNELS \d+((?: [a-z]+)*)", text, re.I):
            names += [f"{joint}_{channel}" for channel in found[1].split()]
        elif found := re.fullmatch(r"Frames ?: ?(\d+)", text, re.I):
            frames = int(found[1])
        elif found := re.fullmatch(r"Frame Time ?: ?(.*)", text, re.I):
            step = _frame_time(found[1], f"{origin}, line {line}")
            break
    else:
        raise InputError(f"{origin}: a BVH file needs a MOTION part with a 'Frame Time:' line")

    stream.seek(0)
    table = read_text(stream, origin, ReadOptions(lines=f"{line + 1}:"), Dialect(SPACES))
    if [column.number for column in table.columns] != list(range(1, len(names) + 1)):
        raise InputError(
            f"{table.place(0)}: {len(table.columns)} numbers in a frame, but the hierarchy "
            f"declares {len(names)} channels; export the file again"
        )
    if frames is not None and table.rows < frames - 1:  # some exporters count one too many
        raise InputError(
            f"{table.place(table.rows - 1)}: the file ends after {table.rows} of its {frames} "
            f"frames; export it again, or write 'Frames: {table.rows}'"
        )
    columns = tuple(
        replace(column, name=name, unit="deg" if name.lower().endswith("rotation") else "")
        for column, name in zip(table.columns, names, strict=True)
    )
    return Table(origin, columns, table.lines, channels_only=True, step=step)


def _frame_time(text: str, where: str) -> float:
    try:
        step = float(text)
    except ValueError:
        step = math.nan
    if not 0 < step < math.inf:
        raise InputError(f"{where}: the frame time {quoted(text)} must be seconds, above zero")
    return step
