"""Fit the modules of some tracks to one timing: steer them, run the beam, and weigh the result."""

import math
from functools import cache

import numpy as np
from numba import njit

from oschw.fit.gated import steering
from oschw.fit.gated.plans import FREE, Plan, Style
from oschw.fit.gated.results import Fitted
from oschw.fit.gated.tracks import Track
from oschw.fit.gated.ways import HELD, ODD, ORDER, SHIFT0, SHIFT1, SPRING, Course, tick
from oschw.networks.gated import Shape, Timing, cost
from oschw.networks.gated.module import to_codes
from oschw.networks.gated.registers import Width
from oschw.records import Floats, Integers

MAX_BIAS = 0.25
"""A channel's mean error, as a share of its tolerance. Half an LSB is always allowed."""


def course_of(
    plan: Plan,
    tracks: list[Track],
    styles: list[Style],
    prices: list[Floats],
    duration_prices: Floats,
    seeds: int,
) -> Course | None:
    """None if some sample's tolerance lies wholly between two values of x0."""
    timing, rows = plan.timing, []
    durations, spacing = np.array(timing.durations), math.gcd(*timing.durations)
    usual = timing.durations[(len(durations) - 1) // 2]
    ahead = np.clip(np.arange(timing.ticks(tracks[0].job), -1, -spacing), 1, usual)
    for track, style, price in zip(tracks, styles, prices, strict=True):
        shape = style.shape(timing)
        low, high = track.bounds(shape.lsb)
        if (low > high).any():
            return None
        want, weight = track.aim(shape.lsb, floored=True)
        weight.reshape(-1, timing.tick)[:] *= _tick_weights(timing.tick) * plan.care / usual
        sums = steering.moments(want, weight, timing.tick)
        model = steering.dynamics(shape, timing.tick, True)
        effort = _effort(style, shape, usual * timing.tick, weight.max())
        gains, costs = steering.steer(sums, model, durations, spacing, ahead, effort)
        starts = steering.seed_states(costs[0], shape.order, seeds, 1.5, plan.salt)
        starts = starts.clip(-(2.0**60), 2.0**60).astype(np.int64)
        rows.append((low, high, sums, gains, costs, _numbers(shape, style), price, starts))
    by_track = (
        np.stack(column) if len(rows) > 1 else column[0][None] for column in zip(*rows, strict=True)
    )
    return Course._make((*by_track, durations, duration_prices, timing.tick, spacing))


def weigh(
    track: Track,
    style: Style,
    timing: Timing,
    lengths: Integers,
    seeds: Integers,
    levels: Integers,
    storage: cost.Storage,
) -> Fitted | None:
    """A track's module with its cells, or None if it errs too much to one side."""
    shape = style.shape(timing)
    seeds, levels = as_module(shape, seeds, levels)
    x0, ranges = _replay(_numbers(shape, style), seeds, levels, lengths, timing.tick)
    sent = x0[track.sent]
    bias = (to_codes(sent, shape.lsb) - track.codes).mean(axis=0)
    if (np.abs(bias) > np.maximum(MAX_BIAS * track.job.tolerances[track.channels], 0.500001)).any():
        return None
    widths = [Width.of(int(sent.min()), int(sent.max()), prefixed=True).bits]
    widths += [Width.of(low, high).bits for low, high in ranges.tolist()]
    low, high = int(levels.min()), int(levels.max())
    stored = Width.of(low, high, prefixed=not shape.order or low == high).bits
    cells = cost.module_cells(shape, widths[: shape.order], timing)
    cells += cost.table_cells(levels, stored, storage)
    return Fitted(style, seeds[: shape.order], levels, Width.of(min(low, -1), high).bits, cells)


def as_module(shape: Shape, seeds: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The beam adds a level that is not held at a segment's start; a module, at the end before."""
    seeds, levels = seeds.copy(), levels.copy()
    if not shape.held:
        seeds[shape.order - 1] += 2 * levels[0] + 1 if shape.odd else levels[0]
        levels = np.append(levels[1:], levels[-1])
    idle = 2 - shape.held if shape.order else 0  # these last levels act only after the last step
    if 0 < idle < len(levels):
        levels[-idle:] = levels[-idle - 1]
    return seeds, levels


@njit(cache=True, nogil=True)
def _replay(
    shape: Integers, seeds: Integers, levels: Integers, lengths: Integers, steps: int
) -> tuple[Integers, Integers]:
    """x0 at every step, and the lowest and highest x1 and x2."""
    values, step = np.empty(lengths.sum() * steps, np.int64), 0
    x0, x1, x2 = seeds[0], seeds[1], seeds[2]
    low1, high1, low2, high2 = x1, x1, x2, x2
    for segment in range(len(levels)):
        for t in range(lengths[segment]):
            low1, high1, low2, high2 = min(low1, x1), max(high1, x1), min(low2, x2), max(high2, x2)
            drive = (levels[segment] << shape[ODD]) + shape[ODD]
            drive *= shape[HELD] or t == lengths[segment] - 1
            value, slope, x0, x1, x2 = tick(
                x0, x1, x2, drive, shape[ORDER], steps, shape[SHIFT0], shape[SHIFT1], shape[SPRING]
            )
            for j in range(steps):
                values[step + j] = value + j * slope
            step += steps
    return values, np.array(((low1, high1), (low2, high2)))


def _numbers(shape: Shape, style: Style) -> Integers:
    """A row of `Course.shapes`."""
    shifts, limit = (shape.shift0, shape.shift1, shape.spring), 1 << style.level_bits - 1
    return np.array([shape.order, shape.held, *shifts, shape.odd, limit], np.int64)


@cache
def _tick_weights(steps: int) -> Floats:
    """Chebyshev's, under which the least-squares line of a tick is nearly the minimax one."""
    edges = np.clip(np.arange(-1, 2 * steps + 2, 2) / steps - 1, -1, 1)
    shares = np.diff(np.arcsin(edges)) / np.pi
    shares[0] += shares[-1]  # the end of a tick is the start of the next
    return shares[:-1].round(12)


def _effort(style: Style, shape: Shape, length: int, weight: float) -> float:
    """A level's price, as the linear model sees it. It keeps levels small across a gap."""
    reach = length**style.degree * 2.0 ** (style.grain - shape.lsb)
    slight = 1e-5 * weight * length * reach**2 * (1 if shape.order else 1e-9)
    return max(slight, 1.0 / 4**style.level_bits if shape.order and style.level_bits < FREE else 0)
