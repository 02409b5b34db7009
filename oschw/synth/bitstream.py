"""From a build folder to the bitstream of a board."""

import os
import shlex
from pathlib import Path

from oschw.errors import InputError
from oschw.folder.publish import publish
from oschw.hdl.convert import convert
from oschw.hdl.files import top_name, verilog_of
from oschw.hdl.header import comment
from oschw.hdl.wrappers.board import board_top
from oschw.hdl.wrappers.pins import board_ports, inputs_of, outputs_of
from oschw.networks.design import Design
from oschw.quantities import hertz
from oschw.stages import Stage
from oschw.synth import boards
from oschw.synth.boards import BOARDS
from oschw.synth.flow import implement
from oschw.synth.parts import Part, part_named
from oschw.synth.pin_files import pin_file, read_pins
from oschw.synth.results import Synthesis, pin_table

AnyPath = str | os.PathLike[str]


def part_for(board: str | None, part: str | None) -> Part:
    if board is None:
        if part is None:
            raise InputError("--pins needs the --part or the --board that the pins belong to")
        return part_named(part)
    usual = part_named(BOARDS[board].part)
    chosen = part_named(part) if part else usual
    if (chosen.family, chosen.package) != (usual.family, usual.package):
        raise InputError(f"--part {part}: the {board} carries the {usual}; omit --part")
    return chosen


def bitstream_of(
    folder: Path, design: Design, stage: Stage, part: Part, board: str | None, pins: AnyPath | None
) -> Synthesis:
    if board and stage.clock != BOARDS[board].clock:
        clock = hertz(BOARDS[board].clock)
        raise InputError(
            f"{design.name} was built for a clock of {hertz(stage.clock)}, and the {board} has "
            f"{clock}; build it again with --clock {clock}"
        )
    job, family, module = design.job, part.family, f"{design.name}_{board or 'board'}"
    ports = inputs_of(job), outputs_of(job, stage)
    files: dict[str, str | bytes] = {}
    if pins is None:
        wired, sites = boards.assign(str(board), *ports)
        placement = files[module + family.pin_suffix] = pin_file(family, sites)
    else:
        try:
            placement = Path(pins).read_text(errors="replace")
        except OSError as error:
            raise InputError(f"--pins {pins}: {error.strerror}") from error
        wired, sites = read_pins(os.fspath(pins), placement, *ports)
    wrapper = comment(
        [f"{top_name(design)} with a power-up reset, and its inputs synchronised.", ""]
    )
    wrapper += convert(
        lambda port: board_top(port, top_name(design), job, stage, wired),
        board_ports(job, stage, wired),
        module,
        initial=True,
    )
    verilog = "\n".join([*verilog_of(folder, design).values(), wrapper])
    size, bits = implement(
        verilog, module, part, placement, stage.clock, block_ram=design.network.block_ram
    )
    bitstream = folder / (module + family.bitstream_suffix)
    files |= {f"{module}.v": wrapper, bitstream.name: bits}
    publish(folder, files, core=design.name, replace=False)
    return Synthesis(
        **size.model_dump(),
        module=module,
        pins=pin_table(design, wired, sites),
        files=tuple(str(folder / name) for name in files),
        bitstream=str(bitstream),
        load=f"{BOARDS[board].load} {shlex.quote(str(bitstream))}" if board else None,
    )
