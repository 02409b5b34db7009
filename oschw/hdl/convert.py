"""Convert a MyHDL block to HDL that a person can read, with the same bytes every time."""

import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from myhdl import ToVerilogWarning, ToVHDLWarning, block, toVerilog, toVHDL

from oschw.hdl import verilog, vhdl
from oschw.hdl.lut import keep_luts
from oschw.hdl.naming import name_everything
from oschw.hdl.reflection import quick_reflection
from oschw.hdl.signals import Instances, Wire
from oschw.spec import Hdl

Body = Callable[[dict[str, Wire]], Instances]
"""Instantiates one block on the ports, which it is given by name."""
SUFFIXES = {"verilog": ".v", "vhdl": ".vhd"}

_converter_lock = Lock()  # MyHDL's converter keeps its state in globals


def convert(
    body: Body, ports: dict[str, Wire], name: str, hdl: Hdl = "verilog", *, initial: bool = False
) -> str:
    """The module or entity `name`. The signals of `ports` must be fresh.

    With `initial`, registers state their power-up values. VHDL needs `vhdl.PACKAGE` beside it.
    """

    def rename(_: Any, *design: Any) -> None:
        name_everything(ports, hdl, *design)

    converter = toVHDL if hdl == "vhdl" else toVerilog
    with (
        _converter_lock,
        quick_reflection(),
        TemporaryDirectory() as folder,
        patch.object(type(converter), "_convert_filter", rename),  # MyHDL's hook before writing
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("error", category=ToVerilogWarning)
        warnings.filterwarnings("error", category=ToVHDLWarning)
        warnings.filterwarnings("ignore", "Signal is driven but not read|Port is not used")
        warnings.filterwarnings("ignore", "Signal is not driven: .*_constant")
        converter.name, converter.directory, converter.initial_values = name, folder, initial
        converter.no_myhdl_header = True
        top = _module(SimpleNamespace(**ports), body)
        written = Path(folder, name + SUFFIXES[hdl])
        if hdl == "vhdl":
            vhdl.write(top)
            return vhdl.tidy(written.read_text())
        toVerilog.timescale, toVerilog.no_testbench = "1ns/1ps", True
        lut_module = keep_luts(top, f"{name}_lut")
        toVerilog(top)
        return verilog.tidy(written.read_text()) + lut_module


@block
def _module(port: SimpleNamespace, body: Body) -> Instances:
    inner = body(vars(port))
    # MyHDL takes a block's caller to be a block, and `body` is a plain function.
    inner.modctxt = True
    inner.callinfo.symdict = dict(vars(port))
    return inner
