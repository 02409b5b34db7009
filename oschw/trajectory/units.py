"""Units as they are written in column titles."""

import re
import unicodedata

import numpy as np
from numpy.typing import ArrayLike

from oschw.records import Floats

SECONDS = {"ps": 1e-12, "ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0}
SECONDS["d"] = 86400.0
TURN = {"deg": 360.0, "rad": 6.283185307179586}

_SPELLINGS = {
    "ps": "psec picosecond",
    "ns": "nsec nanosecond nano",
    "us": "usec μs μsec microsecond micro",
    "ms": "msec millisecond milli",
    "s": "sec second sek sekunde sekunden seconde segundo \u0441 秒",
    "min": "minute",
    "h": "hr hour",
    "d": "day",
    "deg": "deg degree grad °",
    "rad": "rad radian",
    "V": "v volt",
    "A": "amp ampere",
    "%": "percent pct",
}
_CANONICAL = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
_CANONICAL |= {unit: unit for unit in SECONDS}

_FACTOR = (
    r"(?:[pnuμmckMG]?(?:m|g|s|A|V|W|N|Nm|J|T|Pa|Hz|Ω|[Oo]hms?|bar|[lL]|rad|Wb|F|H|mHg|Vpp|Vrms)"
    r"|deg|°[CF]?|deg[CF]|K|%|‰|dB\w{0,2}|rpm|rev|min|sec|h|in|ft|lbf?|psi|BW|G|px|a\.?u\.?"
    r"|(?i:counts?|lsb|ticks?|steps?|met(?:er|re)s?|newtons?|watts?|sequence|samples?|frames?))"
    r"(?:\^?-?\d)?"
)
_UNIT = re.compile(rf"(?:1|{_FACTOR})(?:[/*·. -]{_FACTOR}){{1,3}}|{_FACTOR}")
_BRACKETED = re.compile(r"(.*?)\s*[(\[{<]\s*(?:in )?([^()\[\]{}<>]*?)\s*[)\]}>]")
_TRAILING = re.compile(r"(.+?)(?: in | ?/ ?|, )(\S+)")
MAX_TITLE = 200


def unit_of(text: str) -> str | None:
    """The unit that `text` spells, such as `ms` for `[Milliseconds]`, or None."""
    word = unicodedata.normalize("NFKC", text.replace("º", "°")).strip().strip("()[]{}<>").strip()
    lower = word.lower()
    singular = lower.removesuffix("s") if len(lower) > 3 else lower
    return _CANONICAL.get(singular) or (word if _UNIT.fullmatch(word) else None)


def split_title(title: str) -> tuple[str, str]:
    """The name and the unit in a title such as `hip (deg)`, `U / mV` or `knee_rad`."""
    title = " ".join(unicodedata.normalize("NFKC", title[:MAX_TITLE].replace("º", "°")).split())
    if (found := _BRACKETED.fullmatch(title)) and (unit := unit_of(found[2])):
        return found[1] or title, unit
    if (found := _TRAILING.fullmatch(title)) and (unit := unit_of(found[2])):
        return found[1], unit
    # Other endings are too often no unit: `phase_A`, `leg_L`.
    ending = unit_of(re.split(r"[_ .-]", title)[-1])
    return title, ending if ending in TURN else ""


def largest_alike(values: Floats, kinds: ArrayLike) -> Floats:
    """For each channel, the largest value among the channels of its kind, such as its unit."""
    kinds = np.asarray(kinds)
    return np.array([values[kinds == kind].max() for kind in kinds])


def words_of(name: str) -> list[str]:
    """`elapsedTime_ms` as elapsed, time, ms."""
    return re.findall(r"[^\W_]+|[#%]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def seconds_text(seconds: float) -> str:
    """A time for people, such as `14.29 ms`."""
    unit = next((u for u in ("s", "ms", "us", "ns") if seconds >= 0.99995 * SECONDS[u]), "ps")
    return f"{seconds / SECONDS[unit]:.5g} {unit}"
