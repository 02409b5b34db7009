"""Linear-quadratic steering of a module: which level is best, and what a state will cost.

Without its rounding a module is linear in z = (x0, x1, x2, level, 1). A backward Riccati pass
gives, at each place where the gates may turn, the squared error still to come as a quadratic form
in z. Here a level that is not held is added at the start of a segment, which is the same as at the
end of the one before.
"""

from functools import lru_cache

import numpy as np
from numba import njit

from oschw.networks.gated.module import Shape, real_tick
from oschw.records import Floats, Integers

LEVEL, ONE = 3, 4


@lru_cache(maxsize=4096)
def dynamics(shape: Shape, steps: int, floored: bool) -> Floats:
    """(12, 5): a tick's matrix, the matrix that starts a segment, and the rows of x0 and its slope.

    With `floored`, shifts lose what they lose on average.
    """
    tick, start, rows = np.eye(5), np.eye(5), np.zeros((2, 5))
    drive = np.array([0, 0, 0, 2, 1] if shape.odd else [0, 0, 0, 1, 0], float)
    for k, x in enumerate(np.eye(5)):
        after = real_tick(x[0], x[1], x[2], drive[k] * shape.held, shape, steps)
        rows[:, k], tick[:3, k] = after[:2], after[2:]
    if not shape.held:
        start[shape.order - 1] += drive
    if floored:
        lost0, lost1, lost_spring = (
            (1 - 0.5**s) / 2 for s in (shape.shift0, shape.shift1, shape.spring)
        )
        rows[1, ONE] -= lost0
        tick[:2, ONE] += -steps * lost0, lost_spring - lost1
    return np.vstack([tick, start, rows])


