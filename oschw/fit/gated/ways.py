"""The ways through one segment of one track: the likely levels, and what each would cost."""

from typing import NamedTuple

import numpy as np
from numba import njit

from oschw.fit.gated.steering import ONE
from oschw.networks.gated import module
from oschw.records import Floats, Integers

tick = njit(inline="always")(module.tick)

ORDER, HELD, SHIFT0, SHIFT1, SPRING, ODD, LIMIT = range(7)
"""The columns of `Course.shapes`. A level u has -limit <= u < limit."""
PRICED = 32
"""`prices` covers levels, and changes of level, from -PRICED up; larger ones are extrapolated."""
SUNK = 0.25
"""The weight of past error. It cannot end a path any more, but it keeps the mean error small."""
WAYS = 4
"""Levels tried from each state: the three nearest the best real one, and zero."""


class Course(NamedTuple):
    """What the beam must follow. Up to `seeds`, the first axis is the track."""

    low: Integers
    high: Integers
    sums: Floats
    gains: Floats
    costs: Floats
    shapes: Integers
    prices: Floats
    seeds: Integers
    durations: Integers
    duration_prices: Floats
    steps: int
    """In a tick."""
    spacing: int
    """Ticks between the places where the gates may turn."""


class Ways(NamedTuple):
    """For each track, the states that one segment can reach, the best first."""

    states: Integers
    """(track, WAYS, 4): x0, x1, x2 and the level."""
    costs: Floats
    """(track, WAYS, 2): what each costs, and its cost to go."""
    counts: Integers


class Leg(NamedTuple):
    """A segment that the beam tries."""

    place: int
    choice: int
    ticks: int
    end: int
    """The place where it ends."""


@njit(inline="always")
def propose(course: Course, ways: Ways, c: int, state: Integers, leg: Leg) -> None:
    """Keep the likely levels whose last tick is in bounds. Their costs leave out the error."""
    shapes, gains, steps = course.shapes, course.gains, course.steps
    order, limit, last = (
        shapes[c, ORDER],
        shapes[c, LIMIT],
        leg.place * course.spacing + leg.ticks - 1,
    )
    shift0, shift1, spring = shapes[c, SHIFT0], shapes[c, SHIFT1], shapes[c, SPRING]
    ideal = gains[c, leg.place, leg.choice, ONE]
    for k in range(3):
        ideal += gains[c, leg.place, leg.choice, k] * state[k]
    nearest = int(min(max(np.rint(ideal), -limit), limit - 1))
    ways.counts[c] = 0
    for way in range(WAYS - (abs(nearest) < 2)):
        level = nearest + way - 1 if way < 3 else 0
        x0, x1, x2, drive = _opened(shapes, c, state, level)
        if order + shapes[c, HELD] <= 2:  # a straight line, which is one long tick
            x0 = tick(x0, x1, x2, drive, order, steps * (leg.ticks - 1), shift0, shift1, 0)[2]
        else:
            for _ in range(leg.ticks - 1):
                x0, x1, x2 = tick(x0, x1, x2, drive, order, steps, shift0, shift1, spring)[2:]
        value, slope, x0, x1, x2 = tick(x0, x1, x2, drive, order, steps, shift0, shift1, spring)
        if -limit <= level < limit and _ends_inside(course, c, last, value, slope):
            cost = _price(course.prices, c, 0, level) + _price(
                course.prices, c, 1, level - state[3]
            )
            add_way(ways, c, (x0, x1, x2, level), cost, to_go(course.costs, c, leg.end, x0, x1, x2))


