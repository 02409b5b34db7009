"""A Python function of time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from oschw.errors import InputError
from oschw.records import Floats
from oschw.trajectory.formats.arrays import as_matrix
from oschw.trajectory.table import Table, columns_of

Function = Callable[[Floats], ArrayLike]
ROWS = 1024
ORIGIN = "the function"


def read_function(function: Function, duration: float) -> Table:
    """Its rows serve to judge its ends. The target comes from the function itself."""
    rows, titles = _evaluate(function, np.linspace(0, 1, ROWS + 1) * duration)

    def curve(phases: Floats) -> Floats:
        # Channels and times are told apart by their number, so the two must differ.
        padded = np.r_[phases, phases[:1]] if len(phases) == rows.shape[1] else phases
        return _evaluate(function, padded * duration)[0][: len(phases)]

    return Table(
        ORIGIN,
        columns_of(rows, titles),
        channels_only=True,
        step=duration / ROWS,
        closing_row=True,
        curve=curve,
    )


def _evaluate(function: Function, times: Floats) -> tuple[Floats, list[str]]:
    """(times, channels) and the channels' titles, whichever way round the function gives them."""
    count = len(times)
    try:
        result = function(times)
    except (TypeError, ValueError):  # it takes one time, as `math.sin` or an `if` does
        result = np.array([function(time) for time in times.tolist()])
    if isinstance(result, tuple | list) and len(result) != count and any(map(np.ndim, result)):
        result = np.stack(np.broadcast_arrays(*result), axis=1)
    array = np.asarray(result)
    if array.ndim == 2 and len(array) != count:
        array = array.T
    matrix, titles = as_matrix(array if array.ndim else np.full(count, array), ORIGIN)
    if len(matrix) != count:
        raise InputError(
            f"{ORIGIN} gave the shape {array.shape} for {count} times; "
            "it must give (times,) or (times, channels)"
        )
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        raise InputError(f"{ORIGIN} is not finite at {times[finite.argmin()]:g} s")
    return matrix, titles
