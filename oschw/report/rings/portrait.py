"""The phase portrait of a network of rings."""

from __future__ import annotations

from typing import Any

import numpy as np

from oschw.networks.rings import Rings, simulate
from oschw.records import Floats, Integers
from oschw.report.rings.diagram import FAINT, colours_of
from oschw.spec import Job


def draw_portrait(axes: Any, network: Rings, job: Job, codes: Integers) -> None:
    """The first two channels, or one against its slope. Each module has its colour."""
    names = [channel.name for channel in job.channels[:2]]

    def plane(values: Floats) -> Floats:
        if len(job.channels) > 1:
            return values[:, :2]
        return np.column_stack([values[:, 0], np.gradient(values[:, 0])])

    target, played = plane(job.target), plane(job.to_values(codes))
    closed = np.vstack([target, target[:1]]) if job.periodic else target
    axes.plot(*closed.T, color=FAINT, linewidth=3, label="target", zorder=1)
    shares, colours = simulate(network.real, job.samples).shares, colours_of(network.fixed)
    loudest = np.argmax([shares[name] for name in colours], axis=0)
    shades = np.array(list(colours.values()))[loudest]
    axes.scatter(*played.T, s=7, c=shades, linewidths=0, label="core", zorder=2)
    axes.set_xlabel(names[0], parse_math=False)
    axes.set_ylabel(names[1] if len(names) > 1 else "change per sample", parse_math=False)
    if len(names) > 1 and job.channels[0].scale == job.channels[1].scale:
        axes.set_aspect("equal", adjustable="datalim")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, fontsize=8, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