@njit(inline="always")
def confirm(course: Course, ways: Ways, c: int, state: Integers, leg: Leg, slack: float) -> int:
    """Play the ways within `slack` of the best. Keep those that stay in bounds, with their error.

    Returns the ticks played.
    """
    shapes, sums, steps, start = (
        course.shapes,
        course.sums,
        course.steps,
        leg.place * course.spacing,
    )
    order, shift0, shift1 = shapes[c, ORDER], shapes[c, SHIFT0], shapes[c, SHIFT1]
    spring, most = shapes[c, SPRING], score(ways, c, 0) + slack
    count, ways.counts[c], work = ways.counts[c], 0, 0
    for way in range(count):
        level = ways.states[c, way, 3]
        x0, x1, x2, drive = _opened(shapes, c, state, level)
        error, t, inside = 0.0, start, score(ways, c, way) < most
        while inside and t < start + leg.ticks:
            value, slope, x0, x1, x2 = tick(x0, x1, x2, drive, order, steps, shift0, shift1, spring)
            inside = _inside(course, c, t, value, slope)
            v, s = float(value), float(slope)
            error += v * (sums[c, t, 0] * v + 2 * (sums[c, t, 1] * s - sums[c, t, 3]))
            error += s * (sums[c, t, 2] * s - 2 * sums[c, t, 4]) + sums[c, t, 5]
            t += 1
        work += t - start
        if inside:
            cost = ways.costs[c, way, 0] + SUNK * error
            add_way(ways, c, (x0, x1, x2, level), cost, ways.costs[c, way, 1])
    return work


@njit(inline="always")
def score(ways: Ways, c: int, way: int) -> float:
    return float(ways.costs[c, way, 0] + ways.costs[c, way, 1])


@njit(inline="always")
def add_way(ways: Ways, c: int, state: tuple[int, ...], cost: float, ahead: float) -> None:
    states, costs, way = ways.states, ways.costs, ways.counts[c]
    ways.counts[c] += 1
    if way and cost + ahead < score(ways, c, 0):  # the best stays first
        for k in range(4):
            states[c, way, k] = states[c, 0, k]
        costs[c, way, 0], costs[c, way, 1], way = costs[c, 0, 0], costs[c, 0, 1], 0
    for k in range(4):
        states[c, way, k] = state[k]
    costs[c, way, 0], costs[c, way, 1] = cost, ahead


@njit(inline="always")
def to_go(costs: Floats, c: int, place: int, x0: int, x1: int, x2: int) -> float:
    form, a, b, d = costs[c, place], float(x0), float(x1), float(x2)
    return float(
        a * (form[0, 0] * a + 2 * (form[0, 1] * b + form[0, ONE]))
        + b * (form[1, 1] * b + 2 * (form[1, 2] * d + form[1, ONE]))
        + d * (form[2, 2] * d + 2 * (form[0, 2] * a + form[2, ONE]))
    )


@njit(inline="always")
def _opened(shapes: Integers, c: int, state: Integers, level: int) -> tuple[int, int, int, int]:
    """x0, x1, x2 and the drive, as a segment starts."""
    order, drive = shapes[c, ORDER], (level << shapes[c, ODD]) + shapes[c, ODD]
    if shapes[c, HELD]:
        return state[0], state[1], state[2], drive
    return state[0], state[1] + drive * (order == 2), state[2] + drive * (order == 3), 0


@njit(inline="always")
def _ends_inside(course: Course, c: int, t: int, value: int, slope: int) -> bool:
    end, far = np.uint64((t + 1) * course.steps - 1), value + (course.steps - 1) * slope
    return bool((far - course.low[c, end]) | (course.high[c, end] - far) >= 0)


@njit(inline="always")
def _inside(course: Course, c: int, t: int, value: int, slope: int) -> bool:
    """Whether a tick's line keeps its bounds. Most that leave them have done so by its end."""
    if not _ends_inside(course, c, t, value, slope):
        return False
    signs = 0
    for step in range(np.uint64(t * course.steps), np.uint64((t + 1) * course.steps - 1)):
        signs |= (value - course.low[c, step]) | (course.high[c, step] - value)
        value += slope
    return signs >= 0


@njit(inline="always")
def _price(prices: Floats, c: int, kind: int, level: int) -> float:
    near = min(max(level, -PRICED), PRICED - 1)
    beyond = np.log2(level / near) / 2 if level != near else 0.0
    return float(prices[c, kind, near + PRICED] + beyond)
