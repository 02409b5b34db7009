"""Networks that a user composes."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from myhdl import StopSimulation, block, delay, instance

from oschw import api
from oschw.errors import InputError
from oschw.fit.rings.by_hand import realise
from oschw.hdl.rings import player
from oschw.hdl.signals import flag
from oschw.hdl.stream import new_stream
from oschw.networks.rings import Circuit, Gate, Link, Readout, predict_period, ring
from oschw.report.rings import draw
from tests.rings.checks import check_all, check_hardware, check_models

EXAMPLE = Path(__file__).parents[2] / "examples" / "rings_by_hand.py"


def probed(*rings):
    weights = {each.units[0].name: [1] for each in rings}
    return Circuit(rings=rings, output=Readout(name="probe", weights=weights, offset=[0.25]))


def test_the_example_builds_and_is_verified(tmp_path):
    job, network = realise(runpy.run_path(str(EXAMPLE))["circuit"], bits=12, tolerance="1%")
    assert (job.samples, network.units) == (200, 9)
    assert api.build_network(job, network, name="two_rings", output=tmp_path).report.verified


def test_a_smooth_ring_plays_one_period_of_its_limit_cycle():
    smooth = ring("smooth", weights=[-3, 3, 3], tau=11, seed=[0.01, 0, 0])
    job, network = realise(probed(smooth), bits=12, tolerance="0.5%")
    shortest, longest = predict_period(smooth)
    steps = np.abs(np.diff(job.target[:, 0], append=job.target[0]))
    assert shortest - 0.5 <= job.samples <= longest + 0.5
    assert steps[-1] < 1.6 * steps[:-1].max()
    assert np.ptp(job.target) > 2
    check_all(job, network)


def test_a_ring_with_a_second_cycle_gets_a_timekeeper_unless_it_is_to_stay_free():
    circuit = probed(ring("square", weights=[-1, 1], tau=1, delay=9, activation="sign"))
    job, healed = realise(circuit)
    assert [each.name for each in healed.fixed.rings] == ["timekeeper", "square"]
    check_all(job, healed)
    job, free = realise(circuit, heal=False)
    assert [each.name for each in free.fixed.rings] == ["square"]
    check_hardware(job, free)


def test_a_tighter_tolerance_gets_longer_words():
    circuit = probed(ring("r", weights=[-2, 2], tau=5, delay=4))
    networks = [realise(circuit, samples=60, once=True, tolerance=t)[1] for t in ("5%", "0.01%")]
    loose, tight = (network.fixed.units["r_0"].limit for network in networks)
    assert tight >= 64 * loose


def test_a_tolerance_near_half_an_lsb_is_met():
    circuit = probed(ring("r", weights=[-2, 2], tau=5, delay=4))
    job, network = realise(
        circuit, samples=60, once=True, bits=8, range="-4:4", tolerance=0.52 / 32
    )
    assert job.tolerances[0] == pytest.approx(0.52)
    check_models(job, network)


@st.composite
def circuits(draw):
    """Two coupled rings under a gate, with every kind of activation, delay and hold."""
    random = np.random.default_rng(draw(st.integers(0, 1000)))

    def some_ring(name, activation, released_by=None):
        count = int(random.integers(2, 4))
        weights = (
            random.uniform(1, 1.3 if activation == "linear" else 3, count) * [-1, 1, 1][:count]
        )
        timing = {
            "tau": random.uniform(2, 9, count).tolist(),
            "delay": random.integers(0, 6, count).tolist(),
        }
        values = {name: random.normal(0, 0.3, count).tolist() for name in ("bias", "seed")}
        return ring(
            name,
            weights=weights.tolist(),
            activation=activation,
            released_by=released_by,
            **timing,
            **values,
        )

    kinds = st.sampled_from(["clip", "sign", "linear"])
    a, b = (
        some_ring("a", draw(kinds)),
        some_ring("b", draw(kinds), draw(st.sampled_from([None, "on"]))),
    )
    coupling = Link(source="a_1", weight=0.3, delay=draw(st.integers(0, 3)))
    b = b.replace(units=[b.units[0].replace(links=[*b.units[0].links, coupling]), *b.units[1:]])
    on = Readout(name="on", weights={"b_0": [0.8, -1.7]}, offset=[0.1, 0])
    off = Readout(name="off", weights={"a_1": [-0.4, 0], "b_1": [0, 0.3]}, offset=[0, -0.2])
    levels, delay = draw(st.sampled_from([1, 2, 16])), draw(st.sampled_from([0, 1, 4]))
    gate = Gate(name="g", control="a_0", high=on, low=off, levels=levels, delay=delay)
    return Circuit(rings=[a, b], output=gate, lead=draw(st.integers(0, 20)))


@settings(derandomize=True, max_examples=4, deadline=None)
@given(circuits(), st.booleans(), st.sampled_from([10, 24]))
def test_random_circuits_convert_exactly(circuit, once, bits):
    job, network = realise(circuit, samples=40, once=once, bits=bits, tolerance="1%")
    check_models(job, network)
    check_hardware(job, network)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ring("r", weights=[-1, -1], tau=4), "odd number of negative weights"),
        (lambda: ring("r", weights=[-1, 1], tau=[4, 4, 4]), "2 weights, and 3 values of tau"),
        (lambda: ring("r", weights=[-1, 1], tau=0), "must be positive"),
        (
            lambda: realise(probed(ring("r", weights=[-1, 1], tau=9, delay=2))),
            "product of its weights is 1, .* must pass 4",
        ),
        (
            lambda: realise(
                probed(ring("r", weights=[-9, 9], tau=3, delay=4, activation="linear"))
            ),
            "would bound it",
        ),
        (lambda: realise(probed(ring("r", weights=[-9, 9], tau=3)), once=True), "needs samples"),
    ],
)
def test_a_network_that_cannot_work_is_explained(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_names_must_be_legal_and_must_resolve():
    good = ring("r", weights=[-2, 2], tau=4)
    with pytest.raises(ValueError, match="not a letter followed by"):
        ring("r; endmodule", weights=[-2, 2], tau=4)
    with pytest.raises(ValueError, match="no unit is called s_0; there are r_0, r_1"):
        Circuit(rings=[good], output=Readout(name="y", weights={"s_0": [1]}, offset=[0]))
    with pytest.raises(ValueError, match="needs its own name: r"):
        probed(good, good)


def test_the_picture_shows_every_unit_and_every_sample(rose):
    job, network = rose
    figure = Figure()
    draw(figure, network, job)
    diagram, portrait = figure.axes
    assert sum(line.get_marker() == "o" for line in diagram.lines) == network.units - 2
    assert [text.get_text() for text in diagram.texts].count("gate") == 3
    assert np.allclose(portrait.collections[0].get_offsets(), job.target, atol=0.03)


@pytest.fixture(scope="module")
def every_block():
    """A network with a soft gate, a timer, a wide delay line and a ring that starts in mid-run."""
    circuit = runpy.run_path(str(EXAMPLE))["circuit"].replace(lead=30)
    return realise(circuit, samples=110, once=True, bits=12, tolerance="2%")


def test_the_blocks_simulate_in_myhdl_as_the_model_does(every_block):
    job, network = every_block
    clk, rst, stream, played = flag("clk"), flag("rst"), new_stream("s", 2, job.bits), []

    @block
    def bench():
        @instance
        def drive():
            stream.ready.next = True
            for clock in range(job.samples + 5):
                rst.next, clk.next = clock == 0, False
                yield delay(1)
                clk.next = True
                yield delay(1)
                played.extend([[int(lane) for lane in stream.lanes]] * int(stream.valid))
            raise StopSimulation

        return player(clk, rst, stream, network, job), drive

    bench().run_sim(quiet=1)
    assert np.array_equal(played, network.play(job))
