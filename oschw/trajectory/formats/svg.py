"""Drawings. The pen follows each stroke at an even speed, and jumps to the next."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from oschw.errors import InputError
from oschw.progress import log
from oschw.records import Floats
from oschw.trajectory import limits
from oschw.trajectory.formats.damage import damaged
from oschw.trajectory.table import Table, columns_of

_SIMPLER = "simplify the drawing"
_UNDRAWN = {"image", "text", "foreignObject", "script", "marker", "mask", "pattern", "metadata"}
_LINKS = ("href", "{http://www.w3.org/1999/xlink}href")
_STRAY = r"[^MmZzLlHhVvCcSsQqTtAaEe\d\s,.+-]"
_POINTS = 1 << 19
"""About how many points stand for all of a drawing's curves."""


@dataclass(frozen=True, eq=False)
class Pen:
    """A walk along points at an even speed. A jump between strokes adds no distance."""

    distance: Floats
    points: Floats

    def __call__(self, phases: Floats) -> Floats:
        along = phases * self.distance[-1]
        return np.column_stack([np.interp(along, self.distance, axis) for axis in self.points.T])


def read_svg(data: bytes, stream: TextIO, origin: str) -> Table:
    import svgelements

    limits.require(origin, len(data), limits.MAX_DRAWING_BYTES, "bytes", _SIMPLER)
    root = _checked(stream.read().lstrip(), origin)
    with damaged(origin, "SVG"), np.errstate(all="raise", under="ignore"):
        text = io.StringIO(ElementTree.tostring(root, encoding="unicode"))
        drawing = svgelements.SVG.parse(text, reify=False, on_error="raise")
        shapes = [s for s in drawing.elements() if isinstance(s, svgelements.Shape)]
        box = drawing.viewbox
        strokes = list(_strokes(_drawn(shapes, box), origin))
        if not strokes:
            raise InputError(f"{origin}: no path or shape to follow; convert the objects to paths")
        points = np.concatenate(strokes)
        steps = np.concatenate([np.r_[0, np.hypot(*np.diff(s, axis=0).T)] for s in strokes])
        # SVG's y points down. Mirroring keeps the drawing on its page.
        height = box.height if box is not None else points[:, 1].min() + points[:, 1].max()
        points[:, 1] = height - points[:, 1]
        pen = Pen(np.cumsum(steps), points)
        closed = np.hypot(*(points[0] - points[-1])) <= 1e-4 * pen.distance[-1]
        rows = int(
            np.clip(
                2 ** np.ceil(np.log2(32 * pen.distance[-1] / np.ptp(points, axis=0).max())),
                512,
                16384,
            )
        )
    loops = bool(closed or len(strokes) > 1)
    count = "1 stroke" if len(strokes) == 1 else f"{len(strokes)} strokes, with jumps between them,"
    return Table(
        origin,
        columns_of(pen(np.linspace(0, 1, rows, endpoint=not loops)), ["x", "y"]),
        channels_only=True,
        loops=loops,
        curve=pen,
        remarks=(f"{count} at an even speed, with y pointing up",),
    )


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _checked(text: str, origin: str) -> Element:
    """The drawing, within the limits, and without anything that refers to another file."""
    # Editors declare plain entities for their namespaces. One made of others can be a bomb.
    entities = re.findall(r"""<!ENTITY\s([^"'>]{0,200})(?:"([^"]*)"|'([^']*)')?""", text)
    for name, *values in entities:
        if len(name.split()) != 1 or not re.fullmatch(r"[^&%]{0,500}", "".join(values)):
            raise InputError(
                f"{origin}: entities that nest or name files are not read; save as plain SVG"
            )
    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{origin}: not valid XML ({error}); save it again as SVG") from error
    if _tag(root) != "svg":
        raise InputError(f"{origin}: this XML is <{_tag(root)[:40]}>, and only <svg> is read")
    ids = {element.get("id"): element for element in root.iter()}
    _count(root, ids, 0, {}, origin)
    for element in root.iter():
        # The library stops at such a letter, and keeps what it has read.
        if _tag(element) == "path" and (stray := re.search(_STRAY, element.get("d", ""))):
            raise InputError(
                f"{origin}: a path holds {stray[0]!r}, which is no command; correct it"
            )

    if lost := sorted({_tag(element) for element in root.iter()} & {"text", "image"}):
        log.warning(
            f"{origin}: left out {' and '.join(lost)}; convert to paths what should be drawn"
        )
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if _tag(child) not in _UNDRAWN]
        for index, child in enumerate(parent):
            if _tag(child) == "symbol":  # the library would draw it where it is defined
                parent[index] = Element("defs")
                parent[index].append(child)
                child.tag = "g"
    if "viewBox" in root.attrib:  # keep the drawing's own units, not pixels
        root.attrib.pop("width", None)
        root.attrib.pop("height", None)
    return root


