"""The testbench of a core with run-time controls."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from oschw.controls import Controls
from oschw.networks.controls import mix, mix_exactly, settled
from oschw.networks.design import Design
from oschw.records import Floats
from oschw.verify.bench import EXTRA_BEATS, EXTRA_CLOCKS, STALLS, compare
from oschw.verify.operator import Operator, Run

LEAST_STIRRED = 48
"""Samples under moving controls, however slow the core is."""
SHORT_RUNS = 8
UNREST = (0.6, 0.1, 0.02)
"""Changes of an input for each sample: restless, in mid-blend, and calm enough to settle."""


async def check_controls(dut: Any, design: Design, stirred: int | None = None) -> list[Run]:
    """Play each pattern at rest, then move every control at random for `stirred` samples."""
    job, operator = design.job, Operator(dut, design)
    controls = operator.controls
    judge = _Judge(design, controls, design.network.reference(job.network_job))
    runs = []
    for pattern, target in enumerate(job.targets):
        # The ramp hides a part of the first period, and one run must count its periods.
        periods = 2 if controls.burst_bits and (pattern == 0 or design.settling) else 1
        inputs = controls.resting._replace(pattern=pattern, burst=periods)
        await operator.start(inputs, reset=pattern == 0)
        samples = design.settling + len(target) + 2
        if controls.trigger or not job.periodic:  # to the end of the run
            samples = sum(1 for _ in operator.sequencer.run(repeat(inputs)))
        stalled = min(-(-samples // 2), EXTRA_BEATS)
        await operator.play(samples - stalled)
        await operator.play(stalled, STALLS)
        runs.append(await operator.stop())
        judge.check(runs[-1])
        judge.check_at_rest(runs[-1], pattern)

    if stirred is None:
        enough = 8 * max(job.samples, controls.fade, controls.ramp, LEAST_STIRRED)
        affordable = min(EXTRA_BEATS // job.beats, EXTRA_CLOCKS // design.clocks)
        stirred = max(min(enough, affordable), LEAST_STIRRED)
    # One long run, then short ones: each starts from random inputs, and so reaches their extremes.
    lengths = [stirred // 2] + [stirred // 2 // SHORT_RUNS] * SHORT_RUNS
    for length in lengths:
        await operator.start(operator.random_inputs(), reset=operator.running)
        piece = max(min(length // 3, 2 * max(controls.fade, controls.ramp)), 1)
        for _ in range(0, length, piece):
            unrest = operator.random.choice(UNREST) * len(operator.ports) / 2 / job.beats
            await operator.play(piece, operator.random.choice((0, STALLS, STALLS)), unrest)
        runs.append(await operator.stop())
        judge.check(runs[-1])
    return runs


@dataclass(frozen=True)
class _Judge:
    design: Design
    controls: Controls
    reference: Floats
    """The network's own, before the controls."""

    def check(self, run: Run) -> None:
        """The three comparisons under any inputs, and the bound on a step."""
        design, job, played = self.design, self.design.job, run.played
        compare(played, mix(job, design.played, run.states), 0, job, "the integer model")
        # The gain scales an error, and the blend, the gain and the park level each round down.
        gain = max(max(state.gain for state in run.states) / self.controls.one, 1)
        for values, share, what in (
            (self.reference, 2, "the floating-point reference"),
            (job.network_job.codes, 1, "the target is"),
        ):
            allowed = (share * job.tolerances + 1) * gain + 2
            compare(played, mix_exactly(job, values, run.states), allowed, job, what)
        compare(played[1:], played[:-1], design.step_bounds, job, "the sample before was")

    def check_at_rest(self, run: Run, pattern: int) -> None:
        """A pattern at its own duration, where nothing is allowed for rounding."""
        job, name = self.design.job, self.controls.names[pattern]
        target = job.to_codes(job.targets[pattern])
        samples = np.arange(len(run.played))
        if self.controls.holds:  # the trajectory starts after the ramp, and its end is held
            periods = run.states[0].left
            samples = (samples - self.design.settling).clip(0, periods * len(target) - 1)
        playing = np.array([state.level == self.controls.ramp for state in run.states])
        for values, share, what in (
            (settled(job, self.reference, pattern), 2, f"the floating-point reference of {name}"),
            (target, 1, f"the target of {name} is"),
        ):
            wanted = np.where(playing[:, None], values[samples % len(target)], run.played)
            compare(run.played, wanted, share * job.tolerances, job, what)
