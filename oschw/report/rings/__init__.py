"""A picture of a network of rings, beside its phase portrait."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oschw.networks.rings import Rings
from oschw.records import Integers
from oschw.report.rings.diagram import draw_network
from oschw.report.rings.portrait import draw_portrait
from oschw.spec import Job

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw(figure: Figure, network: Rings, job: Job, codes: Integers | None = None) -> None:
    """The portrait is of `codes`, such as a simulator's; by default, of the integer model."""
    diagram, portrait = figure.subplots(1, 2, width_ratios=(3, 2))
    draw_network(diagram, network.fixed)
    draw_portrait(portrait, network, job, network.play(job) if codes is None else codes)
