"""The plain table that a core is compared with."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oschw.report.table import plain_table, smallest_table
from oschw.synth import measure
from tests.controls import support
from tests.support import job_of


def wave(samples, *harmonics):
    phase = 2 * np.pi * np.arange(samples) / samples
    return sum(np.sin(k * phase + k) / k for k in harmonics) * 900


@settings(max_examples=80)
@given(st.lists(st.integers(-300, 300), min_size=1, max_size=20), st.floats(0.5, 200))
def test_the_table_meets_the_job_with_no_idle_bit(codes, tolerance):
    job = job_of(codes, tolerance)
    hold, (column,) = smallest_table(job)
    played = np.repeat(column, hold)[: len(codes), None]
    meets = [shift for shift in range(12) if job.accepts(played << shift)]
    low, high = (bound[:, 0] for bound in job.bounds)
    if np.ptp(column):
        assert meets
        coarser = meets[-1] + 1
        groups = [slice(k, k + hold) for k in range(0, len(codes), hold)]
        assert any(high[rows].min() >> coarser << coarser < low[rows].max() for rows in groups)
    else:
        assert low.max() <= high.min() or meets


def test_a_slow_ramp_is_held():
    table = plain_table(job_of(np.arange(1024) + 0.5, 16))
    assert table.hold >= 16 and table.rows * table.hold == 1024 and table.row_bits <= 7


def test_block_rams_take_the_best_shape():
    noise = np.random.default_rng(0).integers(-2048, 2048, (1024, 3))
    assert plain_table(job_of(noise[:256, :1], 0.5)).block_rams == 1
    assert plain_table(job_of(noise, 0.5)).block_rams == 9
    assert plain_table(job_of(noise * 0, 0.5)).block_rams == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "job",
    [
        job_of(wave(1024, 1), 2),
        job_of(wave(700, 1, 2, 5, 11), 6),
        job_of(np.column_stack([wave(200, 1, k) for k in range(2, 8)]), 9),
        job_of(np.random.default_rng(1).integers(-128, 128, 256), 0.5),
    ],
    ids=["sine", "harmonics", "six channels", "noise"],
)
def test_the_estimate_is_near_what_yosys_makes(job):
    table, (hold, columns) = plain_table(job), smallest_table(job)
    words = [0] * table.rows
    for column in columns:
        width, stored = int(np.ptp(column)).bit_length(), (column - column.min()).tolist()
        words = [word << width | value for word, value in zip(words, stored, strict=True)]
    cases = "\n".join(f"{row}: q <= {table.row_bits}'d{word};" for row, word in enumerate(words))
    top = (job.samples - 1).bit_length() - 1
    verilog = f"""module rom(input clk, rst, ready, output reg [{table.row_bits - 1}:0] q);
    reg [{top}:0] n;
    always @(posedge clk) if (rst) n <= 0; else if (ready) n <= n == {job.samples - 1} ? 0 : n + 1;
    always @(posedge clk) if (ready) case (n[{top}:{hold.bit_length() - 1}])
    {cases}
    default: q <= 'bx; endcase endmodule"""
    measured = measure(verilog, "rom", route=False).cells
    print(f"estimated {table.cells_in_logic}, measured {measured}")
    assert table.cells_in_logic == pytest.approx(measured, rel=0.25)


def test_patterns_count_their_own_samples_and_not_the_grid_that_they_share():
    patterns = support.wave(1, rows=50, duration=1.0), support.wave(2, rows=40, duration=0.8)
    design = support.fitted(*patterns, clock="12MHz", rate="50Hz", speed="0.5:2")
    assert design.job.network_job.samples > plain_table(design.job).rows == 90
    assert "every sample would hold 2,880 bits" in design.description[-1]
