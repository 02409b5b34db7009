"""The base of everything that is validated at the border or stored in `network.json`."""

from collections.abc import Callable
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, ValidationError


class Record(BaseModel):
    """Frozen, with no unknown field, no NaN and no infinity."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    def replace(self, **changes: Any) -> Self:
        """A changed copy. Unlike `model_copy`, it is validated and keeps no cached property."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return type(self)(**fields | changes)


def _floats(value: Any) -> NDArray[np.float64]:
    array = np.array(value)
    if array.dtype.kind not in "fiu" or not np.isfinite(array).all():
        raise ValueError("must hold finite numbers only")
    return array.astype(np.float64)


def _integers(value: Any) -> NDArray[np.int64]:
    array = np.array(value)
    if array.size and array.dtype.kind not in "iu":
        raise ValueError("must hold whole numbers only")
    return array.astype(np.int64)


_as_list = PlainSerializer(lambda array: array.tolist())

Floats = Annotated[NDArray[np.float64], PlainValidator(_floats), _as_list]
Integers = Annotated[NDArray[np.int64], PlainValidator(_integers), _as_list]


def explain(error: ValidationError, place: Callable[[Any], str] | None = None) -> str:
    """Every problem in `error`, one to a line. `place` names where each one is."""
    problems: dict[str, str] = {}
    found = error.errors()
    for problem in found:
        at = problem["loc"]
        if problem["type"] == "too_short" and sum(p["loc"][: len(at)] == at for p in found) > 1:
            continue  # it only lacks the items that were refused
        where = place(problem) if place else ".".join(map(str, at))
        problems[where] = _plainly(problem["msg"])  # of a union, the last
    return "\n".join(f"{where}: {what}" if where else what for where, what in problems.items())


def _plainly(message: str) -> str:
    message = message.removeprefix("Value error, ").partition(", unable to parse")[0]
    message = message.replace("Input should be", "must be").replace("a valid ", "a ")
    return message.replace("a integer", "a whole number")
