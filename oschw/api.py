"""The public functions. Their keyword options are those of the command line."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from oschw.checking import check_build, verify
from oschw.errors import InputError, MissingToolError, UnmetError
from oschw.fit.choose import fit_network
from oschw.folder.contents import sources
from oschw.folder.paths import REPORT
from oschw.folder.publish import check_free, publish
from oschw.hdl.convert import SUFFIXES
from oschw.hdl.core import ports
from oschw.hdl.files import generating, hdl_names
from oschw.names import legal_name
from oschw.networks import Network
from oschw.networks.design import FILE_NAME, Design
from oschw.options import Options, command_line, parse
from oschw.options.job import JobOptions
from oschw.pack.heats import smallest_packed
from oschw.planning import plan
from oschw.planning.stages import plan_staged
from oschw.progress import log, status
from oschw.report.summary import Report, report_files, summarize
from oschw.spec import Job
from oschw.stages import AnyStage
from oschw.synth import synthesize
from oschw.trajectory import Inspection, ReadOptions, Source, Trajectory, load
from oschw.trajectory import inspect as inspect_source
from oschw.trajectory.recording import as_typed
from oschw.verify.simulators import require_simulator

__all__ = [
    "Build",
    "Design",
    "build",
    "build_network",
    "fit",
    "generate",
    "inspect",
    "save",
    "synthesize",
    "verify",
]

Folder = str | os.PathLike[str]
GENERATE = f"oschw generate {FILE_NAME}"


@dataclass(frozen=True)
class Build:
    folder: Path
    design: Design
    report: Report


@dataclass(frozen=True)
class Request:
    """All of a design but its network."""

    name: str
    command: str
    job: Job
    stage: AnyStage | None
    options: Options
    from_files: bool
    """Whether the command names its sources, and so can be run."""

    def fit(self) -> Design:
        job = self.job
        network = fit_network(job.network_job, self.options, smallest_packed)
        if job.beats > 1 and not (network.serial or job.inner or self.stage or self.options.beat):
            log.info("The channels go out in turn; with --beat all the core would be smaller.")
        return Design(
            name=self.name,
            command=self.command if self.from_files else GENERATE,
            hdl=self.options.hdl,
            stage=self.stage,
            network=network,
            job=job,
        )


def build(
    *files: Source, output: Folder | None = None, verify: bool = True, **options: Any
) -> Build:
    """Read, fit, generate and verify. A source is a file, an array or a function of time."""
    request = prepare(files, options)
    name, folder = request.name, _folder(output, request.name)
    # What is sure to fail should do so before the fit, not after it.
    check_free(folder, [FILE_NAME, name + SUFFIXES[request.options.hdl], REPORT])
    if verify:
        try:
            require_simulator(request.options.hdl)
        except MissingToolError as error:
            raise MissingToolError(f"{error}. --no-verify builds without it") from None
    return generate(request.fit(), output=folder, verify=verify)


def build_network(
    job: Job, network: Network, *, name: str, output: Folder | None = None, verify: bool = True
) -> Build:
    """Generate and verify a network that was composed by hand."""
    parse(JobOptions, {"name": name})
    design = Design(name=name, command=GENERATE, network=network, job=job)
    return generate(design, output=output, verify=verify)


def inspect(file: Source, **options: Any) -> Inspection:
    """Say what a file holds: rows, channels, time step, ranges and period."""
    return inspect_source(file, parse(ReadOptions, options))


def fit(*files: Source, **options: Any) -> Design:
    """Read and fit. Nothing is written; `save` and `generate` take the result."""
    return prepare(files, options).fit()


def save(design: Design, output: Folder | None = None) -> Path:
    """Write `network.json`, and return its path. Other files stay as they are."""
    folder = _folder(output, design.name)
    path, text = folder / FILE_NAME, design.to_json()
    has_hdl = any((folder / name).exists() for name in hdl_names(design))
    changes = not path.is_file() or path.read_bytes() != text.encode()
    publish(folder, {FILE_NAME: text}, core=design.name, replace=False)
    if has_hdl and changes:
        log.warning(f"the HDL in {folder} is of an earlier network; {generating(folder)} renews it")
    return path


def generate(
    design: Design | Folder, *, output: Folder | None = None, verify: bool = False
) -> Build:
    """Write the build folder of a design or a `network.json`. Nothing is searched."""
    if not isinstance(design, Design):
        design = Design.load(Path(design))
    _check_name(design.name, design.job)
    if miss := design.first_miss():
        raise UnmetError(f"{design.name} does not meet its tolerance: {miss}; fit it again")
    folder = _folder(output, design.name)
    status("Generating the HDL")
    files = sources(design)
    if verify:
        check_build(design, files, folder)
    report = summarize(design, verified=verify)
    publish(folder, files | report_files(design, report), core=design.name)
    return Build(folder, design, report)


def prepare(
    files: tuple[Source, ...], options: dict[str, Any], patterns: list[Trajectory] | None = None
) -> Request:
    """Check the options and plan the job. `patterns` are the files, if they are read already."""
    parsed = parse(Options, options)
    if not files:
        raise InputError("give a trajectory: a file, an array or a function of time")
    if len(files) > 1 and _is_time(files[0]):
        log.warning("took each array as a pattern; for time and values, give {'t': t, 'y': y}")
    status("Reading")
    patterns = patterns or [load(file, parsed, samples=parsed.samples) for file in files]
    job, stage = plan_staged(patterns, parsed, lambda changed: plan(patterns, changed))
    name = parsed.name or legal_name(patterns[0].name)
    if name.lower() in ports(job) and not parsed.name:
        name += "_core"
    _check_name(name, job)
    command = command_line([*map(as_typed, files)], options)
    from_files = all(isinstance(file, str | os.PathLike) for file in files)
    return Request(name, command, job, stage, parsed, from_files)


def _is_time(source: Source) -> bool:
    return isinstance(source, np.ndarray) and source.ndim == 1 and bool((np.diff(source) > 0).all())


def _check_name(name: str, job: Job) -> None:
    if name.lower() in ports(job):
        raise InputError(f"--name {name}: it is the name of a port; {name}_core would work")


def _folder(output: Folder | None, name: str) -> Path:
    return Path("build", name) if output is None else Path(output)
