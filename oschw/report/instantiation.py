"""An instantiation of a module, for its user to paste."""

from oschw.controls import Port

Slices = list[tuple[str, int, int, str]]
"""Each channel's net, its highest and lowest bit, and its name."""


def in_verilog(module: str, ports: list[Port], nets: dict[str, str], slices: Slices) -> list[str]:
    lines = []
    for port in ports:
        kind = "signed " * port.signed + (f"[{port.bits - 1}:0] " if port.bits else "")
        value = "" if port.output else f" = {port.bits or 1}'{'d' if port.bits else 'b'}{port.rest}"
        lines.append(f"wire {kind}{nets[port.name]}{value};")
    longest = max(map(len, nets))
    pins = ",\n".join(f"    .{name:{longest}} ({net})" for name, net in nets.items())
    lines += ["", f"{module} u_{module} (\n{pins}\n);", ""]
    return lines + [
        f'wire signed [{high - low}:0] {net} = {module}_tdata[{high}:{low}];  // "{name}"'
        for net, high, low, name in slices
    ]


def in_vhdl(module: str, ports: list[Port], nets: dict[str, str], slices: Slices) -> list[str]:
    lines = ["-- Before `begin`; needs ieee.std_logic_1164 and ieee.numeric_std."]
    for port in ports:
        kind = f"std_logic_vector({port.bits - 1} downto 0)" if port.bits else "std_logic"
        rest = f'"{port.rest:0{port.bits}b}"' if port.bits else f"'{port.rest}'"
        lines.append(f"signal {nets[port.name]} : {kind}{'' if port.output else f' := {rest}'};")
    lines += [
        f'signal {net} : signed({high - low} downto 0);  -- "{name}"'
        for net, high, low, name in slices
    ]
    longest = max(map(len, nets))
    pins = ",\n".join(f"    {name:{longest}} => {net}" for name, net in nets.items())
    lines += ["", "-- After `begin`.", f"u_{module} : entity work.{module} port map (\n{pins}\n);"]
    return lines + [
        f"{net} <= signed({module}_tdata({high} downto {low}));" for net, high, low, _ in slices
    ]
