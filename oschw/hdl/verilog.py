"""Lay MyHDL's Verilog out as a person would. What it means stays the same."""

import re
import textwrap
from collections.abc import Callable

_SIGN_EXTENDED = re.compile(r"\$signed\(\{(\w+)\[(\d+):(\d+)\], (\d+)'h(\w+)\}\) >>> (\d+)(?=;)")


def tidy(verilog: str) -> str:
    """Drop the converter's clutter, and spell sign extensions and numbers the usual way."""
    verilog = re.sub(r"\[(\d+)-1:", lambda match: f"[{int(match[1]) - 1}:", verilog)
    verilog = re.sub(r"\((!\w+|-\d+)\)(?! begin)", r"\1", verilog)
    verilog = re.sub(r"(?m)(^ *(?:assign )?[\w\[\]:]+ <?= )\((.*)\);$", _unwrap("{}{};"), verilog)
    verilog = re.sub(r"(?m)(^ *(?:else )?if )\(\((.*)\)\) begin$", _unwrap("{}({}) begin"), verilog)
    verilog = re.sub(r"= \$signed\((\$signed\(\{[^()]*\}\) >>> \d+)\);", r"= \1;", verilog)
    verilog = _decimal_seeds(_SIGN_EXTENDED.sub(_replicated, verilog))
    verilog = _declare_together(_ports_in_header(_whole_signals(verilog)))
    verilog = re.sub(r"end\n *else ", "end else ", verilog)
    verilog = re.sub(r"(?m)^(//.*\n)\n+(?=assign|always)", r"\1", verilog)
    verilog = re.sub(r"(?m)^(assign .*\n)\n+(?=assign)", r"\1", verilog)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m) +$", "", verilog)).lstrip()


def _replicated(extension: re.Match[str]) -> str:
    """MyHDL has no replication, so `align` extends a sign by shifting a padded value down."""
    name, high, low, tail_bits, tail, pad = extension.groups()
    opened = int(tail_bits) - int(pad)
    sign = f"{name}[{high}]" if pad == "1" else f"{{{pad}{{{name}[{high}]}}}}"
    fill = f", {opened}'h{int(tail, 16) >> int(pad):x}" if opened else ""
    return f"{{{sign}, {name}[{high}:{low}]{fill}}}"


def _decimal_seeds(verilog: str) -> str:
    """Write a number that a register takes in decimal, and with its sign if it has one."""
    signed = set(re.findall(r"(?m)^reg signed \S+ (\w+)", verilog))

    def decimal(load: re.Match[str]) -> str:
        start, name, bits, value = load[1], load[2], int(load[3]), int(load[4], 16)
        if name in signed:
            value -= (value >> bits - 1) << bits
            return f"{start}{'-' * (value < 0)}{bits}'sd{abs(value)};"
        return f"{start}{bits}'d{value};" if bits <= 32 else load[0]

    return re.sub(r"(?m)(^ *(\w+) <?= )(\d+)'h(\w+);", decimal, verilog)


def _whole_signals(verilog: str) -> str:
    """Drop a range that takes all of a signal, inside braces, where its sign does not matter."""
    declared = re.findall(r"(?m)^(?:input|output|wire|reg) (?:signed )?(\[\d+:0\]) (\w+)", verilog)
    names = {name + bits: name for bits, name in declared}

    def shorten(braces: re.Match[str]) -> str:
        return re.sub(r"\w+\[\d+:0\]", lambda part: names.get(part[0], part[0]), braces[0])

    return re.sub(r"\{[\w\[\]{}:', ]*\}", shorten, verilog)


def _ports_in_header(verilog: str) -> str:
    """Declare each port once, in columns, where MyHDL names it up to three times."""
    declaration = (
        r"(?m)^(input|output) (signed )?(\[\d+:0\] )?(\w+);\n(?:(wire|reg) .*\b\4\b(.*);\n)?"
    )
    rows = [
        (direction, kind or "wire", (sign + bits).strip(), name + start)
        for direction, sign, bits, name, kind, start in re.findall(declaration, verilog)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (" ".join(filter(None, map(str.ljust, row, widths))).rstrip() for row in rows)
    header = ",\n".join(f"    {line}" for line in lines)
    body = re.sub(declaration, "", verilog)
    return re.sub(r"(?m)^(module \w+ \(\n)[^)]*", lambda found: f"{found[1]}{header}\n", body)


def _declare_together(verilog: str) -> str:
    """Make one statement of a run of numbered wires, such as those of the LUTs."""

    def together(run: re.Match[str]) -> str:
        names = ", ".join(re.findall(r"wire (\w+);", run[0]))
        return textwrap.fill(f"wire {names};", 100, subsequent_indent=" " * 5) + "\n"

    return re.sub(r"(?m)^wire (\w*\D)\d+;\n(?:wire \1\d+;\n)+", together, verilog)


def _unwrap(form: str) -> Callable[[re.Match[str]], str]:
    """Rewrite a line in `form`, if the brackets that it matched are a pair."""

    def rewrite(match: re.Match[str]) -> str:
        depth = 0
        for character in match[2]:
            depth += (character == "(") - (character == ")")
            if depth < 0:
                return match[0]
        return form.format(match[1], match[2])

    return rewrite
