"""Set up the searches: trees that meet all of their rows, and stages that settle some."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oschw.networks.luts import LUT_INPUTS, Lut
from oschw.pack import kernel
from oschw.pack.circuit import Bits, Circuit, Numbers, Pool
from oschw.pack.entropy import Floats
from oschw.pack.lanes import LANES, padded

_WEIGHT = 28  # of a row that must be right; temperatures, boosts and tolls are in the same unit
_REWARD = 10  # for each bit that a stage settles
_TOLL = 5  # for each level of a signal that is read: shallow LUTs can be read by more others
_BARRED = 32000  # the toll of a signal that is too deep


class _Heat(NamedTuple):
    """How hard a search is stirred: just short of where it forgets what it has found."""

    temperature: float
    boost: int


class _Part(NamedTuple):
    """One tree and the rows that it is to meet."""

    luts: Sequence[int]
    """Breadth first from the root."""
    values: Bits
    """(signals, rows): the pool's, then the deferred signal."""
    rows: Numbers
    """(3, rows): `kernel.TARGET`, `HARD` and `BASE`."""


@dataclass(frozen=True)
class Forest:
    """LUTs that read a pool. Signals after the pool's are the deferred one and then the LUTs."""

    pool: Pool
    luts: Numbers
    """(LUTs, 5): four signals and a table. Each comes before those that it reads."""
    roots: Sequence[int]
    errors: int
    """Rows that come out wrong."""
    work: int
    """Counted steps, each priced by its rows; about a nanosecond to the unit."""

    def add_to(self, circuit: Circuit, deferred: Callable[[], int] | None = None) -> list[int]:
        """The roots' signals in `circuit`. `deferred` runs late, so it can read the branches."""
        first = len(self.pool.signals) + 1
        signals = np.pad(self.pool.signals, (0, 1 + len(self.luts)))
        for lut, (*pins, table) in reversed(list(enumerate(self.luts.tolist()))):
            if deferred and first - 1 in pins:
                signals[first - 1] = deferred()
            signals[first + lut] = circuit.add(signals[pins].tolist(), table)
        return [int(signals[first + root]) for root in self.roots]

    def evaluate(self, deferred: Bits) -> Bits:
        """The first root on the pool's rows."""
        first = len(self.pool.signals) + 1
        values = np.vstack([self.pool.values, *[deferred] * (1 + len(self.luts))])
        for lut, (*pins, table) in reversed(list(enumerate(self.luts.tolist()))):
            values[first + lut] = Lut(inputs=pins, table=table).evaluate(values)
        return values[first]


def fit_trees(
    pool: Pool,
    targets: Bits,
    sizes: Sequence[int],
    depth: int,
    work: float,
    rng: np.random.Generator,
) -> Forest:
    """A tree of each size for each target, with few errors. All trees share their last LUT."""
    shared = sum(sizes) - len(sizes)
    parts, first = [], 0
    for target, size in zip(targets, sizes, strict=True):
        rows = np.stack(np.broadcast_arrays(target, 1, _WEIGHT))
        luts = [*range(first, first + size - 1), shared]
        parts.append(_Part(luts, np.vstack([pool.values, target]), rows))
        first += size - 1
    # A larger tree is thrown into disorder more easily, so it is pushed less.
    heat = _Heat(11, 36 // (max(sizes) + 1))
    return _search(pool, parts, depth, heat, work, rng)


def fit_stage(
    pool: Pool, target: Bits, bits: Floats, depth: int, work: float, rng: np.random.Generator
) -> Forest:
    """Four LUTs that settle as many of the rows' `bits` as they can, and defer the other rows.

    Each row is given twice. With the deferred signal right, the root must be right. With it
    wrong, the root earns a reward for being right all the same.
    """
    rewards = np.clip(np.round(_REWARD * bits), 1, _WEIGHT).astype(np.int64)
    rows = np.hstack(
        [np.broadcast_arrays(target, 1, _WEIGHT), np.broadcast_arrays(target, 0, rewards)]
    )
    values = np.block([[pool.values, pool.values], [target, ~target]])
    return _search(pool, [_Part(range(4), values, rows)], depth, _Heat(14.5, 10), work, rng)


def _wire(parts: Sequence[_Part], depth: int) -> tuple[Numbers, Numbers]:
    """`kernel.Search.parents` for each part, and the highest level that each LUT may have."""
    # A LUT that keeps a pin for the pool fits better, but five LUTs then need a third level.
    branches = LUT_INPUTS if depth == 2 else LUT_INPUTS - 1
    room = np.full(parts[-1].luts[-1] + 1, depth)
    parents = np.full((len(parts), len(room), 2), kernel.ABSENT)
    for number, part in enumerate(parts):
        parents[number, part.luts[0]] = kernel.ROOT
        for place, lut in enumerate(part.luts[1:]):
            parent = part.luts[place // branches]
            parents[number, lut] = parent, LUT_INPUTS - 1 - place % branches
            room[lut] = min(room[lut], room[parent] - 1)
    return parents, room


def _search(
    pool: Pool,
    parts: Sequence[_Part],
    depth: int,
    heat: _Heat,
    work: float,
    rng: np.random.Generator,
) -> Forest:
    parents, room = _wire(parts, depth)
    size, deferred = len(room), len(pool.signals)
    luts = rng.integers(np.count_nonzero(pool.levels == 0), size=(size, 5))
    luts[:, 4] = rng.integers(1 << 16, size=size)
    for part, lut in np.argwhere(parents[..., 0] >= 0):
        luts[tuple(parents[part, lut])] = deferred + 1 + lut
    if not parts[0].rows[kernel.HARD].all():  # a stage
        luts[0, 0] = deferred

    values = np.hstack([padded(part.values) for part in parts])
    rows = np.hstack([padded(part.rows) for part in parts])
    blocks = rows.shape[1] // LANES // len(parts)
    roots = [part.luts[0] for part in parts]
    allowed = pool.levels < room[:, None]
    draws = kernel.NOISE + LANES
    noise = [rng.gumbel(0, heat.temperature, draws), rng.logistic(0, heat.temperature, draws)]
    arrays = kernel.Search(
        values=padded(np.pad(values, ((0, size), (0, 0)))),
        signs=padded(2 * values[:deferred].T - 1),
        rows=padded(rows[[kernel.TARGET, kernel.HARD, *[kernel.BASE] * 3]]),
        tolls=padded(np.where(allowed, _TOLL * pool.levels, _BARRED), _BARRED),
        reach=allowed.sum(axis=1),
        parents=parents.repeat(blocks, axis=0),
        roots=deferred + 1 + np.repeat(roots, blocks),
        luts=luts,
        best=luts.copy(),
        indices=padded(np.zeros((size, rows.shape[1]))),
        sums=padded(np.zeros((17, LANES))),
        pulls=np.zeros(16, np.int64),
        noise=padded(np.floor(noise)),
    )
    price = 170 + parts[0].rows.shape[1]
    steps = max(int(work / price), 200 * size)
    cost, steps = kernel.search(arrays, steps, heat.boost, int(rng.integers(1 << 62)))
    return Forest(pool, arrays.best, roots, cost // kernel.WRONG, (steps + 2000) * price)
