"""The rows of a table: in bulk where they are regular, and cell by cell where they are not."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.records import Floats, Integers
from oschw.text import quoted
from oschw.trajectory.formats.cells import VALUES, Kind, is_comment, read_cell
from oschw.trajectory.formats.clocks import read_clocks
from oschw.trajectory.formats.dialect import SPACES, Dialect, Row, split
from oschw.trajectory.formats.layout import Field, Layout
from oschw.trajectory.limits import require_shape
from oschw.trajectory.table import Column

_KEPT_FAULTS = 1000
_SWAP_MARKS = str.maketrans(".,", ",.")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|avg):?", re.I)
_STATISTIC = re.compile(r"(min|max)(imum)?:?|(median|count|rms|std\.? ?(dev)?|sd):?", re.I)
_END = re.compile(r"\W*(end|eof|stop|done)\b.*|\W+", re.I)


@dataclass
class Body:
    """Gathers the rows, a chunk of lines at a time."""

    origin: str
    dialect: Dialect
    layout: Layout
    rows: int = 0
    blocks: list[Floats] = field(default_factory=list)
    lines: list[Integers] = field(default_factory=list)
    clocks: dict[int, list[str]] = field(default_factory=dict)
    faults: dict[int, dict[int, str]] = field(default_factory=dict)
    footer: Row | None = None
    """The first line that is not data, if no data has followed it."""

    def add(self, lines: list[str], first: int, last_chunk: bool) -> None:
        # Only cell by cell can a row of totals be told from data.
        if last_chunk or self.footer or not self._add_regular(lines, first):
            self._add_irregular(lines, first)
        require_shape(self.origin, self.rows, len(self.layout.fields))

    def finish(self) -> tuple[tuple[Column, ...], Integers]:
        """The columns, and each row's line."""
        if self.footer:
            text = self.footer.text.strip()
            summary = self._is_summary(self.footer)
            if not self.rows or (
                len(self.layout.fields) == 1 and not summary and not _END.match(text)
            ):
                raise self._interrupted(self.footer)
            log.warning(
                f"{self.origin}, line {self.footer.line}: left out {quoted(text)} to the end"
            )
        columns = []
        for k, spec in enumerate(self.layout.fields):
            faults = self.faults.get(spec.place, {})
            if spec.clock:
                texts = self.clocks[spec.place]
                values, kind = read_clocks(texts, self.origin)
                faults = {row: texts[row] for row in np.flatnonzero(np.isinf(values))[:1].tolist()}
                columns.append(Column(spec.place + 1, values, spec.name, "", kind, faults))
            else:
                values = np.concatenate([block[:, k] for block in self.blocks])
                columns.append(Column(spec.place + 1, values, spec.name, spec.unit, faults=faults))
        return tuple(columns), np.concatenate(self.lines)

    def _add_regular(self, lines: list[str], first: int) -> bool:
        """Read lines that all have the same cells, with a plain number in each that needs one."""
        fields, separator = self.layout.fields, self.dialect.separator
        numbers = np.arange(first, first + len(lines))
        if "\n" in lines:
            numbers = numbers[[text != "\n" for text in lines]]
            lines = [text for text in lines if text != "\n"]
        width = len(split(lines[0], separator)) if lines else 0
        if width <= fields[-1].place or any(spec.suffix for spec in fields):
            return False
        if fields[0].place and any(map(is_comment, lines)):
            return False
        if self.dialect.mark == ",":  # a point then fails to parse, as it should
            lines = "".join(lines).translate(_SWAP_MARKS).removesuffix("\n").split("\n")
            separator = separator.translate(_SWAP_MARKS)
        kinds = {spec.place: "O" if spec.clock else "f8" for spec in fields}
        try:
            parsed = np.loadtxt(
                lines,
                dtype=[(f"c{place}", kinds.get(place, "U1")) for place in range(width)],
                delimiter=None if separator == SPACES else separator,
                comments=None,
                quotechar='"',
                ndmin=1,
            )
        except ValueError:
            return False
        block = np.zeros((len(parsed), len(fields)), order="F")
        for k, spec in enumerate(fields):
            if not spec.clock:
                block[:, k] = parsed[f"c{spec.place}"]
        spare = self.layout.spare
        stray = spare is not None and spare < width and (parsed[f"c{spare}"] != "").any()
        if stray or len(parsed) != len(lines) or not np.isfinite(block).all():
            return False
        for spec in fields:
            if spec.clock:
                texts = parsed[f"c{spec.place}"].tolist()
                if self.dialect.mark == ",":
                    texts = [text.translate(_SWAP_MARKS) for text in texts]
                self.clocks.setdefault(spec.place, []).extend(texts)
        self._keep(block, numbers)
        return True

    def _add_irregular(self, lines: list[str], first: int) -> None:
        fields, mark = self.layout.fields, self.dialect.mark
        block: list[list[float]] = []
        numbers = []
        for row in self.dialect.rows(lines, first, self.origin):
            if not any(row.cells) or is_comment(row.text):
                continue
            texts = [row.cells[f.place] if f.place < len(row.cells) else "" for f in fields]
            cells = [read_cell(text, mark) for text in texts]
            values = sum(cell.kind in VALUES for cell in cells)
            if not any(texts) and len(fields) > 1:
                continue  # a note, or settings that outlast the data
            if (not values and any(texts)) or self._is_summary(row):
                self.footer = self.footer or row
            elif self.footer is None:
                self._check_width(row)
                at = self.rows + len(block)
                block.append([self._value(f, t, at) for f, t in zip(fields, texts, strict=True)])
                numbers.append(row.line)
            elif values == len(fields):
                raise self._interrupted(self.footer)
        self._keep(np.array(block).reshape(-1, len(fields)), np.array(numbers, np.int64))

    def _keep(self, block: Floats, lines: Integers) -> None:
        self.blocks.append(block)
        self.lines.append(lines)
        self.rows += len(block)

    def _value(self, spec: Field, text: str, row: int) -> float:
        if spec.clock:
            self.clocks.setdefault(spec.place, []).append(text)
            return 0.0
        cell = read_cell(text, self.dialect.mark)
        if cell.kind is Kind.NUMBER and cell.unit in (spec.suffix, spec.unit, ""):
            return cell.value
        faults = self.faults.setdefault(spec.place, {})
        if text and len(faults) < _KEPT_FAULTS:
            faults[row] = text
        return cell.value if cell.kind in (Kind.EMPTY, Kind.MISSING) else math.inf

    def _is_summary(self, row: Row) -> bool:
        """Whether a row gives totals. Words that may well name a pose count only amid numbers."""
        label = next(cell for cell in row.cells if cell)
        if not label[0].isalpha():
            return False
        amid = row.cells.index(label) >= self.layout.fields[0].place
        return bool(_TOTAL.fullmatch(label) or (amid and _STATISTIC.fullmatch(label)))

    def _check_width(self, row: Row) -> None:
        needed, spare = self.layout.fields[-1].place + 1, self.layout.spare
        short = self.dialect.separator == SPACES and len(row.cells) < needed
        extra = row.cells[spare] if spare is not None and spare < len(row.cells) else ""
        if short or read_cell(extra, self.dialect.mark).kind is Kind.NUMBER:
            raise InputError(
                f"{self.origin}, line {row.line}: {len(row.cells)} cells where other rows have "
                f"{needed}; correct the line, or leave it out with --lines"
            )

    def _interrupted(self, row: Row) -> InputError:
        return InputError(
            f"{self.origin}, line {row.line}: {quoted(row.text.strip())} stands where numbers "
            f"should; correct the line, or take one part with --lines :{max(row.line - 1, 1)} "
            f"or --lines {row.line + 1}:"
        )
