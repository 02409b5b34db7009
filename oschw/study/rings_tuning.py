"""Fitting module by module, against tuning all modules together."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from oschw.fit.rings.assemble import control_of
from oschw.fit.rings.blend import Mix, tune_together
from oschw.fit.rings.effort import EFFORTS, Effort
from oschw.fit.rings.leaf import fit_leaf
from oschw.fit.rings.modules import Divider
from oschw.fit.rings.scales import SHORTEST, goal_of, room_of
from oschw.options.fit import FitOptions
from oschw.records import Floats
from oschw.study.rings_curves import circles, job_of, pebble, percent_off, rose
from oschw.study.section import Row, Section, panels

Gating = Literal["hard", "soft"]
CASES: tuple[tuple[Callable[[], Floats], int, Gating], ...] = (
    (pebble, 4, "hard"),
    (rose, 4, "soft"),
    (rose, 4, "hard"),
    (circles, 4, "hard"),
    (circles, 4, "soft"),
    (pebble, 4, "soft"),
    (pebble, 8, "hard"),
    (pebble, 8, "soft"),
)


def _errors(curve: Floats, modules: int, gating: Gating, effort: Effort) -> tuple[float, float]:
    """The worst error in floating point, from equal segments: before joint tuning, and after."""
    job = job_of(curve, 1)
    goal, length = goal_of(job), len(curve) // modules
    divider = Divider(goal, True, SHORTEST[gating], effort)
    pieces = [divider.piece(index * length, length) for index in range(modules)]

    def error(mix: Mix) -> float:
        return percent_off(mix.total() * room_of(job) * job.channels[0].scale, curve)

    _, windows = control_of(job, FitOptions(gating=gating), pieces)
    if gating == "soft":
        alone = [fit_leaf(window.alone(goal), 3, effort.guesses) for window in windows]
        before = Mix(windows, [leaf.played for leaf in alone])
        tuned = tune_together(alone, windows, goal, 2 * effort.sweeps)
        return error(before), error(Mix(windows, [leaf.played for leaf in tuned]))
    before = Mix(windows, [piece.leaf.played for piece in pieces])
    pieces = divider.tune_borders(pieces, above=0)
    _, windows = control_of(job, FitOptions(), pieces)
    return error(before), error(Mix(windows, [piece.leaf.played for piece in pieces]))


def joint_tuning(short: bool) -> Section:
    cases, effort = (CASES[:1], EFFORTS["draft"]) if short else (CASES, EFFORTS["normal"])
    errors = np.array([_errors(curve(), count, gating, effort) for curve, count, gating in cases])
    table: list[Row] = [
        {
            "curve": curve.__name__,
            "modules": count,
            "gates": gating,
            "module by module (%)": before,
            "tuned together (%)": after,
        }
        for (curve, count, gating), (before, after) in zip(cases, errors.tolist(), strict=True)
    ]
    figure, (axes,) = panels()
    places = np.arange(len(cases))
    axes.bar(places - 0.2, errors[:, 0], 0.4, label="module by module")
    axes.bar(places + 0.2, errors[:, 1], 0.4, label="tuned together")
    axes.set_xticks(places, [f"{c.__name__}\n{count}, {gating}" for c, count, gating in cases])
    axes.set_ylabel("worst error, % of the range")
    axes.legend()
    gains = errors[:, 0] / errors[:, 1]
    text = [
        "The paper fits each module to its own loop or segment, and leaves open what tuning the "
        "whole network adds.",
        "Each curve was cut into equal parts, with a ring of three units to each, in floating "
        "point. The pebble is a closed curve with no common point. Under hard gates modules meet "
        "only at their borders, so joint tuning moves those. Under soft gates they overlap, and "
        "each is refitted to what its neighbours leave.",
        f"Joint tuning divided the worst error by {gains.min():.2f} to {gains.max():.2f}, with a "
        f"median of {np.median(gains):.2f}.",
    ]
    return Section("Module by module, or all together", text, table, figure)
