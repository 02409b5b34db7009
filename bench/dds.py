"""A bank beside its fair rival, one tuned DDS for each tone: python -m bench.dds [CASE...]

Each DDS has a phase accumulator as short as its frequency allows, and a quarter wave at its own
amplitude, split into a coarse table and a table of corrections. Every width is searched, with the
exact sum as the judge, and the rival has the bank's handshake. Both are simulated and measured.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np
from myhdl import always, always_comb, block

from examples.tones import tones
from oschw.fit.bank import fit
from oschw.fit.bank.mixing import with_offset
from oschw.folder.contents import verilog
from oschw.hdl.arith import add, invert_if
from oschw.hdl.bank.ending import at_end
from oschw.hdl.bank.separate import every_clock
from oschw.hdl.convert import convert
from oschw.hdl.core import ports
from oschw.hdl.registers import accumulator
from oschw.hdl.signals import Instances, Wire, flag, like, wire
from oschw.hdl.stream import Stream, lanes_of, pack_lanes
from oschw.hdl.tables import table
from oschw.hdl.wiring import align, bit, constant
from oschw.networks.bank import Bank, Output, Tap, Term
from oschw.networks.bank.oscillator import signed_bits
from oschw.options.fit import FitOptions
from oschw.records import Floats, Integers
from oschw.spec import Job
from oschw.synth import measure
from tests.support import design_of, job_of, play_verilog

PEAK = 0.9 * 2048
TOLERANCE = 0.002 * 2 * PEAK
SHORTLIST = 2
"""So many of the rivals that look smallest are synthesized."""


@dataclass(frozen=True, eq=False)
class Dds:
    bits: int
    increment: int
    seed: int
    split: tuple[int, int, int]
    """Address bits that both tables see, that only the coarse one sees, and only the fine one."""
    coarse: Integers
    fine: Integers
    phase: Integers
    wave: Integers
    error: float

    @property
    def cells(self) -> float:
        bits = sum(len(t) * int(t.max()).bit_length() for t in (self.coarse, self.fine))
        return self.bits + sum(self.split) + 2 * signed_bits(self.wave) + bits / 11


def accumulators(cycles: float, start: float, samples: int, slip: float) -> Iterator[tuple]:
    """(bits, increment, seed) of those that stay within `slip` cycles, the shortest first."""
    for bits in range(11, 33):
        increment = round(cycles * 2**bits)
        drift = (increment / 2**bits - cycles) * (samples - 1) / 2
        if abs(drift) < slip and increment % 2:
            yield bits, increment, round((start - drift) * 2**bits) % 2**bits


def synthesizers(wanted: Floats, cycles: float, phasor: complex, limit: float) -> list[Dds]:
    """The DDSs for one tone that no other beats in both size and error."""
    amplitude, start = abs(phasor), np.angle(phasor) / 2 / np.pi + 0.25
    short = islice(accumulators(cycles, start, len(wanted), limit / amplitude / 2 / np.pi), 3)
    found = []
    for (bits, increment, seed), split in product(short, product(range(1, 5), repeat=3)):
        if sum(split) + 2 > bits:
            continue
        size = 1 << sum(split)
        quarter = amplitude * np.sin(np.pi / 2 * (np.arange(size) + 0.5) / size) - 0.5
        quarter = quarter.reshape([1 << part for part in split])
        slopes = (quarter - quarter.mean(axis=2, keepdims=True)).mean(axis=1, keepdims=True)
        fine = np.rint(slopes - slopes[..., :1]).astype(int)
        coarse = np.rint((quarter - fine).mean(axis=2, keepdims=True)).astype(int).clip(0)
        half = np.r_[(coarse + fine).ravel(), (coarse + fine).ravel()[::-1]]
        phase = (seed + increment * np.arange(len(wanted))) % 2**bits
        wave = np.r_[half, ~half][phase >> bits - sum(split) - 2]
        error = np.abs(wave + 0.5 - wanted).max()
        if error < limit:
            tables = coarse.ravel(), fine.ravel()
            found.append(Dds(bits, increment, seed, split, *tables, phase, wave, error))
    front: list[Dds] = []
    for dds in sorted(found, key=lambda dds: dds.cells):
        if not front or dds.error < front[-1].error:
            front.append(dds)
    return front


def rivals(job: Job, bank: Bank) -> Iterator[tuple[tuple[Dds, ...], Output]]:
    """Sets that meet the job, the smallest by estimate first. The bank gives the true tones."""
    times, weights = np.arange(job.samples), bank.spectrum.weights[1:, 0]
    low, high = (bound[:, 0] for bound in job.bounds)
    for coarser in (1, 0):  # output bits to drop
        fronts = []
        for frequency, phasor in zip(
            bank.spectrum.frequencies, (weights[::2] - 1j * weights[1::2]) / 2**coarser, strict=True
        ):
            cycles = frequency / job.samples
            wanted = (phasor * np.exp(2j * np.pi * cycles * times)).real
            fronts.append(synthesizers(wanted, cycles, phasor, job.tolerances[0] / 2**coarser))
        taps = [Tap(k, Term(1, 0)) for k in range(len(fronts))]
        passed = (
            (chosen, output)
            for chosen in sorted(product(*fronts), key=lambda s: sum(dds.cells for dds in s))
            if (
                output := with_offset(taps, -coarser, np.array([d.wave for d in chosen]), low, high)
            )
        )
        yield from islice(passed, SHORTLIST)


@block
def synthesizer(clk: Wire, step: Wire, seed: Wire, phase: Wire, wave: Wire, dds: Dds) -> Instances:
    both, only_coarse, only_fine = dds.split
    size, increment = sum(dds.split), like(phase, "increment")
    falling, negative = flag("falling"), flag("negative")
    angle, folded = wire("angle", size), wire("folded", size)
    upper, outer = wire("upper", both + only_coarse), wire("outer", both + only_fine)
    coarse, fine, level = like(wave, "coarse"), like(wave, "fine"), like(wave, "level")
    split = size - both

    @always_comb
    def leave_out_the_middle() -> None:
        outer.next[both + only_fine : only_fine] = folded[size:split]
        outer.next[only_fine:] = folded[only_fine:]

    return (
        constant(increment, dds.increment),
        accumulator(clk, phase, increment, step, seed, dds.seed),
        bit(negative, phase, dds.bits - 1),
        bit(falling, phase, dds.bits - 2),
        align(angle, phase, dds.bits - 2 - size),
        invert_if(folded, falling, angle),
        align(upper, folded, only_fine),
        leave_out_the_middle,
        table(coarse, upper, dds.coarse.tolist()),
        table(fine, outer, dds.fine.tolist()),
        add(level, coarse, fine),
        invert_if(wave, negative, level),
    )


@block
def rival(port: dict[str, Wire], job: Job, chosen: tuple[Dds, ...], output: Output) -> Instances:
    clk, (lane,) = port["clk"], lanes_of("out", 1, job.bits)
    stream = Stream(port["m_axis_tvalid"], port["m_axis_tready"], port["m_axis_tlast"], (lane,))
    step, seed, ending, code = flag("step"), flag("seed"), flag("ending"), like(lane, "next")
    phases = [wire(f"phase{k}", dds.bits) for k, dds in enumerate(chosen)]
    total = wire("total", job.bits + output.guard, signed=True)
    parts = [constant(total, output.offset)]
    for phase, dds in zip(phases, chosen, strict=True):
        wave = wire("wave", signed_bits(dds.wave), signed=True)
        wide, before, total = like(total, "term"), total, wire("total", len(total), signed=True)
        parts += [synthesizer(clk, step, seed, phase, wave, dds), align(wide, wave)]
        parts.append(add(total, before, wide))
    signed = np.array([dds.phase - (dds.phase >> dds.bits - 1 << dds.bits) for dds in chosen])

    @always(clk.posedge)
    def hold() -> None:
        if step:
            lane.next = code

    parts += [every_clock(clk, port["rst"], stream, ending, step, seed, job.periodic), hold]
    parts += [at_end(clk, ending, phases, signed, step, seed), align(code, total, output.guard)]
    return parts, pack_lanes(port["m_axis_tdata"], (lane,))


def signals() -> Iterator[tuple[str, Floats]]:
    """The example, and seeded tones of 8 to 400 samples a cycle and amplitudes within 1 to 4."""
    yield "chord", tones()[:, 1]
    count = 3  # every set of rivals is tried, which soon takes too long with more
    for seed in range(1, 6):
        rng = np.random.default_rng(seed)
        periods = np.exp(rng.uniform(np.log(8), np.log(400), count))
        turns = np.arange(16384)[:, None] / periods + rng.random(count)
        yield f"seed{seed}", np.sin(2 * np.pi * turns) @ rng.uniform(0.25, 1, count)


def size_of(job: Job, bank: Bank, text: str, route: bool) -> tuple[int, float | None]:
    codes, _ = play_verilog(design_of(job, bank), job.samples, text)
    if len(codes) != job.samples or not job.accepts(codes):
        raise SystemExit("a core missed its tolerance in simulation")
    size = measure(text, "core", route=route)
    return size.cells, size.mhz


def main(names: list[str]) -> None:
    print("| signal | tones | samples | DDS | MHz | bank | MHz | 2 clocks | 128 clocks | fit, s |")
    print("| --- " * 10 + "|")
    for name, values in signals():
        if names and name not in names:
            continue
        codes = (values - (values.max() + values.min()) / 2) * 2 * PEAK / np.ptp(values)
        jobs = [job_of(codes, TOLERANCE, periodic=False, clocks_per_sample=c) for c in (1, 2, 128)]
        start = time.process_time()
        banks = [fit(jobs[0], FitOptions())]
        seconds = time.process_time() - start
        banks += [fit(job, FitOptions()) for job in jobs[1:]]
        sizes = [
            size_of(job, bank, verilog(design_of(job, bank)), job is jobs[0])
            for job, bank in zip(jobs, banks, strict=True)
        ]
        texts = [
            convert(lambda port, job=jobs[0], r=r: rival(port, job, *r), ports(jobs[0]), "core")
            for r in rivals(jobs[0], banks[0])
        ]
        best = min(texts, key=lambda text: measure(text, "core", route=False).cells)
        dds = size_of(jobs[0], banks[0], best, True)
        row = [len(banks[0].oscillators), len(codes), *dds, *sizes[0], sizes[1][0], sizes[2][0]]
        print(f"| {name} |", *(f"{number:.0f} |" for number in (*row, seconds)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
