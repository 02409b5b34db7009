"""Files to a Trajectory: readers, period finding, resampling.

A reader in `formats` gives a Table. `recording` picks its channels and its time, and `loading`
takes the cycle and settles the ends.
"""

from oschw.trajectory.inspection import Inspection, Survey, inspect, survey
from oschw.trajectory.loading import load
from oschw.trajectory.model import Trajectory
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.recording import Source

__all__ = [
    "Inspection",
    "ReadOptions",
    "Source",
    "Survey",
    "Trajectory",
    "inspect",
    "load",
    "survey",
]
