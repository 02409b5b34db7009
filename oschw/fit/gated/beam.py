"""Choose levels and durations in closed loop, on the exact integer arithmetic.

Rounding a real-valued fit fails, because the integrators add the rounding up. So a beam of exact
states moves from segment to segment, and a state that leaves the tolerance is dropped. The rest are
ranked by the table bits spent, the error so far and the error to come.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from oschw.fit.gated.ways import WAYS, Course, Leg, Ways, add_way, confirm, propose, score, to_go
from oschw.records import Floats, Integers

# The kernels allocate nothing, and counting references to their arrays would slow them.
_kernel = njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
_PROPOSAL = 3
"""The work of proposing a track's ways, in steps of about ten nanoseconds."""


class _Beam(NamedTuple):
    """Live states sit in a ring of places; the last three arrays remember every place."""

    states: Integers
    """(ring, width, track, 4): x0, x1, x2 and the last level."""
    spent: Floats
    scores: Floats
    keys: Integers
    counts: Integers
    worst: Integers
    parents: Integers
    choices: Integers
    levels: Integers


class Path(NamedTuple):
    choices: Integers
    levels: Integers
    seeds: Integers


def best_path(course: Course, width: int) -> tuple[Path | None, int]:
    """The cheapest path, if any lives to the end, and the work that it took."""
    tracks, places = len(course.low), course.gains.shape[1] + 1
    ring = int(course.durations[-1]) // course.spacing + 2
    beam = _Beam(
        states=np.zeros((ring, width, tracks, 4), np.int64),
        spent=np.zeros((ring, width)),
        scores=np.zeros((ring, width)),
        keys=np.zeros((ring, width), np.int64),
        counts=np.zeros(ring, np.int64),
        worst=np.zeros(ring, np.int64),
        parents=np.empty((places, width), np.int32),
        choices=np.empty((places, width), np.int8),
        levels=np.empty((places, width, tracks), np.int64),
    )
    ways = Ways(
        np.zeros((tracks, WAYS, 4), np.int64),
        np.zeros((tracks, WAYS, 2)),
        np.zeros(tracks, np.int64),
    )
    work, reached = _sweep(course, beam, ways)
    if reached < places - 1:
        return None, work
    slot = int(beam.scores[reached % ring, : beam.counts[reached % ring]].argmin())
    trail = np.empty((places, 1 + tracks), np.int64)
    first, seed = _trace(course, beam, slot, trail)
    return Path(trail[first:, 0].copy(), trail[first:, 1:].T.copy(), course.seeds[:, seed]), work


@_kernel
def _sweep(course: Course, beam: _Beam, ways: Ways) -> tuple[int, int]:
    """Returns the work done, and the furthest place that a state reached."""
    last, ring = course.gains.shape[1] - 1, len(beam.counts)
    for seed in range(course.seeds.shape[1]):
        for c in range(len(course.low)):
            x0, x1, x2 = (
                course.seeds[c, seed, 0],
                course.seeds[c, seed, 1],
                course.seeds[c, seed, 2],
            )
            ways.counts[c] = 0
            add_way(ways, c, (x0, x1, x2, 0), 0.0, to_go(course.costs, c, 0, x0, x1, x2))
        _offer(beam, ways, 0, 0.0, seed, 0)
    work = reached = 0
    for place in range(last + 1):
        if place > reached:
            break
        for parent in range(beam.counts[place % ring]):
            for choice in range(len(course.durations) if place < last else 1):
                ticks = course.durations[choice] if place < last else 1
                end = place + ticks // course.spacing if place < last else last + 1
                if place < last < end:
                    break
                alive, more = _extend(course, beam, ways, parent, Leg(place, choice, ticks, end))
                work += more
                if not alive:
                    break  # a longer segment would fare no better
                reached = max(reached, end * (beam.counts[end % ring] > 0))
        beam.counts[place % ring] = 0
    return work, reached


