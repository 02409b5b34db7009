"""Give the packer a gated network's table, as rows of the state at each turn of the gates."""

import numpy as np

from oschw.networks.gated import Gated, Packing, cost
from oschw.networks.gated.registers import Register, bits_at_turns, bits_of, registers, word_of
from oschw.networks.gated.timer import timer_of
from oschw.pack import MAX_BITS, MAX_ROWS, pack
from oschw.spec import Job

SLOW_DEPTH = 7
"""LUTs on a path. With clocks to spare, the clock is seldom what limits a design."""
MAX_READS = 96
"""State bits that one part of the table may read."""
PART_BITS = 6000
"""The table of many channels is packed in parts of about this size, so that time stays linear."""


def packed(network: Gated, job: Job, budget: float) -> Gated:
    """The same network with its table in LUTs. The table must be within the packer's limits."""
    network = network.replace(first_segment=_first_segment(network, job))
    found = registers(network, job)
    fields = list(word_of(found))
    depth = (
        min(4 + len(network.choices) // 256, SLOW_DEPTH)
        if job.clocks_per_sample == 1
        else SLOW_DEPTH
    )
    parts, rows = [], network.table_rows
    if "duration" in fields and not _heals_in_time(network, job):
        fields.remove("duration")
        parts.append(_pack_by_address(network, found, depth, budget))
    for group in _groups(fields, found):
        drives = bits_of(found, group)
        own = [name for name in found if name.split("_")[0] in {g.split("_")[0] for g in group}]
        state = dict.fromkeys([*group, "duration", *own, *found])
        # Where a tick may be one clock or many, x0 at a turn depends on which it was.
        usable = [n for n in state if n != "segment" and not (network.timing.strides and n == "x0")]
        reads = bits_of(found, ["segment"]) + bits_of(found, usable)[:MAX_READS]
        inputs = bits_at_turns(found, reads)[:rows]
        outputs = bits_at_turns(found, drives)[1 : rows + 1]
        luts = pack(
            inputs, outputs, address_bits=found["segment"].width.bits, depth=depth, budget=budget
        )
        parts.append(Packing(reads=tuple(reads), drives=tuple(drives), luts=luts))
    return network.replace(packing=tuple(parts))


def can_pack(network: Gated, job: Job) -> bool:
    segments = len(network.choices)
    widest_field = max((field.width.bits for field in network.word(job).values()), default=0)
    return 2 < segments <= MAX_ROWS and 0 < segments * widest_field <= MAX_BITS


def _first_segment(network: Gated, job: Job) -> int:
    """Start the counter so that it ends on few ones, which one LUT can recognise."""
    count = len(network.choices) - 2
    end = cost.cheapest_end(count)
    return end - count if _heals_in_time(network.replace(first_segment=end - count), job) else 0


def _heals_in_time(network: Gated, job: Job) -> bool:
    """Whether the seeds come within two periods, if an upset makes every segment the longest."""
    timer = timer_of(network.timing)
    worst = timer.end + 1 + (network.first_segment + len(network.choices) - 2) * timer.longest
    return bool(network.timing.slot) or worst <= 2 * job.samples


def _pack_by_address(
    network: Gated, found: dict[str, Register], depth: int, budget: float
) -> Packing:
    """Durations that no upset can stretch. Past the last segment, they are the shortest."""
    reads, drives = bits_of(found, ["segment"]), bits_of(found, ["duration"])
    addresses = np.arange(1 << len(reads))
    choices = np.zeros_like(addresses)  # the shortest duration's code is always 0
    choices[: network.table_rows] = found["duration"].at_turns[1 : network.table_rows + 1]
    inputs, outputs = (
        v[:, None] >> np.arange(len(b)) & 1 > 0 for v, b in ((addresses, reads), (choices, drives))
    )
    luts = pack(inputs, outputs, address_bits=len(reads), depth=depth, budget=budget)
    return Packing(reads=tuple(reads), drives=tuple(drives), luts=luts)


def _groups(fields: list[str], found: dict[str, Register]) -> list[list[str]]:
    groups: list[list[str]] = []
    size = PART_BITS
    for name in fields:
        bits = found[name].width.bits * len(found[name].at_turns)
        if size + bits > PART_BITS:
            groups.append([])
            size = 0
        groups[-1].append(name)
        size += bits
    return groups
