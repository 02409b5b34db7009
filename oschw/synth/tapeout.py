"""From a build folder to a Tiny Tapeout project."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from oschw.errors import UnmetError
from oschw.folder.publish import publish
from oschw.hdl.convert import convert
from oschw.hdl.files import hdl_names, top_name, verilog_of
from oschw.hdl.header import comment
from oschw.hdl.wrappers.chip import chip_ports, chip_top
from oschw.hdl.wrappers.pins import Input, inputs_of, outputs_of
from oschw.networks.design import Design
from oschw.stages import Stage
from oschw.synth.area import Area, estimate
from oschw.synth.boards import Site, bit_names
from oschw.synth.results import Synthesis, pin_table

NAME = "tinytapeout"


def assign(inputs: Sequence[Input], outputs: dict[str, int]) -> tuple[list[Input], dict[str, Site]]:
    """The inputs that get pins, and each port's site. A control with no room stays at rest."""
    wanted = [bit for port, bits in outputs.items() for bit in bit_names(port, bits)]
    pins = [f"{bus}[{index}]" for bus in ("uo", "uio") for index in range(8)]
    if len(wanted) > len(pins):
        raise UnmetError(
            f"the design has {len(wanted)} outputs, and Tiny Tapeout has {len(pins)}; "
            "build with fewer --columns or --bits, or with a serial --stage"
        )
    reset, *controls = inputs
    wired, free = [replace(reset, low=True)], [f"ui[{index}]" for index in range(8)]
    placed = {"clk": "clk", "rst_n": "rst_n"} | dict(zip(wanted, pins, strict=False))
    for control in sorted(controls, key=lambda each: each.bits):
        if control.bits <= len(free):
            wired.append(replace(control, relative=True, settles=control.bits > 1))
            placed |= {bit: free.pop(0) for bit in bit_names(control.name, control.bits)}
    return wired, {port: Site(pin, "") for port, pin in placed.items()}


def project_file(
    top: str, summary: str, clock: float, files: Sequence[str], sites: dict[str, Site], area: Area
) -> str:
    """`info.yaml`, version 6. JSON's strings and lists are YAML's too."""
    project = {
        "title": top.removeprefix("tt_um_"),
        "author": "",
        "discord": "",
        "description": summary,
        "language": "Verilog",
        "clock_hz": round(clock),
        "tiles": area.tiles,
        "top_module": top,
        "source_files": list(files),
    }
    ports = {site.pin: port for port, site in sites.items()}
    pins = [f"{bus}[{index}]" for bus in ("ui", "uo", "uio") for index in range(8)]
    lines = ["project:", *(f"  {key}: {json.dumps(value)}" for key, value in project.items())]
    lines += ["", "pinout:", *(f"  {pin}: {json.dumps(ports.get(pin, ''))}" for pin in pins)]
    return "\n".join([*lines, "", "yaml_version: 6\n"])


def project_of(folder: Path, design: Design, stage: Stage) -> Synthesis:
    job, module = design.job, f"tt_um_{design.name}"
    wired, sites = assign(inputs_of(job), outputs_of(job, stage))
    wrapper = comment(
        [f"{top_name(design)} on the pins of Tiny Tapeout; info.yaml lists them.", ""]
    )
    wrapper += convert(
        lambda port: chip_top(port, top_name(design), job, stage, wired),
        chip_ports(),
        module,
    )
    sources = verilog_of(folder, design) | {f"{module}.v": wrapper}
    area = estimate("\n".join(sources.values()), module)
    info = project_file(module, stage.describe()[0], stage.clock, [*sources], sites, area)
    files = {name: text for name, text in sources.items() if name not in hdl_names(design)}
    files["info.yaml"] = info
    publish(folder, files, core=design.name, replace=False)
    return Synthesis(
        module=module,
        part="sky130_fd_sc_hd",
        cells=area.gates + area.flip_flops,
        area=area,
        pins=pin_table(design, wired, sites),
        files=tuple(str(folder / name) for name in files),
    )
