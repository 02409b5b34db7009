"""Command-line options, made from the fields of the option records."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, get_args, get_origin

import click

from oschw.cli.reporting import Command
from oschw.records import Record
from oschw.text import flag_of

output_option = click.option(
    "--output", "-o", metavar="DIR", help="The folder.  [default: build/NAME]"
)


def options_of(*models: type[Record]) -> Callable[[Command], Command]:
    """One option for each field. The command gets only those that were given, as typed."""
    fields = {name: field for model in models for name, field in model.model_fields.items()}

    def decorate(function: Command) -> Command:
        @wraps(function)
        def given_only(**values: Any) -> Any:
            return function(**{k: v for k, v in values.items() if k not in fields or v is not None})

        command: Command = given_only
        for name, field in reversed(fields.items()):
            flag, text = flag_of(name), " ".join((field.description or "").split())
            if name == "periodic":
                option = click.option("--periodic/--once", default=None, help=text)
            elif field.annotation is bool:
                option = click.option(flag, is_flag=True, default=None, help=text)
            else:
                text += "" if field.default is None else f"  [default: {field.default}]"
                option = click.option(flag, metavar=_metavar(field.annotation), help=text)
            command = option(command)
        return command

    return decorate


def _metavar(annotation: Any) -> str:
    kinds = [annotation] if get_origin(annotation) is Literal else get_args(annotation)
    kinds = [kind for kind in kinds if kind is not type(None)]
    if kinds and all(get_origin(kind) is Literal for kind in kinds):
        return "|".join(str(choice) for kind in kinds for choice in get_args(kind))
    return "VALUE"
