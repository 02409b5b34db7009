"""Compose two rings under a soft gate, simulate them, and build verified Verilog."""

from oschw import api
from oschw.fit.rings.by_hand import design_ring, realise
from oschw.networks.rings import Circuit, Gate, Readout, predict_period, ring, simulate

slow = ring("slow", weights=[-2.5, 2.5, 2.5], tau=16, delay=1, released_by="wide")
fast = ring("fast", weights=[-2, 2], tau=4, delay=3, seed=[0.5, 0], released_by="narrow")
switch = design_ring("switch", period=200, high=120, soft=True)

circuit = Circuit(
    rings=[switch, slow, fast],
    output=Gate(
        name="mix",
        control="switch_0",
        levels=4,
        high=Readout(name="wide", weights={"slow_0": [1, 0], "slow_1": [0, 1]}, offset=[0, 0]),
        low=Readout(name="narrow", weights={"fast_0": [0.3, 0], "fast_1": [0, 0.3]}, offset=[0, 0]),
    ),
)

if __name__ == "__main__":
    print("Alone, `slow` has a period of {:.1f} to {:.1f} samples.".format(*predict_period(slow)))
    print("The output peaks at", simulate(circuit, 400).output.max(axis=0).round(3))
    job, network = realise(circuit, bits=12, tolerance="1%")
    build = api.build_network(job, network, name="two_rings")
    print(f"{network.units} units, {job.samples} samples, verified in {build.folder}")
