"""A trajectory: channels against time, ready to be sampled at any rate."""

from dataclasses import dataclass

import numpy as np

from oschw.records import Floats, Integers
from oschw.trajectory import noise
from oschw.trajectory.interpolation import interpolate, interpolate_periodic
from oschw.trajectory.limits import MAX_VALUES, require
from oschw.trajectory.table import Curve, place


@dataclass(frozen=True, eq=False)
class Trajectory:
    name: str
    names: tuple[str, ...]
    units: tuple[str, ...]
    """Of each channel, or empty if the file states none. Angles are `deg` or `rad`."""
    values: Floats
    """(rows, channels)."""
    periodic: bool
    duration: float | None
    """Seconds of one period, or from the first row of a run to its last."""
    phases: Floats | None = None
    """Of each row, where 1 is the whole duration; None if the rows are evenly spaced."""
    rise: Floats | None = None
    """What each channel gains in a period, and loses in one jump as the next begins."""
    curve: Curve | None = None
    """The exact shape, if the rows only sample it."""
    origin: str = "trajectory"
    lines: Integers | None = None
    full_scale: float | None = None
    """The value at the end of the file's own word, if it has one."""

    @property
    def rows(self) -> int:
        return len(self.values)

    @property
    def row_phases(self) -> Floats:
        even = np.arange(self.rows) / max(self.rows - (not self.periodic), 1)
        return even if self.phases is None else self.phases

    def resample(self, samples: int, cycles: int = 1) -> Floats:
        """(samples, channels): whole periods without their end point, or a run with both ends."""
        count = samples * len(self.names)
        require(self.origin, count, MAX_VALUES, "values", "give fewer --samples or --columns")
        steps, own = (samples, self.rows) if self.periodic else (max(samples - 1, 1), self.rows - 1)
        ticks = np.arange(samples) * cycles % steps if self.periodic else np.arange(samples)
        if self.curve:
            return self.curve(ticks / steps)
        if self.phases is None and not (ticks * own % steps).any():
            return self.values[ticks * own // steps]
        if not self.periodic:
            return interpolate(self.row_phases, self.values, ticks / steps)
        rise = np.zeros(len(self.names)) if self.rise is None else self.rise
        return interpolate_periodic(self.row_phases, self.values, ticks / steps, rise)

    def noise(self) -> Floats:
        """How far noise takes each channel at worst, in its own units."""
        if self.curve:
            return np.zeros(len(self.names))
        return noise.amplitude(self.values, self.phases)

    def locate(self, channel: int, value: float) -> str:
        """Where a channel comes nearest to `value`, such as `walk.csv, line 12`."""
        row = int(np.abs(self.values[:, channel] - value).argmin())
        return place(self.origin, self.lines, row)
