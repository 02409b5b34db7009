"""A reader for each kind of file. The content decides which one runs, not the file's name."""

import io
import json
import re
import sys
from pathlib import Path

from oschw.errors import InputError
from oschw.trajectory.limits import MAX_BYTES, require
from oschw.trajectory.options import ReadOptions
from oschw.trajectory.table import Table

KINDS = "a text table, workbook, WAV, NumPy, BVH, JSON or SVG file"
_MEMORIES = {
    "a C array": r"\w\s*\[\w*\][\w\s\[\]]*=\s*\{",
    "a .coe or .mif file": r"(?im)^\s*(memory_initialization_vector\s*=|content\s+begin\b)",
    "a $readmemh file": r"(?i)\A(?=(?s:.*)\d[a-df])(?=(?s:.*)[a-f]\d)(?:[\da-f]{1,8}[^\S\n]*\n){8}",
    "a $readmemb file": r"\A(?=[01\s]*\Z)(?:[01]{6,}\s+){8}",
}


def read_file(path: str, options: ReadOptions) -> Table:
    """The table in a file, or on standard input if `path` is `-`."""
    origin = "standard input" if path == "-" else path
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            require(origin, Path(path).stat().st_size, MAX_BYTES, "bytes", "save a shorter part")
            with Path(path).open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{origin}: {error.strerror}; give the path of {KINDS}") from error
    require(origin, len(data), MAX_BYTES, "bytes", "save a shorter part")
    return read_bytes(data, origin, options)


def read_bytes(data: bytes, origin: str, options: ReadOptions) -> Table:
    # Each reader is imported when it is needed, since some bring a heavy library.
    from oschw.trajectory.formats import arrays, text

    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) and not arrays.is_archive(data):
        from oschw.trajectory.formats.workbook import read_workbook

        return read_workbook(data, origin, options)
    if options.sheet:
        raise InputError(f"{origin}: --sheet is for workbooks, and this is none; leave it out")
    stream = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace")
    table = _read_structured(data, stream, origin)
    if table is None:
        return text.read_text(stream, origin, options)
    if options.lines:
        raise InputError(f"{origin}: --lines is for text tables and sheets; leave it out")
    return table


def _read_structured(data: bytes, stream: io.TextIOWrapper, origin: str) -> Table | None:
    """The table in a file that has a format of its own, or None for a table of text."""
    from oschw.trajectory.formats import arrays, bvh, clips, svg, wav

    if data.startswith((b"RIFF", b"RIFX", b"RF64")):
        return wav.read_wav(data, origin)
    if data.startswith((b"\x93NUMPY", b"PK\x03\x04")):
        return arrays.read_numpy(data, origin)
    start = stream.read(4096).lstrip()
    stream.seek(0)
    odd = sum(c == "\ufffd" or not (c.isprintable() or c.isspace()) for c in start)
    if odd > max(2, len(start) // 10) or (b"\0" in data[:4096] and not re.search("[0-9]", start)):
        raise InputError(f"{origin}: this is a binary file of an unknown kind; give {KINDS}")
    if start[:9].upper() == "HIERARCHY":
        return bvh.read_bvh(stream, origin)
    if re.match(r"<(\?xml|!--|!doctype|(\w+:)?svg|html)", start, re.I):
        return svg.read_svg(data, stream, origin)
    for kind, pattern in _MEMORIES.items():
        if re.search(pattern, start):
            raise InputError(
                f"{origin}: this is {kind}, whose rows and signs cannot be told from its text; "
                "save its values in decimal, one sample to a line"
            )
    # JSON behind a comment or a code fence is still JSON, and is refused as such.
    start = re.sub(r"\A(?:(?://|#|```).*\n\s*)+", "", start)
    if re.match(r'\{\s*["}/]|\[\s*([\[{\]"]|-?\d[\d.eE+-]*\s*[,\]])', start):
        return clips.read_clip(data, stream, origin)
    return None