def _count(
    element: Element, ids: dict[Any, Element], depth: int, known: dict[Element, int], origin: str
) -> int:
    """The elements below this one once clones are expanded, a long path counting as many."""
    limits.require(origin, depth, limits.MAX_NESTING, "levels of groups and clones", "ungroup them")
    if element not in known:
        children = list(element)
        link = next((element.get(key, "") for key in _LINKS if key in element.attrib), "")
        if _tag(element) == "use" and link:
            if not link.startswith("#") or link[1:] not in ids:
                raise InputError(
                    f"{origin}: a clone of {link[:60]!r}, which is not in this file; embed it"
                )
            if "viewBox" in ids[link[1:]].attrib:
                raise InputError(
                    f"{origin}: the symbol {link[:60]!r} has its own viewBox; unlink its clones"
                )
            children.append(ids[link[1:]])
        own = 1 + (len(element.get("d", "")) + len(element.get("points", ""))) // 200
        known[element] = own + sum(_count(c, ids, depth + 1, known, origin) for c in children)
        limits.require(origin, known[element], limits.MAX_ELEMENTS, "elements", _SIMPLER)
    return known[element]


def _drawn(shapes: list[Any], box: Any) -> list[Any]:
    """The shapes that can be seen, apart from a background."""

    def shown(shape: Any) -> bool:
        style = shape.values
        return style.get("visibility") not in ("hidden", "collapse") and style.get("opacity") != "0"

    def painted(shape: Any) -> bool:
        return any(
            shape.values.get(key) not in ("none", "transparent") for key in ("fill", "stroke")
        )

    def backdrop(shape: Any) -> bool:
        if box is None or shape.values.get("tag") != "rect" or shape.values.get("stroke") != "none":
            return False
        left, top, right, bottom = shape.bbox()
        return bool(right - left >= 0.999 * box.width and bottom - top >= 0.999 * box.height)

    shapes = [shape for shape in shapes if shown(shape)]
    return [shape for shape in shapes if painted(shape) and not backdrop(shape)] or shapes


def _strokes(shapes: list[Any], origin: str) -> Iterator[Floats]:
    """The points of each stroke, after the transforms."""
    from svgelements import Close, Line, Move

    # Points are transformed, not segments: the library's arcs do not survive a skew.
    outlines = [list(shape.segments(transformed=False)) for shape in shapes]
    segments = sum(map(len, outlines))
    limits.require(origin, segments, limits.MAX_SEGMENTS, "segments", _SIMPLER)
    along = np.linspace(0, 1, int(np.clip(_POINTS // max(segments, 1), 8, 1024)))
    for shape, outline in zip(shapes, outlines, strict=True):
        runs: list[list[Any]] = [[]]
        for segment in outline:
            if isinstance(segment, Move):
                runs.append([])
            elif isinstance(segment, Line | Close):
                runs[-1].append([tuple(segment.start), tuple(segment.end)])
            else:
                runs[-1].append(segment.npoint(along))
        m = shape.transform
        for run in filter(None, runs):
            points = np.concatenate(run).astype(float) @ [[m.a, m.b], [m.c, m.d]] + [m.e, m.f]
            if np.ptp(points, axis=0).any():
                yield points
