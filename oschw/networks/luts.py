"""A network of four-input look-up tables: the packed form of a table of levels."""

from collections import Counter
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, model_validator

from oschw.records import Record

LUT_INPUTS = 4


def index_of(pins: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The entry that each row reads, from the values on a LUT's pins, of shape (pins, rows)."""
    return (1 << np.arange(len(pins))) @ pins


class Lut(Record):
    """One look-up table. With no inputs it is a constant."""

    inputs: Annotated[tuple[NonNegativeInt, ...], Field(max_length=LUT_INPUTS)]
    """Signal numbers. The first is the lowest bit of the index."""
    table: NonNegativeInt
    """Bit i is the output at index i."""

    @model_validator(mode="after")
    def _table_fits(self) -> Self:
        entries = 1 << len(self.inputs)
        if self.table >> entries:
            raise ValueError(
                f"a LUT with {len(self.inputs)} inputs has a table below {1 << entries}, "
                f"not {self.table}"
            )
        return self

    def evaluate(self, signals: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The output on each row, from values of shape (signals, rows)."""
        return (self.table >> index_of(signals[list(self.inputs)]) & 1).astype(bool)


class LutNetwork(Record):
    """Signals are numbered from 0: first the inputs, then the LUTs in order."""

    inputs: NonNegativeInt
    luts: tuple[Lut, ...]
    """Each reads only signals before its own."""
    outputs: tuple[NonNegativeInt, ...]
    """Signal numbers."""

    @model_validator(mode="after")
    def _signals_exist(self) -> Self:
        for signal, lut in enumerate(self.luts, self.inputs):
            if max(lut.inputs, default=-1) >= signal:
                raise ValueError(
                    f"the LUT that drives signal {signal} reads signal {max(lut.inputs)}; "
                    "it may read only earlier ones"
                )
        signals = self.inputs + len(self.luts)
        if max(self.outputs, default=-1) >= signals:
            raise ValueError(f"an output is signal {max(self.outputs)}, of only {signals} signals")
        return self

    def evaluate(self, rows: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The outputs, of shape (rows, outputs), for inputs of shape (rows, inputs)."""
        signals = np.empty((self.inputs + len(self.luts), len(rows)), bool)
        signals[: self.inputs] = rows.T
        for signal, lut in enumerate(self.luts, self.inputs):
            signals[signal] = lut.evaluate(signals)
        return signals[list(self.outputs)].T

    @property
    def depth(self) -> int:
        """The most LUTs on a path from an input to an output."""
        levels = [0] * self.inputs
        for lut in self.luts:
            levels.append(max((levels[signal] + 1 for signal in lut.inputs), default=0))
        return max((levels[signal] for signal in self.outputs), default=0)

    @property
    def cells(self) -> int:
        """iCE40 logic cells, with a flip-flop on each output.

        A flip-flop shares the cell of the LUT that feeds it only if that LUT feeds nothing else.
        """
        readers = Counter(self.outputs)
        readers.update(signal for lut in self.luts for signal in lut.inputs)
        apart = sum(signal < self.inputs or readers[signal] > 1 for signal in self.outputs)
        return len(self.luts) + apart
