"""Pack the most promising networks, ever fewer with ever more effort, and keep the smallest."""

from collections.abc import Iterator
from itertools import islice

from oschw.networks import Network
from oschw.networks.gated import Gated
from oschw.options.fit import FitOptions
from oschw.pack.gated import can_pack, packed
from oschw.progress import log, status
from oschw.spec import Job

HEATS = {
    "draft": ((1, 0.02),),
    "normal": ((10, 0.02), (3, 0.12), (1, 0.55)),
    "long": ((48, 0.03), (10, 0.2), (2, 3)),
}
"""For each effort: how many networks are packed, and with what budget, round by round."""
LARGE_TABLE = 4000
"""Bits, beyond which a table that stays plain is worth a message."""
USUAL_TABLE = 1000
"""Bits. A larger table takes longer to pack and its estimate errs less, so fewer are packed."""


def smallest_packed(candidates: Iterator[Network], job: Job, options: FitOptions) -> Network:
    """The first candidate has the best estimate. It stands if it has no table to pack."""
    best = next(candidates)
    if not isinstance(best, Gated) or options.plain or options.block_ram:
        return best
    bits = best.stored_bits(job)
    if not can_pack(best, job):
        if bits > LARGE_TABLE:
            log.info(f"A table of {bits:,} bits is too large to pack; --block-ram would hold it.")
        return best

    share = min((USUAL_TABLE / bits) ** 0.5, 1.4)
    scale = min(share, 1) ** 0.5
    heats = [(max(round(n * share), 1), budget * scale) for n, budget in HEATS[options.effort]]
    others = islice(candidates, heats[0][0] - 1)
    entrants = [best, *(n for n in others if isinstance(n, Gated) and can_pack(n, job))]
    results: list[Gated] = []
    for number, (count, budget) in enumerate(heats, 1):
        status(f"Packing the table into LUTs, round {number} of {len(heats)}")
        heat = [packed(network, job, budget) for network in entrants[:count]]
        entrants = sorted(heat, key=lambda network: network.cells(job))
        results.append(entrants[0])
    return min(results, key=lambda network: network.cells(job))
