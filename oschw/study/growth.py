"""The trade-off that the paper leaves open: slower oscillators against larger coefficients."""

import numpy as np

from oschw.fit.bank import fit, polynomial_bank
from oschw.networks.bank import Spectrum
from oschw.networks.bank.oscillator import signed_bits
from oschw.networks.bank.spectrum import radians, stiffness
from oschw.options.fit import FitOptions
from oschw.records import Floats
from oschw.spec import Channel, Job
from oschw.study.families import CHIRP, SAMPLES, TIME
from oschw.study.section import Row, Section, panels


def growth(short: bool) -> Section:
    rhos = np.geomspace(1e-3, 1, 4 if short else 19)
    figure, (sizes, errors) = panels(2)
    table: list[Row] = []
    for count in (2, 3, 4, 6):
        banks = [polynomial_bank([0] * (count - 1) + [1], rho) for rho in rhos]
        size = np.array([np.abs(bank.coefficients).max() for bank in banks])
        error = np.array([np.abs(bank(TIME) - TIME ** (count - 1)).max() for bank in banks])
        sizes.loglog(rhos, size, marker=".", label=f"n = {count}")
        errors.loglog(rhos, error, marker=".")
        sound = (rhos <= 0.11) & (size * np.finfo(float).eps < error / 100)
        table.append(
            {
                "oscillators, n": count,
                "1 - n": 1 - count,
                "exponent of the coefficients": _slope(rhos, size),
                "exponent of the error": _slope(rhos[sound], error[sound]),
                "least error in float64": float(error.min()),
            }
        )
    sizes.set(xlabel="rho", ylabel="largest coefficient")
    errors.set(xlabel="rho", ylabel="worst error")
    sizes.legend()
    text = [
        "The paper builds a polynomial of degree n - 1 from n complex oscillators at rho * xi_k, "
        "and claims an error of order rho, with coefficients of order rho^(1-n).",
        "The polynomial here is t^(n-1) on 0 to 1, and xi_k is k / n. Exponents are slopes on "
        "the plots; for the error, where rho is 0.1 or less and float64 still resolves it. An "
        "error that turns up again is rounding, as the coefficients outgrow 53 bits.",
    ]
    return Section("Coefficients grow as rho^(1-n)", text, table, figure)


def bits(short: bool) -> Section:
    highs = [0.5, 0.125] if short else [2.0**-k for k in (0, 1, 2, 3, 5, 7, 9, 11, 13, 15)]
    channel = Channel(name="chirp", scale=2.0**-11, tolerance=0.009)
    job = Job(bits=12, periodic=False, channels=(channel,), target=0.9 * CHIRP[:, None])
    banks = [fit(job, FitOptions(band=(high / 2, high))) for high in highs]
    summed = [np.log2(2 * amplitudes(b.spectrum).sum() / job.tolerances[0]) for b in banks]
    chained = [signed_bits(bank.words(SAMPLES)) for bank in banks]
    table: list[Row] = [
        {
            "band, cycles": f"{high / 2:.3g} to {high:.3g}",
            "oscillators": len(bank.oscillators),
            "bits, summed directly": int(np.ceil(direct)),
            "widest word, chained": widest,
            "cells, chained (estimate)": round(bank.cells(job)),
        }
        for high, bank, direct, widest in zip(highs, banks, summed, chained, strict=True)
    ]
    figure, (axis,) = panels()
    axis.semilogx(highs, summed, marker="o", label="summed directly")
    axis.semilogx(highs, chained, marker="s", label="chained, as built")
    axis.set(xlabel="top of the band, cycles per period", ylabel="bits in a word", ylim=(0, None))
    axis.legend()
    per_octave = (summed[-1] - summed[-2]) / np.log2(highs[-2] / highs[-1])
    count = len(banks[-1].oscillators)
    text = [
        "The paper leaves open how the coefficients scale with the band. Here the chirp is fitted "
        "in integers, at 12 bits and 0.5 %, in ever slower bands. A direct sum must hold the total "
        "of its amplitudes to within the tolerance, which sets a floor on its word length.",
        f"That floor rises by {per_octave:.1f} bits for each octave down. {count} real oscillators "
        f"are n = {2 * count} complex ones, so rho^(1-n) predicts {2 * count - 1}.",
        f"A chain of the same oscillators never forms those amplitudes. Its widest word goes from "
        f"{chained[0]} to {chained[-1]} bits, and grows only so that each spring keeps a few bits.",
    ]
    return Section("What slow oscillators cost in bits", text, table, figure)


def amplitudes(chain: Spectrum, samples: int = SAMPLES) -> Floats:
    """Of the sinusoids that add up to a chain's first channel, by partial fractions."""
    steps = radians(chain.frequencies, samples)
    gaps = stiffness(steps) - stiffness(steps)[:, None] + np.eye(len(steps))
    x, v = (np.triu(1 / gaps.cumprod(axis=1)) @ chain.weights[1:, 0].reshape(-1, 2)).T
    return np.hypot(x, v / np.sin(steps) - x * np.tan(steps / 2))


def _slope(x: Floats, y: Floats) -> float | None:
    return float(np.polyfit(np.log(x), np.log(y), 1)[0]) if len(x) > 1 else None
