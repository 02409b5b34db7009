"""The files of an exploration: each is read once, and collects what is found about it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from oschw import api
from oschw.errors import InputError, OschwError
from oschw.explore.attempts import Attempt, attempt
from oschw.explore.results import Built, Point
from oschw.names import MAX_NAME, legal_name
from oschw.options import Options
from oschw.progress import log
from oschw.trajectory import Source, Trajectory, load
from oschw.trajectory.recording import as_typed

SUFFIX = ".explore"
"""In the names of the files that an exploration writes."""


@dataclass
class Subject:
    source: Source
    options: dict[str, Any]
    trajectory: Trajectory | None = None
    name: str | None = None
    points: list[Point] = field(default_factory=list)
    refusals: list[OschwError] = field(default_factory=list)
    """Why some points have no cells."""
    plot: str | None = None
    built: Built | None = None
    error: OschwError | None = None
    has_warned: bool = False

    @property
    def file(self) -> str:
        return as_typed(self.source)

    def request(self, **changes: Any) -> Attempt:
        """Plan a job. Only the first plan that warns is heard, since the rest would repeat it."""
        assert self.trajectory is not None
        options = self.options | changes
        planned = attempt(partial(api.prepare, (self.source,), options, [self.trajectory]))
        if planned.warnings and not self.has_warned:
            self.warn(planned.warnings)
            self.has_warned = True
        return planned

    def warn(self, warnings: Sequence[str]) -> None:
        for warning in warnings:
            log.warning(self.about(warning))

    def about(self, message: str) -> str:
        return message if message.startswith(self.file) else f"{self.file}: {message}"


def read_all(sources: Sequence[Source], given: dict[str, Any], options: Options) -> list[Subject]:
    """A folder stands for the files in it. Each subject gets a name that no other has."""
    subjects = [Subject(source, given) for source in _expanded(sources)]
    if not subjects:
        raise InputError("give a trajectory: a file, a folder, an array or a function of time")
    if options.name and len(subjects) > 1:
        raise InputError(
            f"--name names one core, and there are {len(subjects)} files; leave it out"
        )
    for subject in subjects:
        read = attempt(partial(load, subject.source, options, options.samples), quiet=False)
        subject.trajectory, subject.error = read.value, read.error
        if subject.trajectory:
            subject.name = options.name or legal_name(subject.trajectory.name)
    _rename_twins([subject for subject in subjects if subject.name])
    return subjects


def _expanded(sources: Sequence[Source]) -> Iterator[Source]:
    for source in sources:
        if not isinstance(source, str | os.PathLike) or not os.path.isdir(source):  # noqa: PTH112
            yield source
            continue
        try:
            paths = sorted(path for path in Path(source).iterdir() if not path.is_dir())
        except OSError as error:
            raise InputError(f"{source}: {error.strerror}") from error
        files = [p for p in paths if not p.name.startswith(".") and not p.stem.endswith(SUFFIX)]
        if not files:
            raise InputError(f"{source} holds no file; folders within it are not searched")
        yield from map(str, files)


def _rename_twins(subjects: list[Subject]) -> None:
    """walk.csv and Walk.json would share a folder, at least where names ignore case."""
    taken, seen = {str(subject.name).lower() for subject in subjects}, set()
    for subject in subjects:
        name = str(subject.name)
        if name.lower() in seen:
            spares = (f"{name[: MAX_NAME - 8].rstrip('_')}_{number}" for number in count(2))
            subject.name = next(spare for spare in spares if spare.lower() not in taken)
            subject.options = subject.options | {"name": subject.name}
            taken.add(subject.name.lower())
            log.info(f"{subject.file} is named {subject.name}, since another file is {name}.")
        seen.add(name.lower())
