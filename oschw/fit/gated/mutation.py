"""Random changes to a plan, led by how its trial went."""

import math
from dataclasses import replace
from random import Random

from oschw.fit.gated.plans import FORMS, Plan, Style, timing_of
from oschw.fit.gated.results import Trial
from oschw.networks.gated import Timing
from oschw.networks.gated.timer import timer_of
from oschw.spec import Job

_MOST_DURATIONS = 16
_TIMING_MOVES = (*["stretch", "nudge", "tick"] * 2, *["trade"] * 3, "more", "fewer")
_SHARING_MOVES = ("gap", "gap", "strides")


def mutate(parent: Trial, job: Job, slowness: list[int], random: Random) -> Plan:
    """One to three changes. `slowness` says what spring would suit each track."""
    plan = parent.plan
    for _ in range(random.choice((1, 1, 2, 2, 3))):
        kind = random.random()
        if kind < 0.5:
            plan = _retimed(plan, parent, job, random)
        elif kind < 0.88:
            plan = _restyled(plan, parent, slowness, random)
        elif kind < 0.95:
            plan = replace(plan, care=min(max(plan.care * random.choice((0.5, 2)), 0.5), 64))
        else:
            plan = replace(plan, salt=random.randrange(1000))
    return plan


def _retimed(plan: Plan, parent: Trial, job: Job, random: Random) -> Plan:
    """Few sets of durations are cheap to time, so a move may be the best of several draws."""
    old, styles = plan.timing, plan.styles
    move = random.choice(_TIMING_MOVES + _SHARING_MOVES * bool(old.slot))
    uses = parent.uses(old)
    draws = [_mutate_timing(old, move, uses, job, random) for _ in range(random.choice((1, 3, 6)))]
    new = min(draws, key=lambda draw: (draw == old, timer_of(draw).cells))
    if random.random() < 0.5:  # longer segments need finer levels
        longer = math.log2(new.tick * new.durations[-1] / (old.tick * old.durations[-1]))
        styles = tuple(style.regrained(-round(style.degree * longer)) for style in styles)
    return replace(plan, timing=new, styles=styles)


def _restyled(plan: Plan, parent: Trial, slowness: list[int], random: Random) -> Plan:
    """Channels with their own levels keep a change only where it helps, so all may try it."""
    alone = len(plan.timing.durations) > 1 and random.random() < 0.5
    styles, draw = list(plan.styles), random.random()
    for i in [random.randrange(len(styles))] if alone else range(len(styles)):
        used_bits = parent.tracks[i].level_bits
        styles[i] = _mutate_style(styles[i], plan.timing, used_bits, slowness[i], Random(draw))
    return replace(plan, styles=tuple(styles))


def _mutate_timing(
    timing: Timing, move: str, uses: list[float], job: Job, random: Random
) -> Timing:
    """`uses` are the segments that have each duration."""
    tick, durations, strides = timing.tick, list(timing.durations), timing.strides
    gap = timing.gap(job) if timing.slot else None
    index, sign = random.randrange(len(durations)), random.choice((-1, 1))

    def newcomer() -> int:
        (busy,) = random.choices(timing.durations, [count + 1 for count in uses])
        return max(round(busy * 2 ** random.uniform(-0.8, 1)), 1)

    by_use = sorted(durations, key=lambda d: (uses[durations.index(d)] + 1) * random.uniform(1, 3))
    if move == "stretch":
        factor = random.choice((0.7, 0.85, 1.15, 1.3, 1.5, 2))
        kept = index * (sign > 0)
        durations[kept:] = [round(d * factor + random.uniform(-0.4, 0.4)) for d in durations[kept:]]
    elif move == "nudge":
        durations[index] += sign * random.randint(1, max(durations[index] // 4, 1))
    elif move == "trade":
        durations = [*by_use[1:], newcomer()]
    elif move == "tick":
        tick = round(tick * random.choice((1.5, 2) if strides else (2,)) ** sign)
    elif move == "more":  # up to a power of two, since twice as many cost one more bit
        count = min(1 << len(durations).bit_length(), _MOST_DURATIONS)
        durations = list(dict.fromkeys(durations + [newcomer() for _ in range(4 * count)]))[:count]
    elif move == "fewer":
        durations = by_use[
            -max(random.choice((len(by_use) - 1, 1 << timing.choice_bits >> 1)), 1) :
        ]
    elif move == "gap" and gap is not None:
        gap = round(gap * random.uniform(0.6, 1.5)) + 2 * sign - 1
    elif move == "strides":
        strides = not strides
    blur = 0.4 * tick * (move == "tick")
    lengths = [ticks * timing.tick + random.uniform(-blur, blur) for ticks in durations]
    return timing_of(job, tick, lengths, gap, strides)


def _mutate_style(
    style: Style, timing: Timing, used_bits: int, slowness: int, random: Random
) -> Style:
    sign = random.choice((-1, 1))
    moves = ["grain", "grain", "grain", "bits", "bits", "odd", "form"]
    moves += ["shift0"] * 3 * (style.order > 1) + ["shift1"] * 2 * (style.order > 2)
    move = random.choice(moves + ["spring"] * (style.degree > 1 and not timing.slot))
    if move == "grain":
        return style.regrained(random.choice((-1, 1, 1)))
    if move == "bits":
        return replace(style, level_bits=max(used_bits + random.choice((-1, -1, 0, 1)), 1))
    if move == "odd":
        return replace(style, odd=not style.odd)
    if move == "shift0":
        return replace(style, shift0=max(style.shift0 + sign, 0))
    if move == "shift1":
        return replace(style, shift1=max(style.shift1 + sign, 0))
    if move == "spring":
        return replace(
            style,
            slowness=0 if style.slowness and sign < 0 else max(slowness + random.randint(-1, 1), 1),
        )
    order, held = random.choice(FORMS)
    length = timing.tick * timing.durations[(len(timing.durations) - 1) // 2]
    grain = style.grain + round((style.degree - order + (not held)) * math.log2(length))
    return Style(order, held, grain, shift0=style.shift0)
