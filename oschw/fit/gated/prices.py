"""What the beam pays for a word of the table, in bits, as `cost.table_cells` will count it."""

import numpy as np

from oschw.fit.gated.plans import Style
from oschw.fit.gated.results import Fitted, Trial
from oschw.fit.gated.ways import PRICED
from oschw.networks.gated import Timing, cost
from oschw.records import Floats, Integers

_LEVELS = np.arange(-PRICED, PRICED)


def level_prices(style: Style, before: Fitted | None, storage: cost.Storage) -> Floats:
    """(2, levels): for a level and for a change of level, by how often each came before."""
    alike = before and (before.style.grain, before.style.degree) == (style.grain, style.degree)
    seen = before.levels if before and alike else _LEVELS[:0]
    changes = np.diff(seen)
    smooth = cost.entropy(changes) < cost.entropy(seen) if len(changes) else style.degree < 2
    outright = _surprise(seen, 1.5 if style.degree > 1 else 0.5)
    if storage != "packed":
        return np.array([0.4 * outright + 3, 0 * outright])
    if smooth:
        return np.array([outright / 2 + 0.75, _surprise(changes, 1.5) / 2])
    return np.array([outright + 0.75, 0 * outright])


def duration_prices(timing: Timing, parent: Trial | None, storage: cost.Storage) -> Floats:
    counts = np.full(len(timing.durations), 4.0)
    if parent:
        counts += parent.uses(timing)
    return np.log2(counts.sum() / counts) * (1.5 if storage == "packed" else 0.4)


def _surprise(seen: Integers, falloff: float) -> Floats:
    """Before anything is seen, small values are taken to be the likelier."""
    odds = (1.0 + np.abs(_LEVELS)) ** -falloff
    counts = np.bincount(seen[np.abs(seen + 0.5) < PRICED] + PRICED, minlength=len(_LEVELS))
    return np.log2((len(seen) + 8) / (counts + 8 * odds / odds.sum()))
