"""The HDL files of a design: their names, and their text."""

import shlex
from pathlib import Path

from oschw.errors import InputError
from oschw.hdl import top, vhdl
from oschw.hdl.convert import SUFFIXES, convert
from oschw.hdl.core import core, ports
from oschw.hdl.header import comment, core_header, top_header
from oschw.networks.design import FILE_NAME, Design
from oschw.progress import log
from oschw.stages import Stage


def top_name(design: Design) -> str:
    return f"{design.name}_top"


def module_names(design: Design) -> list[str]:
    """The core, and then NAME_top if there is one."""
    return [design.name, *([top_name(design)] if design.stage else [])]


def hdl_names(design: Design) -> list[str]:
    """In the order in which they compile."""
    package = [vhdl.PACKAGE_FILE] if design.hdl == "vhdl" else []
    return package + [module + SUFFIXES[design.hdl] for module in module_names(design)]


def hdl_files(design: Design) -> dict[str, str]:
    texts = [vhdl.PACKAGE] if design.hdl == "vhdl" else []
    texts += [core_text(design), *([top_text(design, design.stage)] if design.stage else [])]
    return dict(zip(hdl_names(design), texts, strict=True))


def generating(folder: Path) -> str:
    """For a message: the command that writes a folder's files from its network."""
    return f"`{shlex.join(['oschw', 'generate', str(folder / FILE_NAME), '-o', str(folder)])}`"


def existing(folder: Path, name: str) -> Path:
    """The path of a generated file, which must be there."""
    if not (folder / name).is_file():
        raise InputError(f"{folder / name} is missing; {generating(folder)} writes it")
    return folder / name


def warn_if_changed(folder: Path, design: Design) -> None:
    """A report speaks of the network, so it must be said when the HDL is something else."""
    for name, text in hdl_files(design).items():
        if existing(folder, name).read_text(errors="replace") != text:
            log.warning(
                f"{folder / name} is not what {FILE_NAME} gives: one of them was changed since. "
                f"{generating(folder)} renews the HDL"
            )


def core_text(design: Design) -> str:
    job = design.job
    module = convert(
        lambda port: core(port, design.network, job), ports(job), design.name, design.hdl
    )
    return f"{comment(core_header(design), design.hdl)}\n{module}"


def top_text(design: Design, stage: Stage) -> str:
    job, name = design.job, top_name(design)
    module = convert(
        lambda port: top.top(port, design.name, job, stage), top.ports(job, stage), name, design.hdl
    )
    return f"{comment(top_header(design, name, stage), design.hdl)}\n{module}"


def verilog_of(folder: Path, design: Design) -> dict[str, str]:
    """The folder's Verilog, core first. Yosys reads no VHDL, so for that it is generated anew."""
    if design.hdl == "verilog":
        names = hdl_names(design)
        return {name: existing(folder, name).read_text(errors="replace") for name in names}
    log.info("Yosys reads no VHDL, so it gets the same network as Verilog.")
    return hdl_files(design.replace(hdl="verilog"))
