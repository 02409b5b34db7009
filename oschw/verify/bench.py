"""What the testbench does with a core, and what it compares the result with."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oschw.networks.design import Design
from oschw.records import Floats, Integers
from oschw.spec import Job
from oschw.verify.sink import Sink

STALLS = 0.3
EXTRA_BEATS = 4096
"""Past one period, each further part of a run stops at this many beats or the clocks below."""
EXTRA_CLOCKS = 100_000
RESET_PLACES = 8


async def check_trajectory(dut: Any, design: Design) -> None:
    """The whole testbench of a core with no controls."""
    job = design.job
    for played in await exercise(dut, job, design.clocks):
        compare(played, design.codes, 0, job, "the integer model")
        compare(played, design.reference, 2 * job.tolerances, job, "the floating-point reference")
        compare(played, job.codes, job.tolerances, job, "the target is")


async def exercise(dut: Any, job: Job, clocks: int) -> list[Integers]:
    """Run a core that takes `clocks` for a sample. Returns what it played after each reset."""
    sink = Sink(dut, job)
    extra = max(min(EXTRA_BEATS // job.beats, EXTRA_CLOCKS // clocks), 2)

    await sink.reset()
    runs = [await sink.receive(min(-(-2 * job.samples // 3), extra), STALLS)]

    await sink.reset(ready=True)  # in mid-run
    steady = max(job.samples - extra, job.samples // 2)
    parts = [await sink.receive(steady)] if steady else []
    parts.append(await sink.receive(job.samples - steady, STALLS))
    if job.periodic:
        parts.append(await sink.receive(1, STALLS))
        parts.append(await sink.receive(min(job.samples + 1, extra)))
    else:
        await sink.expect_silence()
    runs.append(np.vstack(parts))
    return runs + await _reset_at_odd_times(sink, job, clocks, extra)


async def _reset_at_odd_times(sink: Sink, job: Job, clocks: int, extra: int) -> list[Integers]:
    """A register that misses its reset may be idle at most times, and show it only much later."""
    runs, places = [], min(extra // job.samples // 2, RESET_PLACES, job.samples)
    for place in range(places):
        await sink.reset()
        runs.append(await sink.receive((2 * place + 1) * job.samples // (2 * places)))
        await sink.reset(ready=place % 2 == 1)
        runs.append(await sink.receive(job.samples))

    await sink.reset()
    brief = -(-job.samples // 3)
    if job.samples <= extra:  # on the very edge that would bring the last beat
        runs.append(await sink.receive_all_but_last())
        await sink.reset(ready=True, after=sink.final_wait - 1)
        runs.append(await sink.receive_all_but_last())
    else:
        brief = min(brief, 4)
        runs.append(await sink.receive(brief))
    await sink.await_last(clocks)
    for length in (1, 3):  # while `tlast` is high, and then a long one
        await sink.reset(clocks=length, ready=length > 1)
        runs.append(await sink.receive(brief))
    return runs


def compare(
    played: Integers, wanted: Integers | Floats, allowed: ArrayLike, job: Job, what: str
) -> None:
    """Fail at the first sample that is more than `allowed` LSBs from `wanted`, which repeats."""
    wanted = wanted[np.arange(len(played)) % len(wanted)]
    wrong = np.argwhere(~(np.abs(played - wanted) <= np.asarray(allowed)))
    if len(wrong):
        sample, index = wrong[0]
        channel = job.channels[index]
        error = abs(played[sample, index] - wanted[sample, index])
        limit = np.broadcast_to(allowed, len(job.channels))[index]
        raise AssertionError(
            f"sample {sample}, channel {channel.name!r}: the core gave code "
            f"{played[sample, index]} and {what} {wanted[sample, index]:.10g}. "
            f"That is {error:.4g} LSB apart "
            f"({error * channel.scale:.4g} in the file's units), and {limit:.4g} is allowed. "
            f"Values that are wrong: {len(wrong)}"
        )
