"""The options of a build. The command line is generated from these fields."""

import shlex
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import ValidationError

from oschw.errors import InputError
from oschw.options.controls import ControlOptions
from oschw.options.fit import FitOptions
from oschw.options.job import JobOptions
from oschw.options.stages import StageOptions
from oschw.quantities import items
from oschw.records import Record, explain
from oschw.spec import Hdl
from oschw.text import flag_of
from oschw.trajectory import ReadOptions

Model = TypeVar("Model", bound=Record)


class Options(StageOptions, ControlOptions, FitOptions, ReadOptions, JobOptions, title="Output"):
    """Everything that decides what is built."""

    hdl: Hdl = "verilog"
    """The language of the HDL."""


def parse(model: type[Model], given: Mapping[str, Any]) -> Model:
    """Check options, and report every problem at once in the command line's words."""

    def place(problem: Any) -> str:
        field = problem["loc"][0] if problem["loc"] else None
        return f"{flag_of(field)} {_typed(field, given.get(field, ''))}" if field else ""

    for name in (name for name in given if name not in model.model_fields):
        near = (
            "periodic=False"
            if name == "once"
            else "".join(get_close_matches(name, model.model_fields, 1))
        )
        raise InputError(f"{flag_of(name)}: there is no such option" + f"; try {near}" * bool(near))
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InputError(explain(error, place)) from error


def command_line(files: Sequence[str], given: Mapping[str, Any]) -> str:
    """The `oschw build` command for these options, in one order however they were given."""
    words = ["oschw", "build", *files]
    for field in Options.model_fields:
        value = given.get(field)
        if field == "periodic" and value is not None:
            words.append("--periodic" if value else "--once")
        elif value is True:
            words.append(flag_of(field))
        elif value is not None and value is not False:
            text = _typed(field, value)
            words += [f"{flag_of(field)}={text}"] if text[:1] == "-" else [flag_of(field), text]
    return shlex.join(words)


def _typed(field: str, value: Any) -> str:
    """An option's value as one would type it. A tuple of pulses is a span, and a list is not."""
    if isinstance(value, str):
        return value
    is_span = field in ("range", "band", "speed", "lines") or (
        field == "pulse" and isinstance(value, tuple)
    )
    return (":" if is_span else ",").join(items(value))
