"""Users' text, and numbers of things, in messages and in the comments of generated files."""

import os
import re
import shlex
from collections.abc import Sequence


def printable(text: str) -> str:
    """`text` on one line of ASCII, with nothing that a tool could read as a directive."""
    escaped = "".join(c if " " <= c <= "~" else c.encode("unicode_escape").decode() for c in text)
    # Some tools act on these wherever they stand in a comment. An escape keeps the text readable.
    directives = r"(?i)`|/\*|\*/|\\$|translate_o|synopsys|synthesis|pragma|verilator|ifn?def"
    return re.sub(directives, lambda found: f"\\x{ord(found[0][0]):02x}{found[0][1:]}", escaped)


def pasteable(command: str) -> str:
    """A shell command that `printable` leaves as it is, and that still means the same."""

    def quote(word: str) -> str:
        if printable(plain := shlex.quote(word)) == plain:
            return plain
        escaped = re.sub(rb"[^-\w./ ]", lambda byte: b"\\x%02x" % byte[0][0], os.fsencode(word))
        return printable(f"$'{escaped.decode()}'")

    return " ".join(map(quote, shlex.split(command)))


def visible(text: str) -> str:
    """`text` with its control characters spelled out, so that a terminal does not obey them."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def listed(names: Sequence[str], most: int = 4) -> str:
    """Some names for a message, such as `a, b, c, d and 9 more`."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def quoted(text: str) -> str:
    """A cell for a message: short, and with its control characters spelled out."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def flag_of(field: str) -> str:
    return "--" + field.replace("_", "-")
