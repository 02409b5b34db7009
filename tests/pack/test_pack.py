import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oschw import parallel
from oschw.errors import UnmetError
from oschw.pack import MAX_BITS, MAX_ROWS, pack

DRAFT = 0.02


def bits_of(numbers, width):
    return (np.asarray(numbers)[:, None] >> np.arange(width) & 1).astype(bool)


def noise(rows, columns, seed=0):
    return np.random.default_rng(seed).random((rows, columns)) < 0.5


def play(network, row):
    """One row through the network, by the definition and without `evaluate`."""
    signals = [int(bit) for bit in row]
    for lut in network.luts:
        index = sum(signals[signal] << pin for pin, signal in enumerate(lut.inputs))
        signals.append(lut.table >> index & 1)
    return [signals[signal] for signal in network.outputs]


def packed(outputs, state=32, first=0, depth=9, budget=DRAFT, seed=0):
    """The network for `outputs` beside a counter and random state, checked on every row."""
    rows = len(outputs)
    width = (first + rows).bit_length()
    inputs = np.hstack([bits_of(first + np.arange(rows), width), noise(rows, state, 99)])
    network = pack(inputs, outputs, address_bits=width, depth=depth, budget=budget, seed=seed)
    assert [play(network, row) for row in inputs] == outputs.tolist()
    return network


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    rows=st.integers(0, 200),
    densities=st.lists(st.sampled_from([0, 0.03, 0.5, 0.9, 1]), max_size=4),
    state=st.sampled_from([0, 3, 70]),
    first=st.integers(0, 300),
    depth=st.integers(0, 6),
    budget=st.sampled_from([0, 0.005]),
    seed=st.integers(0, 99),
)
def test_any_table_is_met_exactly(rows, densities, state, first, depth, budget, seed):
    outputs = np.random.default_rng(seed).random((rows, len(densities))) < densities
    network = packed(outputs, state, first, depth, budget, seed)
    # Multiplexers on the address, over LUTs of 16 rows each, always fit in this many levels.
    assert network.depth <= max(depth, (first + rows).bit_length() - 3, 1)


@pytest.mark.parametrize(
    ("rows", "depth", "bits_per_cell"), [(60, 4, 19), (140, 4, 20), (560, 9, 20)]
)
def test_a_draft_holds_more_random_bits_than_its_luts_have_entries(rows, depth, bits_per_cell):
    network = packed(noise(rows, 4), depth=depth)
    assert network.depth <= depth
    assert 4 * rows / network.cells >= bits_per_cell


def test_outputs_that_each_need_a_little_more_than_one_lut_share_the_second():
    assert packed(noise(38, 1), budget=0.2).cells == 2
    assert packed(noise(38, 4), budget=0.2).cells <= 6


def test_bits_that_mostly_repeat_the_sign_cost_little():
    sign = noise(300, 1)
    rarely = np.random.default_rng(1).random((300, 3)) < 0.03
    assert packed(np.hstack([sign ^ rarely, sign])).cells < 2.2 * packed(sign).cells


def test_a_simple_function_of_the_inputs_takes_one_lut():
    state = noise(500, 32, 99)
    network = packed(state[:, [3]] & state[:, [17]] | state[:, [30]])
    assert (network.cells, len(network.luts[0].inputs)) == (1, 3)


def test_copies_and_constants_need_no_search():
    column = noise(20, 1)
    network = packed(np.hstack([column, noise(20, 32, 99)[:, [5]], column, column | True]))
    assert network.outputs[0] == network.outputs[2]
    assert network.outputs[1] < network.inputs
    assert network.luts[network.outputs[3] - network.inputs].inputs == ()


def test_the_result_depends_on_the_seed_and_not_on_the_number_of_cpus(monkeypatch):
    outputs = noise(90, 4)
    networks = []
    for cpus in (1, 5):
        monkeypatch.setattr(parallel, "cpus", lambda cpus=cpus: cpus)
        networks.append(packed(outputs))
    assert networks[0] == networks[1] != packed(outputs, seed=1)


def test_the_longest_table_fits_in_nine_levels():
    network = packed(noise(MAX_ROWS, 1), budget=0.01)
    assert network.depth <= 9
    assert MAX_ROWS / network.cells > 16


@pytest.mark.parametrize("shape", [(MAX_ROWS + 1, 1), (MAX_BITS // 16, 17)])
def test_a_table_past_the_limits_is_refused(shape):
    with pytest.raises(UnmetError, match=rf"{shape[0]} rows .* too large to pack.*--plain"):
        packed(noise(*shape))


def test_rows_must_have_addresses_of_their_own():
    with pytest.raises(ValueError, match="an address of its own"):
        pack(bits_of(range(8), 3), noise(8, 1), address_bits=2, depth=4, budget=DRAFT)
