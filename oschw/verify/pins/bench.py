"""Drive NAME_top under cocotb, and compare what its pins gave with the model and the target."""

import os
from pathlib import Path
from typing import Any

import cocotb
import numpy as np
from cocotb.handle import Force
from cocotb.simtime import get_sim_time
from cocotb.triggers import FallingEdge, Timer

from oschw.networks.design import Design
from oschw.records import Floats, Integers
from oschw.stages import I2s, Servos, Stage
from oschw.verify.bench import compare
from oschw.verify.harness import CLOCK_NS, LOG_FILE, PORTS_ONLY
from oschw.verify.pins.decoders import DECODERS, Received
from oschw.verify.pins.schedule import Run, schedule
from oschw.verify.pins.trace import Trace


async def record(dut: Any, design: Design) -> list[tuple[Run, Trace]]:
    """Make every run. Each ends with a reset of one clock, in the middle of a pulse or a word."""
    stage = design.stage
    assert stage is not None, f"{design.name} has no output stage"
    simulator = cocotb.SIM_NAME.lower().split()[0]
    runs = schedule(design, stage, simulator, PORTS_ONLY in os.environ)
    assert runs, f"a sample of {float(stage.period):,.0f} clocks is too long to simulate"
    for port in design.job.control_ports:
        if not port.output:
            getattr(dut, port.name).value = port.rest
    await FallingEdge(dut.clk)
    if isinstance(stage, Servos) and simulator == "verilator":
        dut.rst.value = 1  # from a random state, the stage first ends what it takes for a pulse
        await _wait(4 * stage.busy)
    spans, start = [], await _reset(dut, 0)
    for run in runs:
        await _play(dut, design, stage, run, start)
        # Pulses that have begun go on through the reset, and belong to this run.
        cut, busy = _now(), 0
        if isinstance(stage, Servos):
            busy = stage.replace(tick=1).busy if run.hurried else stage.busy
        following = await _reset(dut, busy)
        spans.append((start, following if busy else cut))
        start = following
    dut.flush_log.value = 1
    await _wait(1)
    trace = Trace.parse(Path(LOG_FILE).read_bytes(), stage.pins, _now())
    return [(run, trace.between(*span)) for run, span in zip(runs, spans, strict=True)]


def check(design: Design, run: Run, trace: Trace) -> None:
    """The pins keep the pace, give the integer model's codes, and are within the tolerance."""
    stage, job = design.stage, design.job
    assert stage is not None
    stretch = stage.tick if run.hurried and isinstance(stage, Servos) else 1
    received = DECODERS[stage.kind](trace.stretched(stretch), stage)
    count = len(received.times)
    lateness = received.times / stretch - np.arange(count) * float(run.period)
    jitter, allowed = np.ptp(lateness) if count else 0, 0 if run.hurried else float(stage.jitter)
    assert jitter <= allowed + 1e-6, (
        f"the samples stray by {jitter:.4g} clocks from one every {run.period}, "
        f"and {allowed:.4g} is allowed"
    )
    model = design.playback(max(count, run.samples))
    expected, first = _at_pins(stage, model, received, run)
    least = min(run.samples, len(expected))
    assert count >= least, f"{count} samples reached the pins, and {least} were due"
    assert count <= len(expected), "a sample came after the last"

    slack = 0.0 if received.windows is None else 2**stage.bits / received.windows.min()
    compare(received.codes, expected, slack, job, "the integer model, at the pins,")
    if received.windows is not None:
        owed = np.cumsum((received.codes - expected[:count]) * received.windows[:, None], axis=0)
        assert np.abs(owed).max() < 2**stage.bits, "the density drifts from the integer model's"
    played, target = _on_target(design, received.codes[first : first + len(model)])
    compare(played, target, job.tolerances + slack, job, "the target, at the pins, is")


def _on_target(design: Design, played: Integers) -> tuple[Integers, Floats]:
    """The samples that are no part of a ramp from or to the park value, and their target."""
    job, settling = design.job, design.settling
    if not job.periodic:  # it waits for the ramp
        return played[settling : settling + job.samples], job.codes
    end = job.samples if job.controls and job.controls.trigger else None
    return played[settling:end], np.roll(job.codes, -settling, axis=0)


def _at_pins(stage: Stage, model: Integers, received: Received, run: Run) -> tuple[Floats, int]:
    """What the pins must give for the core's samples, and the place of the first of those."""
    rows = max(len(received.times), run.samples)
    if isinstance(stage, Servos):
        frames = np.arange(rows)
        poses = model[np.clip(frames - stage.ramp_frames, 0, len(model) - 1)]
        opening = frames[:, None] << stage.ramp_shift
        widths = stage.widths(np.clip(poses, -opening, opening))
        ticks = widths.clip(stage.column("low"), stage.column("high")) - stage.column("centre")
        return ticks * (1 - 2 * stage.column("reverse")), stage.ramp_frames
    if isinstance(stage, I2s):
        spare = max(len(received.times) - run.samples, 0)
        first = int(np.clip(_silence(received.codes) - _silence(model), 0, spare))
        return np.pad(model, ((first, rows), (0, 0))).astype(float), first
    return model.astype(float), 0


def _silence(codes: Integers) -> int:
    """How many samples are zero before the first that is not."""
    return int(np.append(codes.any(axis=1), True).argmax())


async def _play(dut: Any, design: Design, stage: Stage, run: Run, start: int) -> None:
    if design.job.controls and design.job.controls.trigger:
        for level in (1, 0):
            dut.trigger.value = level
            await _wait(1)
    if run.hurried:
        if isinstance(stage, Servos):
            dut.dut.tick.value = Force(1)
        dut.dut.strobe.value = Force(0)
        spacing = int(run.period) // stage.strobes
        for clock in range(start + spacing + 2, start + run.clocks, spacing):
            await _wait(clock - _now())
            dut.dut.strobe.value = Force(1)
            await _wait(1)
            dut.dut.strobe.value = Force(0)
    await _wait(start + run.clocks - _now())


async def _reset(dut: Any, busy: int) -> int:
    """Returns the clock from which the pins show the new run."""
    dut.rst.value = 1
    await _wait(1)
    dut.rst.value = 0
    await _wait(busy + 1)
    return _now() - 1


async def _wait(clocks: int) -> None:
    if clocks > 0:
        await Timer(clocks * CLOCK_NS, "ns")


def _now() -> int:
    return round(get_sim_time("ns")) // CLOCK_NS
