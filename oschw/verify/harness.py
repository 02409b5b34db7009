"""The top level of a simulation. It makes the clock, which is far faster in HDL than in Python."""

from collections.abc import Collection, Mapping, Sequence

from oschw.hdl.signals import Wire
from oschw.spec import Hdl

TOP = "oschw_bench_top_0"
CLOCK_NS = 10
RESULTS_FILE = "results.xml"
LOG_FILE = "pins.log"
TIME_COLUMNS = 20
PORTS_ONLY = "OSCHW_PORTS_ONLY"
"""Set this in the environment for a netlist, in which no inner signal can be forced."""


def clocked(
    module: str,
    signals: Mapping[str, Wire],
    outputs: Collection[str],
    hdl: Hdl = "verilog",
    logged: Sequence[str] = (),
) -> str:
    """Give `module` its clock, and each of its other inputs a register that starts at zero.

    Each change of the `logged` outputs adds a line to `LOG_FILE`: the nanoseconds, a space, and
    all their bits. A change of the register `flush_log` makes the file whole. For the reader of a
    waveform, `beat` counts the beats of a stream since its reset.
    """
    widths = {n: None if isinstance(s.val, bool) else len(s) for n, s in signals.items()}
    lines = (_vhdl if hdl == "vhdl" else _verilog)(module, widths, outputs, logged)
    return "\n".join(lines) + "\n"


def _verilog(
    module: str, widths: Mapping[str, int | None], outputs: Collection[str], logged: Sequence[str]
) -> list[str]:
    lines = ["`timescale 1ns/1ps", f"module {TOP};"]
    for name, bits in widths.items():
        width = f"[{bits - 1}:0] " if bits else ""
        lines.append(f"wire {width}{name};" if name in outputs else f"reg {width}{name} = 0;")
    lines.append(f"always #{CLOCK_NS // 2} clk = !clk;")
    lines.append(f"{module} dut ({', '.join(f'.{name}({name})' for name in widths)});")
    if "m_axis_tvalid" in widths:
        lines += [
            "integer beat = 0;",
            "always @(posedge clk) beat <= rst ? 0 : beat + (m_axis_tvalid && m_axis_tready);",
        ]
    if logged:
        pins = ", ".join(logged)
        lines += [
            "reg flush_log = 0;",
            f'integer log = $fopen("{LOG_FILE}");',
            f'always @({pins}) $fdisplay(log, "%{TIME_COLUMNS}d %b", $time, {{{pins}}});',
            "always @(flush_log) $fflush(log);",
        ]
    return [*lines, "endmodule"]


def _vhdl(
    module: str, widths: Mapping[str, int | None], outputs: Collection[str], logged: Sequence[str]
) -> list[str]:
    lines = [
        "library ieee; use ieee.std_logic_1164.all; use std.textio.all;",
        f"entity {TOP} is end;",
        f"architecture bench of {TOP} is",
        "signal flush_log: std_logic := '0';",
        "signal beat: integer := 0;",
    ]
    for name, bits in widths.items():
        kind = f"std_logic_vector({bits - 1} downto 0)" if bits else "std_logic"
        start = "" if name in outputs else " := (others => '0')" if bits else " := '0'"
        lines.append(f"signal {name}: {kind}{start};")
    lines += [
        "begin",
        f"clk <= not clk after {CLOCK_NS // 2} ns;",
        f"dut: entity work.{module} port map ({', '.join(f'{n} => {n}' for n in widths)});",
        # GHDL can miss cocotb's request to stop, and the clock would then run for ever.
        "process file results: text; variable status: file_open_status; begin",
        f'wait for {4096 * CLOCK_NS} ns; file_open(status, results, "{RESULTS_FILE}");',
        "if status = open_ok then std.env.finish; end if;",
        "end process;",
    ]
    if "m_axis_tvalid" in widths:
        lines += [
            "process (clk) begin if rising_edge(clk) then",
            "if rst then beat <= 0; elsif m_axis_tvalid and m_axis_tready then beat <= beat + 1;",
            "end if; end if; end process;",
        ]
    if logged:
        lines += [
            f"process ({', '.join(logged)}, flush_log)",
            f'file log: text open write_mode is "{LOG_FILE}"; variable row: line;',
            "begin",
            f"write(row, now / 1 ns, right, {TIME_COLUMNS}); write(row, ' ');",
            *(f"write(row, {name});" for name in logged),
            "writeline(log, row);",
            "if flush_log'event then flush(log); end if;",
            "end process;",
        ]
    return [*lines, "end;"]
