"""What all commands share: progress, JSON output and exit status."""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click
from rich.text import Text

from oschw.errors import OschwError
from oschw.progress import log, status_log
from oschw.report.console import plain_console
from oschw.text import visible

Command = Callable[..., Any]


@dataclass(frozen=True)
class Outcome:
    """A command's result, for scripts and for people."""

    data: dict[str, Any]
    show: Callable[[], None]
    status: int = 0


def reporting(function: Callable[..., Outcome]) -> Command:
    """Add `--json`, show progress on standard error, and turn errors into an exit status."""

    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
    @wraps(function)
    def command(as_json: bool, **values: Any) -> None:
        try:
            with _progress():
                outcome = function(**values)
        except OschwError as error:
            click.echo(f"error: {visible(str(error))}", err=True)
            outcome = Outcome(
                {"error": str(error), "status": error.status}, lambda: None, error.status
            )
        if as_json:
            click.echo(json.dumps(outcome.data))
        else:
            outcome.show()
        sys.exit(outcome.status)

    return command


@contextmanager
def _progress() -> Iterator[None]:
    console = plain_console(stderr=True, soft_wrap=True)
    spinner = console.status("")

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            text = visible(record.getMessage())
            if record.name != status_log.name:
                console.print(f"warning: {text}" if record.levelno >= logging.WARNING else text)
            elif console.is_terminal:
                spinner.update(Text(text))
            else:
                console.print(f"{text} ...")

    handler = Handler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with spinner:
            yield
    finally:
        log.removeHandler(handler)
