import numpy as np
import pytest

from oschw.fit.rings import fit
from oschw.options.fit import FitOptions
from tests.rings.curves import flower, job_of


@pytest.fixture(scope="session")
def rose():
    """The job and network of the double figure eight, from a file that starts in mid-petal."""
    job = job_of(np.roll(flower(["petal"] * 4, [64] * 4), 23, axis=0), 1.5)
    return job, fit(job, FitOptions(effort="draft"))
