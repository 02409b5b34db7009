"""The unit of a time column: stated, or told from its values."""

import numpy as np

from oschw.errors import InputError
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.table import Column, Table
from oschw.trajectory.units import SECONDS, split_title, unit_of, words_of


def time_unit_of(time: Column, table: Table, options: ReadOptions) -> tuple[str, bool]:
    """The unit of a time column, and whether it is only assumed."""
    if time.kind != "number":
        return "s", False
    words = [unit_of(word) for word in words_of(time.name)]
    spelled = next((unit for unit in reversed(words) if unit in SECONDS), None)
    title_unit = unit_of(time.unit) or time.unit
    if stated := options.time_unit or (title_unit if title_unit in SECONDS else None):
        return stated, False
    # An unread `µs` must not pass for its last letter.
    if "\ufffd" in time.name + time.unit or (time.unit and not spelled) or _has_brackets(time.name):
        title = f"{time.name} ({time.unit})".strip() if time.unit else time.name
        raise InputError(
            f"{table.origin}: the unit of time in {title!r} is none of {', '.join(SECONDS)}; "
            "give it with --time-unit"
        )
    if stated := spelled or table.time_unit:
        return stated, False
    first = time.values[0]
    for unit in ("ms", "us", "ns"):  # counted from 1970
        if 1e9 < first * SECONDS[unit] < 4e9:
            return unit, True
    if 30000 < first < 60000:  # or the days by which a spreadsheet counts dates
        seconds, thousandths = time.values * 86400, time.values * 1000
        whole = np.abs(seconds - seconds.round()).max() < 0.02
        if "date" in time.name.lower() or (
            whole and np.abs(thousandths - thousandths.round()).max() > 0.01
        ):
            return "d", True
    return "s", True


def _has_brackets(name: str) -> bool:
    """Whether a title ends in what may be a unit that is not known, as in `time (jiffies)`."""
    inside = words_of(name.replace("[", "(").partition("(")[2])
    harmless = ("utc", "gmt", "local", "rel", "relative", "abs", "absolute", "unix", "epoch")
    return (
        bool(inside)
        and not any(w in harmless or unit_of(w) in SECONDS for w in inside)
        and not split_title(name)[1]
    )
