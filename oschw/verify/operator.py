"""A consumer that also works a core's controls, and follows them in the integer model."""

from dataclasses import dataclass
from typing import Any

import cocotb
import numpy as np
from cocotb.simtime import get_sim_time
from cocotb.triggers import RisingEdge

from oschw.controls import Inputs, Port
from oschw.networks.controls import Sequencer, State
from oschw.networks.design import Design
from oschw.records import Integers
from oschw.verify.harness import CLOCK_NS
from oschw.verify.sink import START_CLOCKS, Sink


@dataclass(frozen=True)
class Run:
    """What a core played from a reset or a trigger, and the model's state for each sample."""

    played: Integers
    states: list[State]


class Operator(Sink):
    """`unrest` is the chance that an input changes, each time that the testbench is awake."""

    def __init__(self, dut: Any, design: Design) -> None:
        # The core is held to the clocks that its header states, which may be fewer than the job's.
        super().__init__(dut, design.job.replace(clocks_per_sample=design.clocks))
        self.sequencer = Sequencer(design.job)
        self.controls = self.sequencer.controls
        self.ports = {port.name: port for port in design.job.control_ports if not port.output}
        self.inputs, self.trigger, self.unrest = self.controls.resting, 0, 0.0
        self.state: State | None = None
        self.states: list[State] = []
        self.played: list[Integers] = []
        self.opens = True  # the beat in hand is the first of a period
        self.fell_silent = False
        self.syncs_due: list[int] = []
        self.syncs_seen: list[int] = []
        if self.controls.sync:
            cocotb.start_soon(self._watch_sync())

    @property
    def running(self) -> bool:
        return self.state is not None

    async def start(self, inputs: Inputs, reset: bool = True) -> None:
        """Begin a run with these inputs. A core with a trigger needs no reset after a whole run."""
        self.state, self.states, self.played = None, [], []
        if self.controls.trigger:  # a trigger that is high through a reset is no edge
            self._set(self.random_inputs(), trigger=1 if reset else None)
        else:
            self._set(inputs)
        if reset or not self.controls.trigger:
            await self.reset(self.random.choice((1, 3)), ready=self.random.random() < 0.5)
            self.opens = True
            assert not self.controls.sync or self.dut.sync.value == 0, "sync is not low in reset"
        if self.controls.trigger:
            for wait in (min(self.job.clocks_per_sample, 2000) + START_CLOCKS, 1):
                await self._idle(wait)
                assert self.dut.m_axis_tvalid.value == 0, "a beat came with no trigger"
                self._set(self.inputs, trigger=0)
            self._set(inputs, trigger=1)
            await self.falling
            self.beats, self.clocks = 0, -START_CLOCKS - self.job.clocks_per_sample
        self.state = self.sequencer.start(inputs)

    async def play(self, samples: int, stalls: float = 0, unrest: float = 0) -> None:
        """Take up to `samples`; fewer if the run ends."""
        self.unrest = unrest
        for _ in range(samples):
            if not self.running:
                break
            self.played.append(await self.receive(1, stalls))
        self.unrest = 0

    async def stop(self) -> Run:
        """Stop taking beats. If the run has ended, no more may come."""
        if self.running or self.fell_silent:
            await self.falling
            self.dut.m_axis_tready.value = 0
        else:  # once is enough for the long wait
            await self.expect_silence()
            self.fell_silent = True
        await self.falling
        await self.falling
        assert self.running or self.dut.m_axis_tvalid.value == 0, "a beat came after the run's end"
        wrong = set(self.syncs_due) ^ set(self.syncs_seen)
        assert not wrong, f"sync is wrong at {min(wrong)} ns"
        return Run(np.vstack(self.played), self.states)

    def random_inputs(self) -> Inputs:
        ports = (port for name, port in self.ports.items() if name != "trigger")
        return self.controls.resting._replace(**{p.name: self._random_value(p) for p in ports})

    async def beat(self, stalls: float) -> int:
        last, _ = self._place()
        word = await super().beat(stalls)
        if self.opens and self.controls.sync:
            self.syncs_due.append(round(get_sim_time("ns")) + CLOCK_NS)
        self.opens = bool(last)
        return word

    def _place(self) -> tuple[int, bool]:
        assert self.state is not None
        ends = self.sequencer.is_last(self.state)
        return int(ends and self._closes_sample()), ends or self.opens

    def _closes_sample(self) -> bool:
        return (self.beats + 1) % self.job.beats == 0

    async def _await_valid(self, ready: bool) -> None:
        await super()._await_valid(ready)
        if self._closes_sample():  # it came on the edge just past, which read the inputs
            assert self.state is not None
            self.states.append(self.state)
            self.state = self.sequencer.advance(self.state, self.inputs)

    async def _clock(self) -> None:
        self._stir()
        await self.falling

    async def _idle(self, most: int) -> int:
        """Wake now and then, so that inputs also change while a sample is worked on."""
        if not self.unrest:
            return await super()._idle(most)
        slept = 0
        while True:
            self._stir()
            nap = self.random.randint(1, max(most // self.job.beats, 1))
            slept += await super()._idle(min(nap, most - slept))
            if slept >= most or self.dut.m_axis_tvalid.value != 0:
                return slept

    def _stir(self) -> None:
        if self.running and self.ports and self.random.random() < self.unrest:
            port = self.random.choice(list(self.ports.values()))
            if port.name == "trigger":
                self._set(self.inputs, 1 - self.trigger)
            else:
                self._set(self.inputs._replace(**{port.name: self._random_value(port)}))

    def _random_value(self, port: Port) -> int:
        if port.name == "burst":
            return self.random.randrange(4)
        if port.bits is None:
            return int(self.random.random() < 0.3)
        low = -(1 << port.bits - 1) if port.signed else 0
        high = low + (1 << port.bits) - 1
        anywhere = [self.random.randint(low, high) for _ in range(4)]
        return self.random.choice([low, high, port.rest, *anywhere])

    def _set(self, inputs: Inputs, trigger: int | None = None) -> None:
        self.inputs, self.trigger = inputs, self.trigger if trigger is None else trigger
        for name, port in self.ports.items():
            value = self.trigger if name == "trigger" else getattr(inputs, name)
            getattr(self.dut, name).value = value % (1 << (port.bits or 1))

    async def _watch_sync(self) -> None:
        while True:
            await RisingEdge(self.dut.sync)
            await self.falling
            while self.dut.sync.value == 1:
                self.syncs_seen.append(round(get_sim_time("ns")))
                await self.falling
