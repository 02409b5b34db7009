"""Synthesize what is in a build folder: for its size, for a board, or for Tiny Tapeout."""

from pathlib import Path

from oschw.errors import InputError
from oschw.folder.paths import build_folder, is_verified
from oschw.hdl.files import module_names, verilog_of, warn_if_changed
from oschw.networks.design import Design
from oschw.progress import log
from oschw.quantities import hertz
from oschw.synth import tapeout
from oschw.synth.bitstream import AnyPath, bitstream_of, part_for
from oschw.synth.boards import BOARDS
from oschw.synth.flow import measure
from oschw.synth.parts import DEFAULT_PART
from oschw.synth.results import Synthesis


def synthesize(
    folder: AnyPath,
    *,
    part: str | None = None,
    board: str | None = None,
    pins: AnyPath | None = None,
) -> Synthesis:
    """Count the cells of a build and time it. With `board` or a pin file, make a bitstream."""
    folder = build_folder(folder)
    design = Design.load(folder)
    warn_if_changed(folder, design)
    if board is None and pins is None:
        return _size(folder, design, part or DEFAULT_PART)
    if not is_verified(folder):
        log.warning(
            f"{design.name} has not passed its testbench; run `oschw verify` before you use it"
        )
    if board not in (None, tapeout.NAME, *BOARDS):
        raise InputError(f"--board {board}: choose one of {', '.join([*BOARDS, tapeout.NAME])}")
    if design.stage is None:
        clock = hertz(BOARDS[board].clock) if board in BOARDS else "12MHz"
        raise InputError(
            f"{design.name} is a bare stream, with nothing to put on pins; build it with a "
            f"--stage and a --clock, such as --stage pwm --clock {clock}"
        )
    if board != tapeout.NAME:
        return bitstream_of(folder, design, design.stage, part_for(board, part), board, pins)
    if part or pins:
        raise InputError(f"--board {board} has its own cells and pins; omit --part and --pins")
    return tapeout.project_of(folder, design, design.stage)


def _size(folder: Path, design: Design, part: str) -> Synthesis:
    texts, ram = list(verilog_of(folder, design).values()), design.network.block_ram
    module = module_names(design)[-1]
    size = measure("\n".join(texts), module, part, block_ram=ram, clock=design.job.clock)
    core = measure(texts[0], design.name, part, False, block_ram=ram) if design.stage else None
    return Synthesis(**size.model_dump(), module=module, core_cells=core.cells if core else None)
