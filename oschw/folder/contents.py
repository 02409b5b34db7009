"""The files that are generated from a design."""

import textwrap
from importlib.resources import files
from pprint import pformat
from string import Template

from oschw.hdl.core import ports
from oschw.hdl.files import core_text, hdl_files, hdl_names, module_names, top_name
from oschw.networks.design import FILE_NAME, Design


def sources(design: Design) -> dict[str, str]:
    """The network, the HDL and the testbenches, by file name."""
    name = design.name
    found = {
        FILE_NAME: design.to_json(),
        **hdl_files(design),
        f"{name}.core": _fusesoc(design),
        f"{name}_myhdl.py": _myhdl_module(design),
        f"test_{name}.py": _template("test.py.txt").substitute(name=name),
    }
    if design.stage:
        top = top_name(design)
        found[f"test_{top}.py"] = _template("test_top.py.txt").substitute(name=top, core=name)
    return found


def verilog(design: Design) -> str:
    """The core as Verilog, whatever the design's language."""
    return core_text(design if design.hdl == "verilog" else design.replace(hdl="verilog"))


def _fusesoc(design: Design) -> str:
    return _template("core.txt").substitute(
        name=design.name,
        files="\n".join(f"      - {name}" for name in hdl_names(design)),
        file_type="vhdlSource-2008" if design.hdl == "vhdl" else "verilogSource",
        top=module_names(design)[-1],
        tool="ghdl" if design.hdl == "vhdl" else "icarus",
    )


def _myhdl_module(design: Design) -> str:
    names = list(ports(design.job))
    constants = pformat(
        design.network.model_dump(mode="json"), width=96, compact=True, sort_dicts=False
    )
    return _template("myhdl.py.txt").substitute(
        name=design.name,
        kind=design.network.kind,
        network_class=type(design.network).__name__,
        constants=textwrap.indent(constants, "    "),
        ports=", ".join(names),
        port_items="\n".join(f'        "{name}": {name},' for name in names),
    )


def _template(name: str) -> Template:
    return Template((files(__package__) / "templates" / name).read_text())
