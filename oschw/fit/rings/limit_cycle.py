"""The cycle on which a circuit settles in floating point, or why it finds none."""

import numpy as np

from oschw.errors import InputError
from oschw.networks.rings import Circuit, least_gain, simulate
from oschw.networks.rings.circuit import LONGEST
from oschw.records import Floats

SETTLED = 1e-9
"""The mean square, over the units' variances, by which one period may differ from the next."""


def bounded_states(circuit: Circuit, steps: int) -> Floats:
    with np.errstate(all="ignore"):
        units = simulate(circuit, steps).units
    for name, trace in units.items():
        if not np.abs(trace).max() < 1e6 * circuit.units[name].limit:
            raise InputError(
                f"{name} passes a million times its limit within {steps} steps; "
                "a clip or sign activation in its ring would bound it"
            )
    return np.column_stack(list(units.values()))


def limit_cycle(circuit: Circuit) -> tuple[Circuit, int]:
    """The circuit with a lead that ends its transient, and its period to the nearest step."""
    from scipy.signal import correlate

    for longest in (LONGEST // 16, LONGEST // 4, LONGEST):
        states = bounded_states(circuit.replace(lead=0), 5 * longest + 4)
        spread = states[-longest:].std(0)
        if spread.max() < 1e-9:
            break
        states = (states - states[-longest:].mean(0)) / np.maximum(spread, 1e-6 * spread.max())
        late = states[-2 * longest - 2 :][::-1]
        window, power = late[:longest], np.append(0, (late**2).sum(1).cumsum())
        overlap = correlate(late, window, "valid")[:, 0]
        apart = power[longest] + power[longest:] - power[:-longest] - 2 * overlap
        # The nearest whole period is at most half a step off: a quarter of one step's square.
        dips = (apart[1:-1] < 0.3 * apart[1]) & (apart[1:-1] <= apart[2:])
        period = int(dips.argmax()) + 1
        newest, oldest = (np.ptp(part, axis=0).max() for part in (late[:period], late[-period:]))
        if dips.any() and np.isclose(newest, oldest, rtol=0.02):  # it neither grows nor fades
            return circuit.replace(lead=max(circuit.lead, _transient(states, period))), period
    raise InputError(_why_no_cycle(circuit))


def _transient(states: Floats, period: int) -> int:
    """The steps, in whole periods, until each period follows the one before as the last does."""
    cycles = states[: len(states) // period * period].reshape(-1, period, states.shape[1])
    change = (np.diff(cycles, axis=0) ** 2).mean((1, 2))
    steady = change <= 1.05 * change[len(change) // 2 :].max() + SETTLED
    return min(int(steady.argmax()), 4 * LONGEST // period) * period


def _why_no_cycle(circuit: Circuit) -> str:
    for ring in circuit.rings:
        gain = abs(np.prod([unit.links[0].weight for unit in ring.units]))
        if all(unit.activation != "sign" for unit in ring.units) and gain <= least_gain(ring):
            return (
                f"{ring.name} does not oscillate: the product of its weights is {gain:.3g}, and "
                f"with its time constants and delays it must pass {least_gain(ring):.3g}"
            )
    return (
        f"the network settles on no cycle of up to {LONGEST} samples; give `samples` to play that "
        "many from the seeds, with once=True if they are not to repeat"
    )
