"""Arrays of numbers: NumPy's files, and those given to the Python API."""

import io
import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.records import Floats
from oschw.text import listed
from oschw.trajectory.formats.damage import damaged, unpacked_size
from oschw.trajectory.formats.settings import step_of
from oschw.trajectory.limits import MAX_BYTES, require, require_shape
from oschw.trajectory.table import Table, columns_of


def is_archive(data: bytes) -> bool:
    """Whether a zip file is NumPy's, judged by its first member's name."""
    return data[30 : 30 + int.from_bytes(data[26:28], "little")].endswith(b".npy")


def as_matrix(array: Any, origin: str, name: str = "") -> tuple[Floats, list[str]]:
    """An array as (rows, columns), with a title for each column. A complex column gives two."""
    with damaged(origin, "an array of numbers"):
        array = np.asarray(array)
    if array.dtype.kind not in "biufc" or not array.ndim or not array.size:
        raise InputError(
            f"{origin}: an array of {array.dtype} with shape {array.shape}; "
            "it needs at least one row of numbers, as (rows,) or (rows, channels)"
        )
    width = math.prod(array.shape[1:])
    require_shape(origin, len(array), width)
    matrix = array.reshape(len(array), width)
    titles = [f"{name}_{k}" if name and width > 1 else name for k in range(width)]
    if array.dtype.kind == "c":
        matrix = np.stack([matrix.real, matrix.imag], axis=2).reshape(len(array), -1)
        titles = [f"{t or f'ch{k}'}_{part}" for k, t in enumerate(titles) for part in ("re", "im")]
    with np.errstate(all="ignore"):  # a signalling NaN is reported later, with its row
        return matrix.astype(np.float64), titles


def table_of(
    arrays: Mapping[str, Any], origin: str, step: float | None = None, mixed: bool = False
) -> Table:
    """Named arrays side by side. If `mixed`, those unlike the largest in length are left out."""
    parts = {name: as_matrix(array, origin, name) for name, array in arrays.items()}
    if not parts:
        raise InputError(f"{origin}: holds no array of numbers; it needs at least one")
    rows = len(max((matrix for matrix, _ in parts.values()), key=lambda matrix: matrix.size))
    others = [f"{name!r} ({len(part[0])})" for name, part in parts.items() if len(part[0]) != rows]
    kept = [part for part in parts.values() if len(part[0]) == rows]
    if others and not mixed:
        raise InputError(f"{origin}: {listed(others)} must have {rows} rows, as the rest do")
    if others:
        log.warning(f"{origin}: left out {listed(others)}, for not having {rows} rows")
    titles = [title for _, titles in kept for title in titles]
    require_shape(origin, rows, len(titles))
    columns = columns_of(np.hstack([matrix for matrix, _ in kept]), titles)
    return Table(origin, columns, step=step, titled=len(parts))


def read_numpy(data: bytes, origin: str) -> Table:
    with damaged(origin, "a NumPy file"), warnings.catch_warnings(action="ignore"):
        if data.startswith(b"PK"):
            require(origin, unpacked_size(data), MAX_BYTES, "bytes unpacked", "save a shorter part")
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    named: dict[str, Any] = {}
    step = None
    for name, array in arrays.items():
        array = np.asarray(array)
        if array.dtype.names:
            named |= {field: array[field] for field in array.dtype.names}
        elif array.size == 1 and len(arrays) > 1:
            step = step or step_of(name, str(array.item()))
        else:
            # One long row is a row vector, and no single instant of many channels.
            is_row = array.ndim == 2 and len(array) == 1
            named["" if name == "arr_0" else name] = array[0] if is_row else array
    numeric = {name: array for name, array in named.items() if array.dtype.kind not in "SU"}
    return table_of(numeric, origin, step, mixed=True)
