"""From angles and the servo options to pulse widths in ticks, and the scale of each channel."""

import math
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from oschw.errors import InputError, UnmetError
from oschw.options.job import Scales
from oschw.options.stages import Settings, StageOptions
from oschw.progress import log
from oschw.quantities import hertz
from oschw.records import Floats
from oschw.spec import MAX_BITS, ROUNDING
from oschw.stages.servo import Servo
from oschw.trajectory import Trajectory

CENTRE, DEGREE, LIMITS = 1500e-6, 11.1e-6, (1000e-6, 2000e-6)
OFF_CENTRE = 0.1
LONGEST_USUAL = 2700e-6
"""No wider pulse is ever suggested: few servos take it."""
LONGEST_TICK = 1e-6
"""Seconds. It is the resolution of the usual servo controller."""
DEGREES = {"deg": 1.0, "rad": 180 / math.pi}
WIDTHS = {"us": 1e-6, "ms": 1e-3}
"""A file in these units holds the pulse widths themselves."""


def plan_servos(
    patterns: Sequence[Trajectory],
    options: StageOptions,
    clock: float,
    tolerances: Floats,
    bits: int | None,
) -> tuple[dict[str, Any], Scales]:
    """The fields of `Servos` that are its own, and the scales that make one code one tick."""
    names = patterns[0].names
    centres = np.array(_each(options.centre, "--centre", names, CENTRE))
    low, high = np.array(_each(options.pulse, "--pulse", names, LIMITS)).T
    slopes, neutrals = _mapping(patterns[0], options, centres)
    flipped = {i for item in options.reverse or () for i in _named(item, "--reverse", names)}
    signs = np.array([-1 if index in flipped else 1 for index in range(len(names))])
    for name, centre, *limits in zip(names, centres, low, high, strict=True):
        if not limits[0] <= centre <= limits[1]:
            raise InputError(
                f"the centre of {name}, {_us(centre)}, is outside its --pulse "
                f"{':'.join(map(_us, limits))}; servos start from there, so move one or the other"
            )
        if min(centre - limits[0], limits[1] - centre) < OFF_CENTRE * (limits[1] - limits[0]):
            log.warning(
                f"after a reset {name} starts from its centre, {_us(centre)}, which is at one end "
                "of its travel; for angles that count from that end, give --neutral instead"
            )
    for pattern in patterns:
        _check_limits(pattern, names, centres, neutrals, signs * slopes, low, high)

    finest = (tolerances * slopes).min(initial=np.inf, where=tolerances > 0)
    reach = np.maximum(high - centres, centres - low).max() * clock
    middles = np.round(centres * clock).astype(int)
    wanted = max(int(min(finest / 2, LONGEST_TICK) * clock * (1 + ROUNDING)), 1)
    least = int(reach / ((1 << (bits or MAX_BITS) - 1) - 1)) + 1
    tick = _tick(math.gcd(*middles.tolist()), least, wanted)
    lows = np.ceil(np.round(low * clock / tick, 6))
    highs = np.floor(np.round(high * clock / tick, 6))
    if tick < least:
        raise InputError(
            f"--bits {bits} cannot hold these pulse widths; leave it out, or give "
            f"--bits {int(reach / tick).bit_length() + 1}"
        )
    if finest * clock < 0.5 or (middles < lows * tick).any() or (middles > highs * tick).any():
        raise UnmetError(
            f"a clock at --clock {hertz(clock)} lasts {_us(1 / clock)}, too long for these pulses"
            + (f", whose tolerance is {_us(finest)}" if finest < np.inf else "")
            + f"; {hertz(math.ceil(1e-6 / min(finest, LONGEST_TICK)) * 1e6)} would work"
        )
    servos = tuple(
        Servo(centre=middle // tick, low=int(lowest), high=int(highest), reverse=sign < 0)
        for middle, lowest, highest, sign in zip(
            middles.tolist(), lows, highs, signs.tolist(), strict=True
        )
    )
    bits = bits or max(int(reach / tick + 1).bit_length() + 1, 2)
    scales = Scales(lsb=tuple(tick / clock / slopes), zero=tuple(neutrals))
    return {"tick": tick, "servos": servos, "bits": bits}, scales


def _tick(common: int, least: int, wanted: int) -> int:
    """The divisor of `common` that is nearest below `wanted`, or else above `least`.

    Every centre is then a whole number of ticks, and so exact.
    """
    candidates = (*range(wanted, least - 1, -1), *range(max(least, wanted), common + 1))
    return next((tick for tick in candidates if common % tick == 0), common)


def _mapping(
    trajectory: Trajectory, options: StageOptions, centres: Floats
) -> tuple[Floats, Floats]:
    """For each channel, the seconds of pulse in one of its units, and its value at the centre."""
    names, units = trajectory.names, _units(trajectory, options.units)
    degrees = _each(options.degree, "--degree", names, DEGREE)
    neutrals = _each(options.neutral, "--neutral", names, 0.0)
    pairs = [
        (degree * DEGREES[unit], neutral)
        if unit in DEGREES
        else (WIDTHS[unit], centre / WIDTHS[unit])
        for unit, degree, neutral, centre in zip(units, degrees, neutrals, centres, strict=True)
    ]
    slopes, middles = np.array(pairs).T
    return slopes, middles


def _units(trajectory: Trajectory, given: str | None) -> list[str]:
    for name, unit in zip(trajectory.names, trajectory.units, strict=True):
        if not unit and not given:
            raise InputError(
                f"the file does not say whether {name} is in degrees or radians; "
                "give --units deg or --units rad, or --units us for pulse widths"
            )
        if unit and unit not in DEGREES | WIDTHS:
            raise InputError(f"{name} is in {unit}, which is no angle; pick others with --columns")
        if unit and given and unit != given:
            raise InputError(f"--units {given}: the file says that {name} is in {unit}; omit it")
    return [unit or str(given) for unit in trajectory.units]


def _each(settings: Settings | None, flag: str, names: Sequence[str], default: Any) -> list[Any]:
    """A value for each channel: one for all, or one for each in turn, and then those by name."""
    plain = [value for name, value in settings or () if name is None] or [default]
    if len(plain) not in (1, len(names)):
        raise InputError(
            f"{flag} has {len(plain)} values for {len(names)} channels; give one for all, one "
            f"for each, or name the channels, as in {names[0]}=..."
        )
    values = plain * (len(names) // len(plain))
    for item, value in settings or ():
        for index in _named(item, flag, names) if item else ():
            values[index] = value
    return values


def _named(item: str, flag: str, names: Sequence[str]) -> list[int]:
    """The channels that a name, a pattern or a pin's index stands for."""
    found = [i for i, name in enumerate(names) if name == item] or [
        i for i, name in enumerate(names) if item == str(i) or fnmatchcase(name, item)
    ]
    if not found:
        raise InputError(
            f"{flag} {item}: no channel has that name; give a number from 0 to {len(names) - 1} "
            f"or one of {', '.join(names)}"
        )
    return found


def _check_limits(
    pattern: Trajectory,
    names: Sequence[str],
    centres: Floats,
    neutrals: Floats,
    slopes: Floats,
    low: Floats,
    high: Floats,
) -> None:
    if set(pattern.names) != set(names):
        return  # planning says what is wrong with it
    order = [pattern.names.index(name) for name in names]
    values = pattern.values[:, order] if pattern.names != names else pattern.values
    widths = centres + (values - neutrals) * slopes
    beyond = np.maximum(low - widths, widths - high)
    row, index = divmod(int(beyond.argmax()), len(names))
    if beyond[row, index] <= CENTRE * ROUNDING:
        return
    value = values[row, index]
    ends = min(low.min(), widths.min()), max(high.max(), widths.max())
    wide = f"{math.floor(round(ends[0] * 1e6, 6))}us:{math.ceil(round(ends[1] * 1e6, 6))}us"
    remedy = f"if the servos can take it, --pulse {wide} would hold it"
    if ends[0] <= 1e-6 or ends[1] > LONGEST_USUAL:
        remedy = "check --units, --neutral, --centre and --degree"
    if values.min() >= 0 and not neutrals.any():
        remedy = (
            "if the angles count from one end of the travel, give that of its middle, as in "
            f"--neutral 90; or else, {remedy}"
        )
    raise InputError(
        f"{pattern.locate(order[index], value)}: {names[index]} is {value:.6g}, a pulse of "
        f"{_us(widths[row, index])}, outside --pulse {_us(low[index])}:{_us(high[index])}; "
        + remedy
    )


def _us(seconds: float) -> str:
    return f"{seconds * 1e6:.6g}us"
