"""The separator and the decimal mark: those under which most of a file reads as numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oschw.errors import InputError
from oschw.text import quoted
from oschw.trajectory.formats.cells import VALUES, Kind, is_comment, read_cell

SPACES = " "
"""As a separator, any run of white space."""
SEPARATORS = ("\t", ";", ",", "|", SPACES)
"""In order of preference."""
_WORD = re.compile(r""""([^"]*)"|'([^']*)'(?!\S)|(\S+)""")
_SAMPLED_LINES = 60
_SAMPLED_CHARACTERS = 2000


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]


@dataclass(frozen=True)
class Dialect:
    separator: str
    mark: str = "."

    def rows(self, lines: Sequence[str], first: int, origin: str) -> Iterator[Row]:
        """The rows of these lines, of which the first has the number `first`."""
        index = 0
        while index < len(lines):
            text, taken = lines[index], 1
            if self.separator != SPACES and text.count('"') % 2:
                taken = self._quoted_lines(lines, index)
                text = "".join(lines[index : index + taken])
            try:
                yield Row(first + index, text, split(text, self.separator))
            except csv.Error as error:
                raise InputError(f"{origin}, line {first + index}: {error}") from error
            index += taken

    def _quoted_lines(self, lines: Sequence[str], index: int) -> int:
        """How many lines a quoted text spans. A stray quote never swallows rows of numbers."""
        for count, line in enumerate(lines[index + 1 : index + 20], 2):
            inside, quote, _ = line.partition('"')
            cells = inside.split(self.separator)
            if any(read_cell(cell.strip(), self.mark).kind in VALUES for cell in cells[:-1]):
                break
            if quote:
                return count
        return 1


def split(text: str, separator: str) -> list[str]:
    if separator == SPACES:
        quotes = '"' in text or "'" in text
        return ["".join(word) for word in _WORD.findall(text)] if quotes else text.split()
    if '"' not in text:
        return [cell.strip() for cell in text.split(separator)]
    reader = csv.reader([text.replace("\n", " ")], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def sniff(lines: Sequence[str], first: int, decimal: str | None, origin: str) -> Dialect:
    """The dialect of a file that starts with these lines."""
    filled = [text for text in lines if re.search(r"\d", text) and not is_comment(text)]
    sample = [text[:_SAMPLED_CHARACTERS].strip("\n") for text in filled[-_SAMPLED_LINES:]]
    for sign in "\t;|":  # a title such as `Trial 3` must not speak for spaces
        if 2 * sum(sign in text for text in sample[-5:]) > len(sample[-5:]):
            sample = [text for text in sample if sign in text]
    signs = Counter(re.findall(r"""[^\w\s.,;|+\-"'()%]""", "".join(sample)))
    rare = [sign for sign, _ in signs.most_common(1) if _score(sample, sign)[0] == 1]
    separator = max([*SEPARATORS, *rare], key=lambda candidate: _score(sample, candidate))
    if separator == "," and _is_one_column(lines, first, decimal, origin):
        return Dialect(SPACES, ",")
    if decimal:
        return Dialect(separator, "," if decimal == "comma" else ".")
    rows = list(Dialect(separator).rows(lines, first, origin))
    return Dialect(separator, decimal_mark(rows, separator, origin))


def _score(sample: list[str], separator: str) -> tuple[float, int]:
    """The share of digits that stand in values, and how many lines agree on where those are."""
    if separator != SPACES and not any(separator in text for text in sample):
        return -1, 0
    read = total = 0
    shapes: Counter[tuple[int, ...]] = Counter()
    for text in sample:
        cells = split(text, separator)[: -1 if len(text) == _SAMPLED_CHARACTERS else None]
        digits = [sum(map(str.isdigit, cell)) for cell in cells]
        places = tuple(k for k, cell in enumerate(cells) if _is_value(cell, separator))
        # A line that the separator does not split says nothing for it.
        if len(cells) > 1 or (separator == SPACES and "," not in text):
            read += sum(digits[k] for k in places)
            shapes[places] += 1
        total += sum(digits)
    return round(read / max(total, 1), 2), max(shapes.values(), default=0)


def _is_value(cell: str, separator: str) -> bool:
    if separator in (",", SPACES) and cell.endswith(","):
        return False
    if separator == "," and re.fullmatch(r"\d+( \d+)+", cell):  # the middle of `0,5 100,5`
        return False
    return any(read_cell(cell, mark).kind in VALUES for mark in ".,")


def _is_one_column(lines: Sequence[str], first: int, decimal: str | None, origin: str) -> bool:
    """Whether lines such as `12,5` each hold one number with a decimal comma, and not two."""
    texts = [(k, t.strip()) for k, t in enumerate(lines, first) if t.strip() and not is_comment(t)]
    start = next((k for k, (_, t) in enumerate(texts) if re.match(r"[+-]?\d", t)), len(texts))
    found = [re.fullmatch(r"([+-]?\d+)(?:,(\d+)([eE][+-]?\d+)?)?", t) for _, t in texts[start:]]
    pairs = [(pair[1], pair[2] or "") for pair in found if pair]
    if len(pairs) < len(found) or not any(part for _, part in pairs):
        return False
    if decimal:
        return decimal == "comma"
    if start and "," in texts[start - 1][1]:
        return False
    wholes, parts = zip(*pairs, strict=True)
    if "-0" in wholes or any(len(part) > 1 and part[0] == "0" for part in parts):
        return True
    lengths = {len(part) for part in parts}
    if len(pairs) > 2 and len({int(whole[-18:]) - k for k, whole in enumerate(wholes)}) == 1:
        return False
    if len(set(parts)) >= 40 and len(set(wholes)) > 3 and min(lengths) > 0:
        return False  # so many decimals would include one that starts with 0
    if len(lengths - {0}) > 1 and any(part.endswith("0") for part in parts):
        return False  # neither fixed decimals, nor decimals with their last zeros dropped
    line, text = next((k, t) for k, t in texts[start:] if "," in t)
    raise InputError(
        f"{origin}, line {line}: {quoted(text)} could be one number or two; "
        "give --decimal comma for one, or --decimal point for two"
    )


def decimal_mark(rows: list[Row], separator: str, origin: str) -> str:
    """The mark under which more cells read as numbers."""
    votes: Counter[str] = Counter()
    doubtful: dict[str, tuple[int, str]] = {}
    numeric = [row for row in rows if not is_comment(row.text)]
    for row in numeric[::-1]:
        for cell in row.cells[:64]:
            if "," not in cell and "." not in cell:
                continue
            marks = [mark for mark in ".," if read_cell(cell, mark).kind is Kind.NUMBER]
            if len(marks) == 1:
                votes[marks[0]] += 1
            elif marks:
                doubtful["," if "," in cell else "."] = row.line, cell
        if votes.total() > 200:
            break
    # A point between thousands is at home only beside a decimal comma, hence with semicolons.
    doubt = doubtful.get(",") or (doubtful.get(".") if separator == ";" else None)
    if doubt and not votes:
        raise InputError(
            f"{origin}, line {doubt[0]}: {quoted(doubt[1])} could have decimals or thousands; "
            "say which mark is the decimal one, with --decimal comma or --decimal point"
        )
    return "," if votes[","] > votes["."] else "."
