"""Command-line options, made from the fields of the option records."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Literal, get_args, get_origin

import click

from oschw.cli.reporting import Command
from oschw.records import Record
from oschw.text import flag_of

output_option = click.option(
    "--output", "-o", metavar="DIR", help="The folder.  [default: build/NAME]"
)


class _Field(click.Option):
    def __init__(self, *args: Any, section: str, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.section = section


class Sectioned(click.Command):
    """Its help lists the options of each record under that record's title."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                sections.setdefault(getattr(option, "section", "Output"), []).append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows, col_max=22)


def options_of(*models: type[Record]) -> Callable[[Command], Command]:
    """One option for each field. The command gets only those that were given, as typed.

    Of two fields with one name, the first counts.
    """
    owners: dict[str, type[Record]] = {}
    for model in models:
        for record in reversed(model.__mro__):
            owners |= {n: record for n in getattr(record, "model_fields", ()) if n not in owners}

    def decorate(function: Command) -> Command:
        @wraps(function)
        def given_only(**values: Any) -> Any:
            return function(**{k: v for k, v in values.items() if k not in owners or v is not None})

        command: Command = given_only
        for name, record in reversed(owners.items()):
            command = _option(record, name)(command)
        return command

    return decorate


def _option(record: type[Record], name: str) -> Callable[[Command], Command]:
    field = record.model_fields[name]
    text = " ".join((field.description or "").split())
    option = partial(click.option, cls=_Field, section=record.model_config["title"], default=None)
    if field.annotation is bool or name == "periodic":
        flag = "--periodic/--once" if name == "periodic" else flag_of(name)
        return option(flag, is_flag=True, help=text)
    text += "" if field.default is None else f"  [default: {field.default}]"
    return option(flag_of(name), metavar=_metavar(field.annotation), help=text)


def _metavar(annotation: Any) -> str:
    kinds = [annotation] if get_origin(annotation) is Literal else get_args(annotation)
    kinds = [kind for kind in kinds if kind is not type(None)]
    if kinds and all(get_origin(kind) is Literal for kind in kinds):
        return "|".join(str(choice) for kind in kinds for choice in get_args(kind))
    return "VALUE"
