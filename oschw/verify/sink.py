"""The consumer of a core's stream, under cocotb. It also checks the stream's rules."""

import random
from typing import Any

import numpy as np
from cocotb.simtime import get_sim_time
from cocotb.triggers import FallingEdge, First, RisingEdge, Timer

from oschw.records import Integers
from oschw.spec import Job
from oschw.text import counted
from oschw.verify.harness import CLOCK_NS

START_CLOCKS = 64
"""After a reset, the first beat may come this much later than any other."""


class Sink:
    """Acts on the falling edge of the clock, half a cycle away from all that the core does."""

    def __init__(self, dut: Any, job: Job) -> None:
        self.dut, self.job = dut, job
        self.falling = FallingEdge(dut.clk)
        self.random = random.Random(0)
        self.beats = 0  # taken since the reset
        self.clocks = 0  # spent on the sample in hand, stalls apart
        self.final_wait = 1  # clocks from the beat before a period's last to that one

    async def reset(self, clocks: int = 1, ready: bool = False, after: int = 1) -> None:
        for _ in range(after):
            await self.falling
        self.dut.rst.value, self.dut.m_axis_tready.value = 1, ready
        for _ in range(clocks):
            await self.falling
            assert self.dut.m_axis_tvalid.value == 0, "m_axis_tvalid is not low in reset"
        self.dut.rst.value = 0
        self.beats, self.clocks = 0, -START_CLOCKS - self.job.clocks_per_sample

    async def receive(self, samples: int, stalls: float = 0) -> Integers:
        """The next codes, (samples, channels). `stalls` is the share of beats held up."""
        words = [await self.beat(stalls) for _ in range(samples * self.job.beats)]
        bits, sign = self.job.lane_bits, 1 << self.job.lane_bits - 1
        lanes = [
            word >> lane * bits & 2 * sign - 1 for word in words for lane in range(self.job.lanes)
        ]
        return (np.array(lanes, np.int64).reshape(samples, len(self.job.channels)) ^ sign) - sign

    async def receive_all_but_last(self) -> Integers:
        """A period but for its last beat. Returns the whole samples."""
        codes = await self.receive(self.job.samples - 1)
        for _ in range(self.job.beats - 1):
            await self.beat(0)
        return codes

    async def await_last(self, most: int) -> None:
        """Let the core run until `tlast` rises, with or without a beat, or for `most` clocks."""
        await First(RisingEdge(self.dut.m_axis_tlast), Timer((most + 1) * CLOCK_NS - 2, "ns"))

    async def beat(self, stalls: float) -> int:
        """Take one beat. With any stalls at all, the beats around a period's end are held up."""
        last, near_end = self._place()
        stall = bool(stalls) and (near_end or self.random.random() < stalls)
        before = self.clocks
        await self._await_valid(ready=not stall)
        if last:
            self.final_wait = self.clocks - before
        offered = self._offered()
        assert offered[2].is_resolvable, f"{self._where()}: m_axis_tdata is {offered[2]}"
        assert offered[1] == last, f"{self._where()}: m_axis_tlast is {offered[1]}, not {last}"
        if stall:
            for _ in range(self.random.choice((1, 1, 2, 5))):
                self.dut.m_axis_tready.value = 0
                await self._clock()
                assert self._offered() == offered, (
                    f"{self._where()}: the beat changed while m_axis_tready was low"
                )
        self.dut.m_axis_tready.value = 1
        self.beats += 1
        if self.beats % self.job.beats == 0:
            self.clocks = 0
        return int(offered[2])

    async def expect_silence(self) -> None:
        """A core that plays once sends nothing more, for as long as any of its counters runs."""
        await self.falling
        for ready, samples in (0, min(self.job.samples, 4096)), (1, self.job.samples):
            self.dut.m_axis_tready.value = ready
            clocks = 2 * min(self.job.clocks_per_sample, 1 << 15) + 2 * samples
            await self._idle(clocks)
            assert self.dut.m_axis_tvalid.value == 0, "a beat came after the last sample"

    def _place(self) -> tuple[int, bool]:
        """The `tlast` of the beat in hand, and whether it is one of those around a period's end."""
        period = self.job.samples * self.job.beats
        place = self.beats % period
        return int(place == period - 1), place in (0, period - 2, period - 1)

    async def _clock(self) -> None:
        await self.falling

    async def _await_valid(self, ready: bool) -> None:
        await self._clock()
        self.clocks += 1
        allowed = self.job.clocks_per_sample
        if self.dut.m_axis_tvalid.value != 1:
            self.dut.m_axis_tready.value = ready  # valid may not wait for ready
            self.clocks += await self._idle(allowed - self.clocks + 1)
        assert self.clocks <= allowed, (
            f"{self._where()} did not come within {counted(allowed, 'clock')}"
        )

    async def _idle(self, most: int) -> int:
        """Sleep until valid, but for no more than `most` clocks. Returns the clocks slept."""
        start, valid = get_sim_time("ns"), self.dut.m_axis_tvalid
        assert valid.value.is_resolvable, f"{self._where()}: m_axis_tvalid is {valid.value}"
        if valid.value == 0:
            await First(RisingEdge(valid), Timer(max(most, 1) * CLOCK_NS - 2, "ns"))
            await self.falling
        return round((get_sim_time("ns") - start) / CLOCK_NS)

    def _offered(self) -> tuple[Any, Any, Any]:
        return (
            self.dut.m_axis_tvalid.value,
            self.dut.m_axis_tlast.value,
            self.dut.m_axis_tdata.value,
        )

    def _where(self) -> str:
        sample, beat = divmod(self.beats, self.job.beats)
        return f"sample {sample}" + (f", beat {beat}" if self.job.beats > 1 else "")