@njit(inline="always")
def _extend(course: Course, beam: _Beam, ways: Ways, parent: int, leg: Leg) -> tuple[bool, int]:
    """Offer the beam a state's ways through a segment. Gives whether any may live, and the work.

    Only a way that could enter the beam is played in full, which is where the time goes.
    """
    tracks, here, at = len(course.low), leg.place % len(beam.counts), leg.end % len(beam.counts)
    spent = beam.spent[here, parent] + course.duration_prices[leg.choice]
    full = beam.counts[at] == beam.scores.shape[1]
    slack, work = beam.scores[at, beam.worst[at]] - spent if full else np.inf, 0
    for c in range(tracks):
        propose(course, ways, c, beam.states[here, parent, c], leg)
        work += _PROPOSAL
        if not ways.counts[c]:
            return False, work
        slack -= score(ways, c, 0)
    for c in range(tracks):
        if slack <= 0:
            return True, work
        hoped = score(ways, c, 0)
        work += (
            confirm(course, ways, c, beam.states[here, parent, c], leg, slack)
            * (16 + course.steps)
            // 16
        )
        if not ways.counts[c]:
            return full, work
        slack -= score(ways, c, 0) - hoped
    return True, work + _offer(beam, ways, leg.end, spent, parent, leg.choice)


@_kernel
def _offer(beam: _Beam, ways: Ways, place: int, spent: float, parent: int, choice: int) -> int:
    """Offer the beam every track's best way, and each change of that in one track."""
    states, costs, tracks = ways.states, ways.costs, len(ways.counts)
    at, width, ahead, work = place % len(beam.counts), beam.scores.shape[1], 0.0, 0
    for c in range(tracks):
        spent += costs[c, 0, 0]
        ahead += costs[c, 0, 1]
    for changed in range(tracks):
        for way in range(min(changed, 1), ways.counts[changed]):
            cost = spent + costs[changed, way, 0] - costs[changed, 0, 0]
            total = cost + ahead + costs[changed, way, 1] - costs[changed, 0, 1]
            if beam.counts[at] == width and total >= beam.scores[at, beam.worst[at]]:
                continue
            key, work = 0, work + 1 + width // 16
            for c in range(tracks):
                for k in range(3):  # a hash, whose rare collision only loses a path
                    key = (key + states[c, way * (c == changed), k]) * 0x2545F4914F6CDD1D
            slot = _admit(beam, at, total, key)
            if slot >= 0:
                beam.spent[at, slot] = cost
                beam.parents[place, slot], beam.choices[place, slot] = parent, choice
                for c in range(tracks):
                    for k in range(4):
                        beam.states[at, slot, c, k] = states[c, way * (c == changed), k]
                    beam.levels[place, slot, c] = beam.states[at, slot, c, 3]
    return work


@njit(inline="always")
def _admit(beam: _Beam, at: int, total: float, key: int) -> int:
    """The slot that a state takes, or -1. Of two equal states, the cheaper stays."""
    scores, count, width = beam.scores, beam.counts[at], beam.scores.shape[1]
    slot = count if count < width else beam.worst[at]
    for other in range(count):
        if beam.keys[at, other] == key:
            slot = other
            break
    if slot < count and scores[at, slot] <= total:
        return -1
    scores[at, slot], beam.keys[at, slot] = total, key
    beam.counts[at] = max(count, slot + 1)
    if beam.counts[at] == width:
        worst = 0
        for other in range(1, width):
            if scores[at, other] > scores[at, worst]:
                worst = other
        beam.worst[at] = worst
    return int(slot)


@_kernel
def _trace(course: Course, beam: _Beam, slot: int, trail: Integers) -> tuple[int, int]:
    """Fill `trail` from its end with choices and levels. Returns its first row, and the seed."""
    row, place = len(trail), len(trail) - 1
    while place:
        row -= 1
        trail[row, 0] = beam.choices[place, slot]
        for c in range(len(course.low)):
            trail[row, 1 + c] = beam.levels[place, slot, c]
        slot = beam.parents[place, slot]
        place -= 1 if row == len(trail) - 1 else course.durations[trail[row, 0]] // course.spacing
    return row, beam.parents[0, slot]
