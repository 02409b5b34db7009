"""What `synth` finds, with the table of pins."""

from collections.abc import Sequence

from oschw.hdl.wrappers.pins import Input, inputs_of
from oschw.networks.design import Design
from oschw.records import Record
from oschw.synth import boards
from oschw.synth.area import Area
from oschw.synth.boards import Site


class Pin(Record):
    """A row of the pin table."""

    port: str
    pin: str
    label: str
    note: str = ""


class Synthesis(Record):
    """For Tiny Tapeout there is an `area`, and `cells` counts gates and flip-flops."""

    module: str
    part: str
    cells: int
    capacity: int | None = None
    block_rams: int = 0
    mhz: float | None = None
    core_cells: int | None = None
    """Of the core alone, if `module` is its NAME_top."""
    area: Area | None = None
    pins: tuple[Pin, ...] = ()
    files: tuple[str, ...] = ()
    """What was written."""
    bitstream: str | None = None
    load: str | None = None
    """The command that loads the board."""


def pin_table(design: Design, wired: Sequence[Input], sites: dict[str, Site]) -> tuple[Pin, ...]:
    names = [channel.name for channel in design.job.channels]
    notes = {
        f"{port}[{i}]": name for port in ("servo", "pwm", "pdm") for i, name in enumerate(names)
    }
    for each in wired:
        if each.relative and each.rest:
            level = "low" if each.low else "high"
            for index, bit in enumerate(boards.bit_names(each.port, each.bits)):
                notes[bit] = (
                    f"{level} {'takes off' if each.rest >> index & 1 else 'adds'} {1 << index}"
                )
    table = [
        Pin(port=port, pin=site.pin, label=site.label, note=notes.get(port, ""))
        for port, site in sites.items()
    ]
    given = {each.name for each in wired}
    table += [
        Pin(port=each.name, pin="", label="", note=f"no pin: stays at {each.rest}")
        for each in inputs_of(design.job)[1:]
        if each.name not in given
    ]
    return tuple(table)
