"""Pack a whole table: a beam of circuits, each of which gains one output at a time."""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from oschw.networks.luts import LutNetwork
from oschw.pack.circuit import Bits, Circuit
from oschw.pack.entropy import informers, mutual_information
from oschw.pack.outputs import LARGEST_TREE, Fitter
from oschw.parallel import parallel_map

_WORK_PER_BIT = 1e7  # at a budget of 1
_WORK_PER_ATTEMPT = 1e6  # for what is done outside the searches
_MOST_JOINED = 9  # LUTs that are searched at once
_SHARING_BITS = 40  # what an output must tell the others, to earn the cell that lets them read it
_SHORT_ROWS = 256


@dataclass(frozen=True)
class _Partial:
    """A circuit with some of the outputs. The last few are small trees that share a LUT."""

    circuit: Circuit
    before: Circuit
    """The circuit without those trees."""
    sizes: dict[int, int] = field(default_factory=dict)
    """The LUTs in each of those trees, by output."""


class Packer:
    """The search for one table, whose outputs are of shape (outputs, rows)."""

    def __init__(
        self, outputs: Bits, address_bits: int, depth: int, budget: float, seed: int
    ) -> None:
        self.outputs = outputs
        self.rows = np.arange(outputs.shape[1])
        self.address_bits = address_bits
        self.depth = depth
        self.attempts = 2 * max(round(2 * math.sqrt(budget)), 1)
        self.allowance = budget * _WORK_PER_BIT * outputs.size
        # The searches on a short table soon find all there is, and a second pass pays better.
        one_pass = 0.45 if len(self.rows) <= _SHORT_ROWS and budget > 0.2 else 0.9
        self.work_per_bit = one_pass * budget * _WORK_PER_BIT / self.attempts
        self.information = mutual_information(outputs)
        self.rng = np.random.default_rng(seed)
        self.work = 0.0

    def pack(self, inputs: Bits) -> LutNetwork:
        """The best of as many passes as the budget allows. Every second one tries a level less."""
        best, passes = self._one_pass(inputs, self.depth), 1
        while self.work * (1 + 1 / passes) < self.allowance:
            depth = self.depth if passes % 2 == 0 else best.network().depth - 1
            best = min(best, self._one_pass(inputs, depth), key=self._rank)
            passes += 1
        return best.network()

    def _rank(self, circuit: Circuit) -> tuple[int, int, int, int]:
        network = circuit.network()
        return max(network.depth, self.depth), network.cells, network.depth, sum(circuit.levels)

    def _one_pass(self, inputs: Bits, depth: int) -> Circuit:
        shared = informers(self.information, _SHARING_BITS * 2 ** self.rng.uniform(-1, 1))
        told = self.information.sum(axis=1) + self.rng.uniform(0, 10, len(self.outputs))
        order = sorted(range(len(told)), key=lambda output: (output not in shared, -told[output]))
        # An output that others will read leaves them two levels, if its rows allow that.
        shallow = min(depth, max(depth - 2, 2 + int(math.log2(max(len(self.rows) / 55, 1)))))
        empty = Circuit(inputs, frozenset(shared))
        beam = [_Partial(empty, empty)]
        for output in order:
            beam = self._advance(beam, output, shallow if output in shared else depth)
        return beam[0].circuit

    def _advance(self, beam: list[_Partial], output: int, depth: int) -> list[_Partial]:
        """The smallest circuits that also have `output`, the shallowest first.

        If all attempts come out too deep, they are made again without stages.
        """
        found: list[_Partial] = []
        for stages in (True, False):
            tasks = []
            for number, rng in enumerate(self.rng.spawn(self.attempts)):
                old, guesses = beam[number % len(beam)], number % 2 == 1
                fitter = Fitter(
                    old.circuit.pruned(), self.address_bits, self.work_per_bit, rng, stages, guesses
                )
                tasks.append((fitter, old))
            found += parallel_map(partial(self._attempt, output, depth), tasks)
            self.work += sum(fitter.work + _WORK_PER_ATTEMPT for fitter, _ in tasks)
            if any(new.circuit.levels[new.circuit.outputs[output]] <= self.depth for new in found):
                break
        ranked = sorted((self._rank(new.circuit), number) for number, new in enumerate(found))
        return [found[number] for rank, number in ranked if rank[:2] == ranked[0][0][:2]]

    def _attempt(self, output: int, depth: int, task: tuple[Fitter, _Partial]) -> _Partial:
        fitter, old = task
        fitter.circuit.outputs[output] = fitter.fit(self.outputs[output], self.rows, depth)
        alone = fitter.circuit.pruned()
        size = len(alone.luts) - len(old.circuit.luts)
        if depth < 2 or not 2 <= size <= LARGEST_TREE:
            return _Partial(alone, alone)
        # A tree seldom needs all of its last LUT, so neighbours try to do with one between them.
        if old.sizes and sum(old.sizes.values()) - len(old.sizes) + size <= _MOST_JOINED:
            sizes = old.sizes | {output: size}
            pool = old.before.pool(self.rows, depth)
            forest = fitter.exact_trees(pool, self.outputs[[*sizes]], [*sizes.values()], depth)
            if forest is not None:
                joined = old.before.pruned()
                joined.outputs.update(zip(sizes, forest.add_to(joined), strict=True))
                joined = joined.pruned()
                if self._rank(joined) < self._rank(alone):
                    return _Partial(joined, old.before, sizes)
        return _Partial(alone, old.circuit, {output: size})