@njit(cache=True, nogil=True)
def moments(want: Floats, weight: Floats, steps: int) -> Floats:
    """For each tick, the sums that give the weighted squared error of any straight line."""
    sums = np.zeros((len(want) // steps, 6))
    for t in range(len(sums)):
        for j in range(steps):
            w, y = weight[t * steps + j], want[t * steps + j]
            sums[t, 0] += w
            sums[t, 1] += w * j
            sums[t, 2] += w * j * j
            sums[t, 3] += w * y
            sums[t, 4] += w * y * j
            sums[t, 5] += w * y * y
    return sums


@njit(cache=True, nogil=True)
def steer(
    sums: Floats, model: Floats, durations: Integers, spacing: int, ahead: Integers, effort: float
) -> tuple[Floats, Floats]:
    """The best level's gains (place, duration, 5) and the cost to go (place, 5, 5).

    Places are `spacing` ticks apart, and the last is where the closing one-step segment starts.
    The cost to go takes the segment from place p to last `ahead[p]` ticks; 0 means that none
    starts there. A level u costs `effort` * u**2.
    """
    last = len(ahead) - 1
    gains, costs = np.zeros((last + 1, len(durations), 5)), np.zeros((last + 2, 5, 5))
    lines, maps = _responses(model, durations[-1], spacing)
    form, whole = np.empty((5, 5)), np.empty((5, 5))
    for place in range(last, -1, -1):
        if not ahead[place]:
            continue
        form[:] = 0.0
        form[LEVEL, LEVEL], choice = effort, 0
        for ticks in range(1, min(durations[-1], max((last - place) * spacing, 1)) + 1):
            # A gain needs only the level's row of the form.
            first, stop = (0, 5) if ticks <= ahead[place] else (LEVEL, LEVEL + 1)
            _add_error(form, first, stop, lines, ticks - 1, sums, place * spacing + ticks - 1)
            allowed, usual = place == last or ticks == durations[choice], ticks == ahead[place]
            if not (allowed or usual):
                continue
            span = ticks // spacing * (place < last)  # nothing follows the last place
            for i in range(0 if usual else LEVEL, 5 if usual else LEVEL + 1):
                _add_row_to_go(
                    whole, form, i, costs, place + span if span else last + 1, maps, span
                )
            if allowed:
                for i in range(5):
                    gains[place, choice, i] = -whole[LEVEL, i] / whole[LEVEL, LEVEL]
                choice += 1
            if usual:
                _minimize(whole, LEVEL, costs[place])
    return gains, costs


@njit(cache=True, nogil=True)
def seed_states(cost: Floats, order: int, count: int, spread: float, salt: int) -> Floats:
    """States around the cheapest. With a spread they are whole numbers, rounded from the top down,
    so that each register makes up for the rounding of those above it."""
    forms = np.zeros((4, 5, 5))
    for i in range(5):
        for j in range(5):
            forms[0, i, j] = cost[i, j]
    for k in range(order):
        # A short target may leave a register free, or by rounding even less than free.
        forms[k, k, k] = max(forms[k, k, k], 0.0) + 1e-12 * abs(cost[k, k]) + 1e-30
        _minimize(forms[k], k, forms[k + 1])
    states = np.zeros((count, 3))
    for n in range(count):
        for k in range(order - 1, -1, -1):
            pull = forms[k, k, ONE]
            for above in range(k + 1, order):
                pull += forms[k, k, above] * states[n, above]
            states[n, k] = -pull / forms[k, k, k]
            if spread:
                even = ((n + salt * count) * 0.8191725134 ** (k + 1) + 0.5) % 1  # low discrepancy
                reach = min(spread / np.sqrt(forms[k, k, k]), 256.0) + 0.5
                states[n, k] = np.rint(states[n, k] + (2 * even - 1) * reach)
    return states


@njit(cache=True, nogil=True)
def _responses(model: Floats, ticks: int, spacing: int) -> tuple[Floats, Floats]:
    """From z as a segment starts: x0 and its slope on each tick, and z at each later place."""
    lines, maps = np.zeros((ticks, 2, 5)), np.zeros((ticks // spacing + 1, 5, 5))
    now = model[5:10].copy()
    for t in range(ticks):
        before, now = now, np.zeros((5, 5))
        for k in range(5):
            for j in range(5):
                for i in range(2):
                    lines[t, i, j] += model[10 + i, k] * before[k, j]
                for i in range(5):
                    now[i, j] += model[i, k] * before[k, j]
                    maps[(t + spacing) // spacing, i, j] = now[i, j]
    return lines, maps


@njit(inline="always")
def _add_error(
    form: Floats, first: int, stop: int, lines: Floats, line: int, sums: Floats, t: int
) -> None:
    """Add the squared error of tick t to some rows of `form`."""
    for i in range(first, stop):
        x0, slope = lines[line, 0, i], lines[line, 1, i]
        by_x0, by_slope = sums[t, 0] * x0 + sums[t, 1] * slope, sums[t, 1] * x0 + sums[t, 2] * slope
        if i == ONE:
            by_x0, by_slope = by_x0 - sums[t, 3], by_slope - sums[t, 4]
        for j in range(5):
            form[i, j] += by_x0 * lines[line, 0, j] + by_slope * lines[line, 1, j]
        form[i, ONE] -= sums[t, 3] * x0 + sums[t, 4] * slope


@njit(inline="always")
def _add_row_to_go(
    out: Floats, form: Floats, i: int, costs: Floats, end: int, maps: Floats, span: int
) -> None:
    """Row i of out = form + M' costs[end] M, where M is maps[span]."""
    for j in range(5):
        out[i, j] = form[i, j]
    for k in range(5):
        weight = 0.0
        for m in range(5):
            weight += maps[span, m, i] * costs[end, m, k]
        for j in range(5):
            out[i, j] += weight * maps[span, k, j]


@njit(cache=True, nogil=True)
def _minimize(form: Floats, k: int, out: Floats) -> None:
    """The form that is left when z[k] takes its best value."""
    for i in range(5):
        share = form[k, i] / form[k, k]
        for j in range(i, 5):
            out[i, j] = out[j, i] = 0.0 if k in (i, j) else form[i, j] - share * form[k, j]
    out[ONE, ONE] = 0.0  # the same for every state
