"""The picture of `oschw inspect --plot`: the rows, and what would be played."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.records import Floats
from oschw.report.plot import envelope
from oschw.text import visible
from oschw.trajectory import Survey
from oschw.trajectory.units import SECONDS, seconds_text

MOST_PANELS = 8
_POINTS = 4000
_MOST_CYCLES = 60
_READ, _PLAYED = "#7a869a", "#d1495b"
_MARK = "oschw inspect"
"""In a picture's metadata, so that only a picture made here is ever replaced."""
_METADATA = {".png": "Software", ".svg": "Creator", ".pdf": "Creator"}


def save_plot(survey: Survey, path: str) -> None:
    import matplotlib

    file = Path(path)
    if (suffix := file.suffix.lower()) not in _METADATA:
        raise InputError(f"--plot {path}: the name must end in .png, .svg or .pdf")
    try:
        if file.exists() and _MARK.encode() not in file.read_bytes():
            raise InputError(f"--plot {path}: oschw did not write this file; give another name")
        # A channel's name is text, not TeX, and may be in a script that the font lacks.
        with (
            matplotlib.rc_context({"text.parse_math": False, "font.size": 9}),
            warnings.catch_warnings(action="ignore", category=UserWarning),
        ):
            figure(survey).savefig(file, dpi=110, metadata={_METADATA[suffix]: _MARK})
    except OSError as error:
        raise InputError(f"--plot {path}: {error.strerror}; give another path") from error
    log.info(f"Wrote {path}.")


def figure(survey: Survey) -> Any:
    """The widest channels: the rows beside what would be played, and the cycles overlaid."""
    from matplotlib.figure import Figure

    recording, facts = survey.recording, survey.facts
    ranges = np.ptp(recording.values, axis=0)
    shown = sorted(np.argsort(-ranges, kind="stable")[:MOST_PANELS])
    has_cycles = len(survey.starts) > 2 or facts.channels[0].spread is not None
    is_outline = [name.lower() for name in recording.names] == ["x", "y"] and not has_cycles
    sides = 1 + (has_cycles or is_outline)
    picture = Figure(figsize=(11, 1.5 + 1.3 * max(len(shown), 2)), layout="constrained")
    grid = picture.add_gridspec(len(shown), sides, width_ratios=[2, 1][:sides])
    part = f"; the {len(shown)} widest of {len(ranges)} channels" * (len(shown) < len(ranges))
    picture.suptitle(visible(f"{recording.name}: {facts.rows:,} rows{part}"))

    timing = recording.timing
    unit = seconds_text(timing.span or timing.step).split()[1] if timing.timed else "row"
    scale = SECONDS.get(unit, 1.0)
    played = survey.trajectory.resample(_POINTS // 2)
    phases = np.linspace(0, 1, len(played), endpoint=not facts.periodic)
    is_mean = facts.channels[0].spread is not None
    for panel, k in enumerate(shown):
        axes = picture.add_subplot(grid[panel, 0])
        values, channel = recording.values[:, k], facts.channels[k]
        times, heights = envelope(timing.positions / scale, values, _POINTS // 2)
        axes.plot(
            times,
            heights,
            "o" if facts.rows <= 150 else "-",
            color=_READ,
            lw=0.8,
            ms=3,
            label="rows",
        )
        if not is_mean and (facts.rows <= _POINTS // 4 or recording.curve):
            axes.plot(
                phases * survey.length / scale, played[:, k], color=_PLAYED, lw=1, label="as played"
            )
        if has_cycles and len(survey.starts) <= _MOST_CYCLES:
            for start in survey.starts:
                axes.axvline(start / scale, color="0.85", lw=0.7, zorder=0)
        axes.set_title(
            visible(channel.name + f" ({channel.unit})" * bool(channel.unit)), loc="left"
        )
        if panel == 0:
            axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False)
        if panel == len(shown) - 1:
            axes.set_xlabel(f"time ({unit})" if timing.timed else "row")
        if has_cycles:
            axes = picture.add_subplot(grid[panel, 1])
            _overlay(axes, survey, values)
            if is_mean:
                axes.plot(phases, played[:, k], color=_PLAYED, lw=1.5)
            if panel == 0:
                axes.set_title("the cycles, and their mean" if is_mean else "the cycles")
            if panel == len(shown) - 1:
                axes.set_xlabel("share of the cycle")
    if is_outline:
        axes = picture.add_subplot(grid[:, 1], aspect="equal", xlabel="x", ylabel="y")
        axes.plot(*played.T, ".", color=_PLAYED, ms=1.5)
    return picture


def _overlay(axes: Any, survey: Survey, values: Floats) -> None:
    starts, phases = survey.starts, np.linspace(0, 1, 400)
    for k in np.unique(np.linspace(0, len(starts) - 2, _MOST_CYCLES).astype(int)):
        at = starts[k] + phases * (starts[k + 1] - starts[k])
        cycle = np.interp(at, survey.recording.timing.positions, values)
        axes.plot(phases, cycle, color=_READ, lw=0.6, alpha=0.5)
