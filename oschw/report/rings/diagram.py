"""The diagram of a circuit: its units, links, readouts and gates."""

from __future__ import annotations

from typing import Any

import numpy as np

from oschw.networks.rings import Circuit, Gate, Link, Readout, Ring
from oschw.networks.rings.circuit import Module, walk
from oschw.records import Floats

INK, FAINT = "#333333", "#bbbbbb"
RADIUS, ROW = 0.25, 1.0
MOST_DRAWN = 12
"""Past this many modules, the diagram shows only the first of them."""


def colours_of(circuit: Circuit) -> dict[str, str]:
    names = sorted((readout.name for readout in circuit.readouts), key=lambda n: (len(n), n))
    return {name: f"C{index % 10}" for index, name in enumerate(names)}


def draw_network(axes: Any, circuit: Circuit) -> None:
    """Leaf rings below, gates above them, and each control ring beside its gate."""
    shown = circuit.readouts[:MOST_DRAWN]
    size = min(8.0, 44 / len(shown))
    spots = _module_spots(circuit.output, [readout.name for readout in shown])
    centres = _ring_centres(circuit, spots)
    units = {
        unit.name: centres[ring.name] + RADIUS * _direction(index, len(ring.units))
        for ring in circuit.rings
        if ring.name in centres
        for index, unit in enumerate(ring.units)
    }
    colours = colours_of(circuit)
    for ring in (ring for ring in circuit.rings if ring.name in centres):
        read = [r.name for r in shown if ring.units[0].name in r.weights]
        _draw_ring(axes, ring, centres[ring.name], units, colours[read[0]] if read else INK, size)
    for module in (module for module in walk(circuit.output) if module.name in spots):
        spot = spots[module.name]
        if isinstance(module, Readout):
            _box(axes, spot, "Σ", colours[module.name], size)
            for name in module.weights:
                axes.plot(*np.transpose([units[name], spot]), color=FAINT, linewidth=0.6, zorder=0)
            continue
        _box(axes, spot, "gate" if module.levels == 1 else "soft", INK, size)
        for branch in (b for b in (module.high, module.low) if b.name in spots):
            _arrow(axes, spots[branch.name], spot, size, shrink=1.4)
        if module.delay or np.linalg.norm(units[module.control] - spot) > ROW:
            tag = f"{module.control}\n{module.delay} late" if module.delay else module.control
            axes.text(*spot - (0.55, 0), tag, ha="right", va="center", size=0.85 * size, color=INK)
            _arrow(axes, spot - (0.6, 0), spot, size, shrink=1.9, linestyle=":")
        else:
            _arrow(axes, units[module.control], spot, size, shrink=1.9, linestyle=":")
    top = spots[circuit.output.name]
    _arrow(axes, top, top + np.array([0, 0.45]), size, shrink=0.7)
    axes.text(*top + np.array([0, 0.45]), "output", ha="center", size=size)
    more = len(circuit.readouts) - len(shown)
    key = "arrow: excites · bar: inhibits · number: delay in samples"
    axes.set_title(
        key + (f"\n{more} more modules are not drawn" if more else ""), size=8, y=0, va="top"
    )
    points = np.array([*units.values(), *spots.values()])
    axes.update_datalim([points.min(0) - (0.2, 0.45), points.max(0) + np.array([0.2, 0.55])])
    axes.autoscale_view()
    axes.set_aspect("equal")
    axes.set_axis_off()


def _module_spots(module: Module, shown: list[str]) -> dict[str, Floats]:
    if isinstance(module, Readout):
        there = module.name in shown
        return {module.name: np.array([1.2 * shown.index(module.name), 0.7])} if there else {}
    spots = _module_spots(module.high, shown) | _module_spots(module.low, shown)
    below = np.array([spots[b.name] for b in (module.high, module.low) if b.name in spots])
    if len(below):
        spots[module.name] = np.array([below[:, 0].mean(), below[:, 1].max() + ROW])
    return spots


def _ring_centres(circuit: Circuit, spots: dict[str, Floats]) -> dict[str, Floats]:
    """A ring stands by the first module that uses it, or else at the end of the bottom row."""
    centres: dict[str, Floats] = {}
    spare = 1.2 * min(len(circuit.readouts), MOST_DRAWN)
    for ring in circuit.rings:
        names = {unit.name for unit in ring.units}
        users = [m for m in walk(circuit.output) if names & _inputs(m)]
        if users and not any(user.name in spots for user in users):
            continue
        user = next((user for user in users if user.name in spots), None)
        centre = (
            spots[user.name] - ((0.8, -0.1) if isinstance(user, Gate) else (0, 0.7))
            if user
            else None
        )
        if centre is None or any(np.allclose(centre, other) for other in centres.values()):
            centre, spare = np.array([spare, 0.0]), spare + 1.2
        centres[ring.name] = centre
    return centres


def _inputs(module: Module) -> set[str]:
    return {module.control} if isinstance(module, Gate) else set(module.weights)


def _direction(index: int, count: int) -> Floats:
    angle = 2 * np.pi * index / count + (np.pi / 2 if count > 2 else 0)
    return np.array([np.cos(angle), np.sin(angle)])


def _draw_ring(
    axes: Any, ring: Ring, centre: Floats, units: dict[str, Floats], colour: str, size: float
) -> None:
    axes.text(
        *centre - (0, RADIUS + 0.1), ring.name, ha="center", va="top", size=size, color=colour
    )
    for unit in ring.units:
        axes.plot(*units[unit.name], "o", color=colour, markersize=1.15 * size)
        for link in (link for link in unit.links if link.source in units):
            _draw_link(axes, link, units[link.source], units[unit.name], len(ring.units), size)


def _draw_link(axes: Any, link: Link, start: Floats, end: Floats, count: int, size: float) -> None:
    if np.allclose(start, end):  # a unit that feeds itself
        start, end = start + np.array([0.06, 0.06]), end + np.array([-0.06, 0.06])
    bend = 0.6 if count <= 2 else 0.25
    head = "-|>" if link.weight > 0 else "|-|, widthA=0, widthB=0.35"
    _arrow(axes, start, end, size, arrowstyle=head, connectionstyle=f"arc3, rad={bend}")
    if link.delay:
        along = end - start
        outward = np.array([along[1], -along[0]])
        place = (start + end) / 2 + outward * (bend / 2 + 0.08 / np.linalg.norm(along))
        axes.text(*place, str(link.delay), ha="center", va="center", size=0.85 * size, color=INK)


def _arrow(
    axes: Any, start: Floats, end: Floats, size: float, shrink: float = 0.9, **style: str
) -> None:
    look = {"arrowstyle": "-|>", "color": INK, "linewidth": 0.9, "mutation_scale": size}
    gaps = {"shrinkA": 0.7 * size, "shrinkB": shrink * size}
    axes.annotate("", end, start, arrowprops=look | gaps | style, zorder=1)


def _box(axes: Any, spot: Floats, text: str, colour: str, size: float) -> None:
    frame = {"boxstyle": "round", "facecolor": "white", "edgecolor": colour}
    axes.text(*spot, text, ha="center", va="center", size=size, color=colour, bbox=frame)
