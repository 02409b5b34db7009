"""Every beat is the integer model's, by induction over an explicit set of states.

Base: from unknown values in all registers, which stand for power-up and for every state in which a
reset could fall, one clock of reset leads into the set. Step: from each state in the set, a clock
with tready low and a clock with tready high both stay in it. Each state shows the right beat.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from oschw.controls import Inputs
from oschw.errors import CheckError
from oschw.networks.controls import Sequencer, State, mix
from oschw.networks.design import Design
from oschw.text import counted
from oschw.verify.formal.gates import HIGH, LOW, LOW_THEN_HIGH, UNKNOWN, Gates, Levels, clock
from oschw.verify.sink import START_CLOCKS

MOST_STATES = 2_000_000
"""They take up to 1 GB."""
MOST_WORK = 3e10
"""Gates times states: about a minute."""
WIDEN_AFTER = 256
"""Oscillators may run on after the last beat. From this many clocks past it, a register that still
changes is taken as unknown, which covers all its values in one state."""


class _TooMany(Exception):
    """The set is past the limits above."""


@dataclass(frozen=True)
class _Beats:
    """What the port must show, from a reset on."""

    levels: Levels
    """For each beat, the bits of tdata and then tlast."""
    again: int
    """The beat that follows the last of them. It is their number if none does."""


class _Place(NamedTuple):
    """The moment after a clock edge: the core's state, and the consumer's."""

    state: Levels
    beat: int
    stalled: bool
    opens: bool
    """This beat is the first of a period."""
    syncs: bool
    spent: int
    """The clocks that this sample has taken, stalls apart."""
    before: "tuple[bool, tuple | None] | None"
    """tready at each edge since the reset, as a linked list, the latest first."""


def prove_beats(gates: Gates, design: Design) -> str:
    """Controls stand at rest, on each pattern in turn."""
    job = design.job
    most = int(min(MOST_STATES, MOST_WORK / max(len(gates.logic), 1)))
    resting = job.controls.resting if job.controls else Inputs()
    try:
        if sum(map(len, job.targets)) * design.clocks > most:
            raise _TooMany
        states = 0
        for pattern in range(len(job.targets)):
            inputs = resting._replace(pattern=pattern)
            states += _walk(gates, design, inputs, _beats(design, inputs, most), most - states)
    except _TooMany:
        return (
            f"Not proved, but only simulated: the values and times of the beats. This core has "
            f"over {most:,} states, which is the limit for its {len(gates.logic):,} gates."
        )
    return (
        f"Proved for all stalls, resets and power-up values, over {states:,} states"
        + (" with the controls at rest" if job.inner else "")
        + ": each beat is the integer model's, "
        + f"and a sample is sent in {counted(design.clocks, 'clock')}."
    )


def _beats(design: Design, inputs: Inputs, most: int) -> _Beats:
    job = design.job
    if job.inner is None:
        codes, again = design.codes, 0 if job.periodic else job.samples
        lasts = np.arange(job.samples) == job.samples - 1
    else:
        sequencer, places = Sequencer(job), dict[State, int]()
        state: State | None = sequencer.start(inputs)
        while state is not None and state not in places:
            if len(places) * design.clocks > most:
                raise _TooMany
            places[state] = len(places)
            state = sequencer.advance(state, inputs)
        codes = mix(job, design.played, list(places))
        again = len(places) if state is None else places[state]
        lasts = np.array([sequencer.is_last(each) for each in places])
    data = codes.astype("<i4").view(np.uint8).reshape(*codes.shape, 4)[..., : job.lane_bits // 8]
    bits = np.unpackbits(data.reshape(len(codes), job.beats, -1), axis=-1, bitorder="little")
    closing = lasts[:, None] & (np.arange(job.beats) == job.beats - 1)
    beats = np.dstack([bits, closing]).reshape(len(codes) * job.beats, -1)
    return _Beats(np.where(beats, np.uint8(HIGH), np.uint8(LOW)), again * job.beats)


def _walk(gates: Gates, design: Design, inputs: Inputs, beats: _Beats, most: int) -> int:
    """Visit every state, and return their number."""
    job, allowed, count = design.job, design.clocks, len(beats.levels)
    unknown = np.full(len(gates.flops), UNKNOWN, np.uint8)
    held = gates.levels(rst=1, trigger=0, **inputs._asdict())
    levels = gates.levels(rst=0, trigger=1, **inputs._asdict())
    held[gates.inputs["m_axis_tready"]] = levels[gates.inputs["m_axis_tready"]] = LOW_THEN_HIGH
    shown = np.hstack([gates.outputs["m_axis_tdata"], gates.outputs["m_axis_tlast"]])
    valid_net, sync_net = gates.outputs["m_axis_tvalid"][0], gates.outputs.get("sync", [None])[0]

    def fail(fault: str) -> CheckError:
        sample, beat = divmod(place.beat, job.beats)
        where = f"sample {sample}" + (f", beat {beat}" if job.beats > 1 else "")
        return CheckError(f"the proof failed at {where}: {fault}, {_story(place)}")

    slack = -START_CLOCKS - allowed
    pending = [
        _Place(state, 0, False, True, False, slack, None)
        for state in clock(gates.logic, gates.flops, held, unknown)
    ]
    latest: dict[bytes, int] = {}
    while pending:
        place = pending.pop()
        state, beat, stalled, opens, syncs, spent, before = place
        key = blake2b(state.tobytes() + b"%d %d %d %d" % place[1:5], digest_size=16).digest()
        if latest.get(key, slack - 1) >= spent:
            continue
        latest[key] = spent
        if len(latest) > most:
            raise _TooMany

        waits, takes = clock(gates.logic, gates.flops, levels, state)
        valid = levels[valid_net]
        if sync_net is not None and levels[sync_net] != (HIGH if syncs else LOW):
            raise fail("sync is wrong")
        if beat < count and spent > allowed:
            raise fail(f"it does not come within {counted(allowed, 'clock')}")
        if valid == LOW and not stalled:
            later = spent + 1
            if beat == count and later > WIDEN_AFTER:
                later, waits, takes = spent, waits | state, takes | state
            pending.append(_Place(waits, beat, False, opens, False, later, (False, before)))
            pending.append(_Place(takes, beat, False, opens, False, later, (True, before)))
            continue
        if valid != HIGH:
            raise fail(f"m_axis_tvalid {'falls in a stall' if valid == LOW else _UNSET}")
        if beat == count:
            raise fail("a beat comes after the last")
        if (found := levels[shown]).tobytes() != beats.levels[beat].tobytes():
            raise fail(_difference(found, beats.levels[beat]))
        following = beat + 1 if beat + 1 < count else beats.again
        later = spent + 1 if (beat + 1) % job.beats else 1
        closes = found[-1] == HIGH
        pending.append(_Place(waits, beat, True, opens, False, spent, (False, before)))
        pending.append(_Place(takes, following, False, closes, opens, later, (True, before)))
    return len(latest)


_UNSET = "may depend on a register that no reset has set"


def _difference(found: Levels, wanted: Levels) -> str:
    bit = int(np.flatnonzero(found != wanted)[0])
    name = "m_axis_tlast" if bit == len(found) - 1 else f"m_axis_tdata[{bit}]"
    return f"{name} {_UNSET if found[bit] == UNKNOWN else f'is {int(found[bit] == HIGH)}'}"


def _story(place: _Place) -> str:
    """How to get there."""

    def backwards(link: tuple | None) -> Iterator[bool]:
        while link is not None:
            ready, link = link
            yield ready

    readies = list(backwards(place.before))[::-1]
    low = [str(edge + 1) for edge, ready in enumerate(readies) if not ready]
    stalls = f"low on edges {', '.join(low[:20])}{', ...' * (len(low) > 20)}" if low else "high"
    return f"{len(readies)} clock edges after a reset, with m_axis_tready {stalls}"
