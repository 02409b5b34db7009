"""The further views of a trajectory, where they suit it: an outline, a spectrum, a close-up."""

import math
from dataclasses import dataclass

import numpy as np

from oschw.networks.design import Design
from oschw.quantities import hertz
from oschw.records import Floats
from oschw.report.curves import CLOSE_UP, WIDTHS, Curve, close_up, percent
from oschw.report.plot import Axis, Plot, line, margin, padded, round_ticks

WIDTH, HEIGHT = WIDTHS[2], 300
PEN = 1.5
"""Pixels from one point of an outline to the next."""
LONGEST_OUTLINE = 8000
"""Points. Anything longer is a scribble that fills the frame, such as stereo sound."""
MOST_SPECTRA = 4
LEAST_SWINGS = 16
"""Crossings of the mean from which a run that is played once counts as a tone."""


@dataclass(frozen=True)
class View:
    kind: str
    title: str
    caption: str
    plot: Plot


def views(design: Design, patterns: list[list[Curve]]) -> list[View]:
    """The outline and the spectra are those of the first pattern."""
    job, found = design.job, []
    moving = [curve for curve in patterns[0] if np.ptp(curve.codes)]
    if outline := _outline(moving, job.periodic):
        found.append(outline)
    is_bank = design.network.kind == "bank"
    if job.samples >= 32 and len(moving) <= (MOST_SPECTRA if is_bank else 0 if outline else 2):
        tones = [c for c in moving if job.periodic or is_bank or _swings(c) >= LEAST_SWINGS]
        found += [_spectrum(curve, job.periodic, job.rate, job.bits) for curve in tones]
    number, worst = max(
        ((number, curve) for number, curves in enumerate(patterns) for curve in curves),
        key=lambda pair: pair[1].share,
    )
    if len(worst.target) > 4 * CLOSE_UP and worst.share:
        pattern = f" of pattern {number}" * (len(patterns) > 1)
        caption = (
            f"{worst.channel.name} uses {percent(worst.share)} of its tolerance at sample "
            f"{worst.worst[0]:,}{pattern}. Each dot is a sample, and the band is what is allowed."
        )
        found.append(View("close-up", "The worst sample, close up", caption, close_up(worst)))
    return found


def _swings(curve: Curve) -> int:
    return int(np.count_nonzero(np.diff(curve.target > curve.target.mean())))


def _outline(moving: list[Curve], closed: bool) -> View | None:
    named = {curve.channel.name.lower(): curve for curve in moving}
    pair = [named[name] for name in "xy"] if {"x", "y"} <= set(named) else moving
    if len(pair) != 2:
        return None
    across, up = pair
    ranges = np.array([padded(c.target.min(), c.target.max(), c.channel.tolerance) for c in pair])
    left = margin(round_ticks(ranges[1, 0], ranges[1, 1], 7)) + 6
    pixels = np.array([WIDTH - 14 - left, HEIGHT - 24])
    spans = np.ptp(ranges, axis=1)
    if across.channel.unit == up.channel.unit and spans.max() < 8 * spans.min():
        spans = (spans / pixels).max() * pixels  # a circle stays a circle
    (x0, x1), (y0, y1) = ranges.mean(axis=1)[:, None] + np.outer(spans, [-0.5, 0.5])
    x = Axis(x0, x1, left, WIDTH - 14, round_ticks(x0, x1, 8))
    y = Axis(y0, y1, HEIGHT - 20, 4, round_ticks(y0, y1, 7))

    paths = {}
    for name in ("target", "output"):
        xs, ys = x(getattr(across, name)), y(getattr(up, name))
        travelled = np.cumsum(np.hypot(np.diff(xs), np.diff(ys))) // PEN
        kept = np.flatnonzero(np.diff(travelled, prepend=0)) + 1
        if travelled[-1] > LONGEST_OUTLINE:
            if name == "target":
                return None
            kept = kept[:: len(kept) // LONGEST_OUTLINE + 1]  # it trembles within the tolerance
        kept = np.concatenate([[0], kept, [len(xs) - 1], [0] * closed]).astype(int)
        paths[name] = line(xs[kept], ys[kept])
    caption = f"Across: {across.channel.name}. Up: {up.channel.name}."
    return View("xy", "XY", caption, Plot(caption, WIDTH, HEIGHT, x, y, paths))


def _spectrum(curve: Curve, periodic: bool, rate: float | None, bits: int) -> View:
    samples, error = len(curve.codes), curve.error / curve.channel.scale
    window = np.ones(samples) if periodic else np.blackman(samples)
    floor = -20.0 * math.ceil((6.02 * bits + 20) / 20)

    def decibels(codes: Floats) -> Floats:
        centred = codes - np.average(codes, weights=window)
        lines = np.abs(np.fft.rfft(centred * window))[1:] * 2 / window.sum()
        lines[-1] /= 2 - samples % 2  # the line at half the rate has no mirror image
        return np.maximum(20 * np.log10(lines / 2 ** (bits - 1) + 1e-30), floor)

    output, spurs = decibels(curve.codes.astype(float)), decibels(error)
    decades = np.log10(np.arange(1, len(output) + 1) * (rate / samples if rate else 1))
    floor = max(floor, 20 * math.floor(spurs.max() / 20) - 40)
    y = Axis(floor, 6, HEIGHT - 20, 4, round_ticks(floor, 0, 8))
    ticks = [
        (place, hertz(10**place).removesuffix("Hz"))
        for power in range(math.floor(decades[0]), math.ceil(decades[-1]) + 1)
        for factor in ((1, 2, 5) if samples < 4000 else (1,))
        if decades[0] <= (place := power + math.log10(factor)) <= decades[-1]
    ]
    x = Axis(decades[0] - 0.05, decades[-1], margin(y.ticks), WIDTH - 14, ticks)

    pixels = x(decades)
    starts = np.flatnonzero(np.diff(pixels.astype(int), prepend=-1))
    paths = {}
    for name, levels in (("lines", output), ("spurs", spurs)):
        tops = y(np.maximum.reduceat(levels, starts).clip(floor))
        stems = np.column_stack([np.full(len(tops), y.start), tops, np.full(len(tops), y.start)])
        paths[name] = line(np.repeat(pixels[starts], 3), stems.ravel())

    caption = "The output and its error, in dB of a full-scale sine"
    caption += "." if periodic else ", under a Blackman window."
    if error.std():
        caption += (
            f" The signal is {20 * math.log10(curve.codes.std() / error.std()):.1f} dB above the "
            f"error, and its strongest line {output.max() - spurs.max():.1f} dB above the error's."
        )
    title = f"Spectrum of {curve.channel.name}"
    plot = Plot(title, WIDTH, HEIGHT, x, y, paths, "Hz" if rate else "cycles")
    return View("spectrum", title, caption, plot)
