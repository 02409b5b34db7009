"""From pieces to a network: control, joint tuning, the fewest units, then whole numbers."""

from collections.abc import Iterator

import numpy as np

from oschw.errors import UnmetError
from oschw.fit.rings.blend import Mix, Window, tune_together
from oschw.fit.rings.clock import SOFT_LEVELS
from oschw.fit.rings.control import LATE, Control, design_control
from oschw.fit.rings.effort import EFFORTS, Effort
from oschw.fit.rings.integer import FixedLeaf, fix_leaf
from oschw.fit.rings.leaf import Leaf, fit_leaf, ring_of
from oschw.fit.rings.modules import ENOUGH, Divider, Piece, StuckError
from oschw.fit.rings.scales import SHORTEST, goal_of, output_shifts, room_of
from oschw.networks.rings import Readout, Rings
from oschw.options.fit import FitOptions
from oschw.progress import status
from oschw.records import Floats
from oschw.spec import Job

ENOUGH_BLENDED = 0.93


class _TooHardError(Exception):
    """One module must be cut in two."""

    def __init__(self, index: int, leaf: Leaf | None = None) -> None:
        self.index, self.leaf = index, leaf


def fit_rings(job: Job, options: FitOptions) -> Rings:
    divider = Divider(goal_of(job), job.periodic, SHORTEST[options.gating], EFFORTS[options.effort])
    try:
        pieces = divider.divide()
        while True:
            try:
                return _assemble(job, options, pieces)
            except _TooHardError as hard:
                pieces = divider.halve(pieces, hard.index, hard.leaf)
    except StuckError as stuck:
        raise _unmet(job, options, stuck) from None


def _unmet(job: Job, options: FitOptions, stuck: StuckError) -> UnmetError:
    leaf, first = stuck.piece.leaf, stuck.piece.start % job.samples
    errors = np.abs((leaf.played - leaf.stretch.goal) * leaf.stretch.share[:, None]).max(0)
    index = int(errors.argmax())
    channel = job.channels[index]
    reached = errors[index] * room_of(job)[index] * channel.scale
    tight = "" if reached > channel.tolerance else ", which leaves too little for rounding"
    hard = "--gating hard follows corners and jumps. " if options.gating == "soft" else ""
    return UnmetError(
        f"rings cannot meet this job: {stuck.reason}, and on the {stuck.piece.length} samples from "
        f"{first} the best ring is off by {reached:.3g} in {channel.name} against a tolerance of "
        f"{channel.tolerance:.3g}{tight}. {hard}--network gated meets any tolerance."
    )


def control_of(job: Job, options: FitOptions, pieces: list[Piece]) -> tuple[Control, list[Window]]:
    levels = SOFT_LEVELS if options.gating == "soft" else 1
    names = [f"module{i}" for i in range(len(pieces))]
    first, lengths = pieces[0].start, [piece.length for piece in pieces]
    if levels > 1 and len(pieces) > 1 and not job.periodic:
        # The last module blends into the first where no sample is played.
        first, lengths[0], lengths[-1] = -LATE, lengths[0] + LATE, lengths[-1] + LATE
    control = design_control(names, first, lengths, levels, options.control == "ring")
    shares = control.shares(sum(lengths))
    return control, [Window.of(shares[name], job.samples) for name in names]


def _assemble(job: Job, options: FitOptions, pieces: list[Piece]) -> Rings:
    goal, effort = goal_of(job), EFFORTS[options.effort]
    status("Designing the control rings")
    try:
        control, windows = control_of(job, options, pieces)
    except UnmetError as error:  # the lengths are too unequal
        lengths = [piece.length for piece in pieces]
        if max(lengths) < 2 * SHORTEST[options.gating]:
            raise UnmetError(f"{error}. --network gated plays any length.") from None
        raise _TooHardError(int(np.argmax(lengths))) from None
    planned = [piece.leaf for piece in pieces]
    if options.gating == "soft":
        planned = _blended(planned, windows, goal, effort)

    leaves, fixed = zip(*_fixed_in_turn(job, planned, windows, effort), strict=True)
    pairs = list(zip(fixed, leaves, strict=True))
    rings = [ring_of(whole.ring.name, leaf.rings[0]) for whole, leaf in pairs]
    readouts = [_real_readout(whole, leaf, room_of(job)) for whole, leaf in pairs]
    network = Rings(
        real=control.circuit(rings, readouts, fixed=False),
        fixed=control.circuit([f.ring for f in fixed], [f.readout for f in fixed], fixed=True),
        shifts=output_shifts(job),
    )
    low, high = job.bounds
    wrong = (network.play(job) != network.play(job).clip(low, high)).any(axis=1)
    if wrong.any():  # the integer control has opened a soft gate a stair off
        raise _TooHardError(int(np.argmax([wrong[window.rows].sum() for window in windows])))
    return network


def _fixed_in_turn(
    job: Job, leaves: list[Leaf], windows: list[Window], effort: Effort
) -> Iterator[tuple[Leaf, FixedLeaf]]:
    """Each leaf with its fewest units, and its integers, which make up for those before it."""
    goal, steps = goal_of(job), 2.0 ** np.array(output_shifts(job))
    low, high = job.bounds
    least, beyond = np.ceil(low / steps), np.ceil((high + 1) / steps)
    real = Mix(windows, [leaf.played for leaf in leaves])
    whole = Mix(windows, [leaf.played * room_of(job) / steps for leaf in leaves])
    done: list[Leaf] = []
    for index, planned in enumerate(leaves):
        status(f"Choosing the integers of ring {index + 1} of {len(leaves)}")
        stretch, names = real.stretch(index, goal), (f"leaf{index}", f"module{index}")
        bottom, top = (np.ceil(whole.needed(index, b)).astype(np.int64) for b in (least, beyond))
        smaller = fit_leaf(stretch, 2, effort.guesses, done[-4:])
        for leaf, allowed in (smaller, ENOUGH), (Leaf.of(stretch, planned.rings), 1):
            if leaf.error <= allowed and (fixed := fix_leaf(leaf, names, bottom, top - 1, effort)):
                break
        else:
            raise _TooHardError(index, leaf)
        real.played[index], whole.played[index] = leaf.played, fixed.played.astype(float)
        done.append(leaf)
        yield leaf, fixed


def _blended(leaves: list[Leaf], windows: list[Window], goal: Floats, effort: Effort) -> list[Leaf]:
    status("Tuning all rings together")
    alone = [
        fit_leaf(window.alone(goal), 3, effort.guesses, [leaf])
        for leaf, window in zip(leaves, windows, strict=True)
    ]
    tuned = tune_together(alone, windows, goal, 2 * effort.sweeps)
    worst = int(np.argmax([leaf.error for leaf in tuned]))
    if tuned[worst].error > ENOUGH_BLENDED:
        raise _TooHardError(worst, tuned[worst])
    return tuned


def _real_readout(fixed: FixedLeaf, leaf: Leaf, room: Floats) -> Readout:
    *weights, offset = (leaf.readout * room).tolist()
    return fixed.readout.replace(
        weights=dict(zip(fixed.readout.weights, weights, strict=True)), offset=offset
    )
