"""The rules of the handshake, by temporal induction in Yosys, with every input left free."""

import re
import shutil
from importlib.resources import files
from pathlib import Path

from oschw import tools
from oschw.errors import CheckError
from oschw.hdl.core import OUTPUTS, ports
from oschw.networks.design import Design

RULES = {
    "reset": "m_axis_tvalid is low after every clock of a reset",
    "hold": "a beat stays as it is until it is taken",
    "sync": "sync is high only after a beat is taken",
}
MOST_STEPS = 24
"""The longest induction that is tried, which is also the longest counterexample."""
GATES_FILE = "gates.json"
TOP = "oschw_proof_0"


def prove_handshake(verilog: str, design: Design, scratch: Path, waves: Path | None) -> str:
    """Also leaves `GATES_FILE` in `scratch`: the same core as gates and flip-flops."""
    rules = [rule for rule in RULES if rule != "sync" or "sync" in ports(design.job)]
    monitor = (files(__package__) / "handshake.v").read_text()
    (scratch / "core.v").write_text(verilog)
    (scratch / "proof.v").write_text(monitor + _watched(design))
    induction = f"sat -tempinduct -maxsteps {MOST_STEPS} -show-ports -show-regs"
    script = [
        "read_verilog core.v",
        f"hierarchy -check -top {design.name}",
        "setattr -mod -unset keep_hierarchy",
        # An unknown value must stay unknown, so nothing here may optimize one away.
        "proc -norom; flatten; memory_collect; memory_map; opt_clean; check -assert",
        "design -save words",
        "techmap; opt_expr -keepdc; aigmap; opt_expr -keepdc; aigmap; opt_merge -keepdc",
        f"opt_clean -purge; write_json {GATES_FILE}",
        "design -load words; setundef -anyseq",
        f"read_verilog proof.v; hierarchy -top {TOP}; proc -norom; flatten; opt_clean",
        *(
            f"tee -q -o {rule}.log {induction} -prove breaks_{rule} 0 -dump_vcd {rule}.vcd"
            for rule in rules
        ),
    ]
    tools.yosys(script, scratch)

    longest = 0
    for rule in rules:
        said = (scratch / f"{rule}.log").read_text()
        steps = len(re.findall(r"\[base case \d+\]", said))
        if "Induction step proven: SUCCESS!" not in said:
            if waves and (scratch / f"{rule}.vcd").exists():
                shutil.move(scratch / f"{rule}.vcd", waves)
            raise CheckError(
                f"the rule that {RULES[rule]} is broken {steps} clocks after power-up"
                if "model found for base case: FAIL!" in said
                else f"the rule that {RULES[rule]} does not follow from {steps} steps of induction"
            )
        longest = max(longest, steps)
    claims = "; ".join(RULES[rule] for rule in rules)
    return f"Proved for all inputs, by {longest}-step induction: {claims}."


def _watched(design: Design) -> str:
    """A top level that holds the core and the monitor."""
    signals = ports(design.job)
    declared = (
        f"{'output' if name in OUTPUTS else 'input'} [{len(signal) - 1}:0] {name}"
        for name, signal in signals.items()
    )
    verdicts = [f"breaks_{rule}" for rule in RULES]
    return f"""
module {TOP} ({", ".join(declared)}, {", ".join(f"output {name}" for name in verdicts)});
    {design.name} core ({", ".join(f".{name}({name})" for name in signals)});
    oschw_handshake_0 #({len(signals["m_axis_tdata"])}) monitor (
        clk, rst, m_axis_tvalid, m_axis_tready, m_axis_tlast,
        {"sync" if "sync" in signals else "1'b0"}, m_axis_tdata, {", ".join(verdicts)});
endmodule
"""
