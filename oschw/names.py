"""Names that are legal in Verilog, SystemVerilog, VHDL and Python alike."""

import keyword
import re
import unicodedata

_SYSTEMVERILOG = """
accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before
begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle checker class
clocking cmos config const constraint context continue cover covergroup coverpoint cross deassign
default defparam design disable dist do edge else end endcase endchecker endclass endclocking
endconfig endfunction endgenerate endgroup endinterface endmodule endpackage endprimitive
endprogram endproperty endsequence endspecify endtable endtask enum event eventually expect export
extends extern final first_match for force foreach forever fork forkjoin function generate genvar
global highz0 highz1 if iff ifnone ignore_bins illegal_bins implements implies import incdir
include initial inout input inside instance int integer interconnect interface intersect join
join_any join_none large let liblist library local localparam logic longint macromodule matches
medium modport module nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1
null or output package packed parameter pmos posedge primitive priority program property protected
pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase
randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran
rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared sequence shortint
shortreal showcancelled signed small soft solve specify specparam static string strong strong0
strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this
throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type
typedef union unique unique0 unsigned until until_with untyped use uwire var vectored virtual void
wait wait_order wand weak weak0 weak1 while wildcard wire with within wor xnor xor
bool wone wreal mailbox process semaphore
"""  # the last line: words that Icarus or Verilator reserve as well
_VHDL = """
abs access after alias all and architecture array assert assume assume_guarantee attribute begin
block body buffer bus case component configuration constant context cover default disconnect downto
else elsif end entity exit fairness file for force function generate generic group guarded if
impure in inertial inout is label library linkage literal loop map mod nand new next nor not null
of on open or others out package parameter port postponed procedure process property protected pure
range record register reject release rem report restrict restrict_guarantee return rol ror select
sequence severity shared signal sla sll sra srl strong subtype then to transport type unaffected
units until use variable vmode vprop vunit wait when while with xnor xor
ieee std work signed unsigned std_logic std_logic_vector resize stdl bool integer natural boolean
"""  # the last line: library names that the converted code uses
_RESERVED = {
    "a Verilog or SystemVerilog keyword": frozenset(_SYSTEMVERILOG.split()),
    "reserved in VHDL": frozenset(_VHDL.split()),
    "a Python keyword": frozenset(word.lower() for word in keyword.kwlist),
}
MAX_NAME = 100


def name_fault(name: str) -> str | None:
    """Why `name` cannot name a module, or None if it can."""
    if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name) or len(name) > MAX_NAME:
        return (
            f"not a letter followed by up to {MAX_NAME - 1} letters, digits and single underscores"
        )
    return next((why for why, words in _RESERVED.items() if name.lower() in words), None)


def legal_name(text: str) -> str:
    """The legal module name nearest to `text`."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[A-Za-z0-9]+", plain[: MAX_NAME - 5])) or "core"
    if name[0].isdigit():
        return f"core_{name}"
    return f"{name}_core" if name_fault(name) else name
