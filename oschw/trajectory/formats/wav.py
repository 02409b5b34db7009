"""Sound."""

import io
import struct
import warnings

import numpy as np

from oschw.progress import log
from oschw.trajectory.formats.arrays import as_matrix
from oschw.trajectory.formats.damage import damaged
from oschw.trajectory.table import Table, columns_of


def read_wav(data: bytes, origin: str) -> Table:
    """Samples as they are stored: signed counts, or floats."""
    from scipy.io import wavfile

    with damaged(origin, "WAV"), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rate, samples = wavfile.read(io.BytesIO(data))
        order = ">" if data.startswith(b"RIFX") else "<"
        (bits,) = struct.unpack_from(f"{order}H", data, data.index(b"fmt ") + 22)
        step = 1 / rate
    if any("prematurely" in str(warning.message) for warning in caught):
        log.warning(f"{origin}: the file is shorter than its header says; it may have been cut")
    matrix, _ = as_matrix(samples, origin)
    if samples.dtype.kind == "u":
        matrix -= 128
    elif samples.dtype.kind == "i":  # SciPy puts 24 bits at the top of 32
        matrix /= 2 ** max(8 * samples.itemsize - bits, 0)
    titles = ["left", "right"] if matrix.shape[1] == 2 else []
    full = max(np.abs(matrix).max(), 1.0) if samples.dtype.kind == "f" else 2.0 ** (bits - 1)
    return Table(origin, columns_of(matrix, titles), channels_only=True, step=step, full_scale=full)
