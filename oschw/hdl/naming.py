"""Give a flattened design the names and comments of its signals.

Left alone, MyHDL names a signal by its path through the blocks, numbers each block by how often
it has been called in this process, and orders sensitivity lists by hash.
"""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from myhdl import SignalType

from oschw.hdl.signals import Named, Wire
from oschw.names import name_fault
from oschw.spec import Hdl

_VHDL_NAMES = re.compile(r"to_(un)?signed|to_integer|shift_(left|right)|rising_edge|true|false|rtl")


def name_everything(
    ports: dict[str, Wire],
    hdl: Hdl,
    hierarchy: Any,
    interface: Any,
    signals: list[Wire],
    memories: list[Any],
    processes: list[Any],
) -> None:
    """Rename in place what the converter is about to write."""
    taken = {name.lower() for name in (interface.name, *ports)}
    element = "{}({})" if hdl == "vhdl" else "{}[{}]"

    def unique(name: str) -> str:
        name = _identifier(name, hdl)
        candidate, number = name, 1
        while candidate.lower() in taken:  # VHDL ignores case
            number += 1
            candidate = f"{name}_{number}"
        taken.add(candidate.lower())
        return candidate

    interface.argnames, interface.argdict = list(ports), dict(ports)
    port_names = {id(signal): name for name, signal in ports.items()}
    plain = dict(reversed(list(_variables(hierarchy))))  # a signal's first name wins
    order = {key: place for place, key in enumerate(reversed(plain))}
    signals.sort(key=lambda s: (0, s.rank) if isinstance(s, Named) else (1, order[id(s)]))
    for memory in memories:
        if memory._used:
            memory.name = unique(plain[id(memory.mem)])
            for index, signal in enumerate(memory.mem):
                signal._name = element.format(memory.name, index)
    for signal in signals:
        if not signal._inList:
            label = signal.label if isinstance(signal, Named) else plain[id(signal)]
            signal._name = port_names.get(id(signal)) or unique(label)
            for part in signal._slicesigs:
                part._setName("VHDL" if hdl == "vhdl" else "Verilog")
    for process in processes:
        if hasattr(process, "body"):  # not verbatim code
            _name_process(process, unique)


def _identifier(name: str, hdl: Hdl) -> str:
    """`name`, changed if it is reserved or would hide something that the converted code uses."""
    if hdl == "vhdl":
        name = re.sub("_+", "_", name).strip("_")
    fault = name_fault(name) or ""
    in_vhdl = "VHDL" in fault or _VHDL_NAMES.fullmatch(name.lower())
    reserved = "Verilog" in fault or (hdl == "vhdl" and in_vhdl)
    return f"{name}_s" if reserved else name


def _variables(hierarchy: Any) -> Iterator[tuple[int, str]]:
    """Each signal and memory, by identity, with the variable that holds it, outermost first."""
    for instance in hierarchy.hierarchy:
        for name, signal in sorted(instance.sigdict.items()):
            yield id(signal), name
        for name, memory in sorted(instance.memdict.items()):
            yield id(memory.mem), name


def _name_process(process: Any, unique: Any) -> None:
    """Name a process after the signal that it drives, and put that signal's note above it."""
    function = process.body[0]
    driven = [process.symdict[name] for name in sorted(process.outputs)]
    named = sorted((s for s in driven if isinstance(s, Named)), key=lambda s: s.rank)
    process.name = unique(
        f"{named[0]._name}_logic" if len(driven) == len(named) == 1 else function.name
    )
    paragraphs = [line for s in named for line in s.note.splitlines()]
    if paragraphs:
        function.doc = "\n".join(textwrap.fill(paragraph, 96) for paragraph in paragraphs)
    if all(isinstance(item, SignalType) for item in process.senslist):
        process.senslist = sorted(process.senslist, key=lambda s: s._name)
