"""Check a build before it is published, or in its folder, and leave the evidence there."""

import os
from pathlib import Path

from oschw.errors import CheckError, InputError
from oschw.folder.paths import build_folder
from oschw.folder.publish import Files, keep_failed, locked, publish, scratch_copy
from oschw.hdl.files import existing, hdl_names, module_names, warn_if_changed
from oschw.networks.design import FILE_NAME, Design
from oschw.progress import log
from oschw.report.summary import Report, report_files, summarize
from oschw.verify.checks import WAVE_FILES, FailedCheck, run_checks


class Verification(Report):
    checks: tuple[str, ...]
    """A sentence for each check that was made."""


def check_build(design: Design, files: Files, folder: Path) -> None:
    """Run the testbenches on files that are meant for `folder`. If one fails, set them aside."""
    try:
        with scratch_copy(files) as trial:
            run_checks(trial, design)
    except FailedCheck as failure:
        raise _with_place(failure, keep_failed(folder, {**files, **failure.waves})) from None


def verify(
    folder: str | os.PathLike[str],
    *,
    simulator: str | None = None,
    netlist: bool = False,
    formal: bool = False,
) -> Verification:
    """Run the testbench on the HDL in a build folder, and record the outcome in its report.

    `netlist` runs it on the synthesized cells as well, and `formal` adds the proofs.
    """
    place = build_folder(folder)
    with locked(place):  # work on a copy, which a build beside us cannot change
        design = Design.load(place)
        tests = [f"test_{module}.py" for module in module_names(design)]
        names = [FILE_NAME, *hdl_names(design), *tests]
        files = {name: existing(place, name).read_bytes() for name in names}
        warn_if_changed(place, design)

    def record(report: Report, waves: Files) -> bool:
        written = {**report_files(design, report), **waves}
        try:
            publish(
                place,
                written,
                core=design.name,
                replace=False,
                drop=WAVE_FILES.values(),
                unless_changed=files,
            )
        except InputError as error:
            log.warning(f"the report is left as it was: {error}")
            return False
        return True

    try:
        with scratch_copy(files) as trial:
            checks = run_checks(trial, design, simulator, netlist=netlist, formal=formal)
    except FailedCheck as failure:
        if record(summarize(design, verified=False), failure.waves):
            raise _with_place(failure, place) from None
        raise CheckError(str(failure)) from None
    record(report := summarize(design, verified=True), {})
    return Verification(**dict(report), checks=tuple(checks))


def _with_place(failure: FailedCheck, folder: Path) -> CheckError:
    pointers = (f"\nThe waveform is in {folder / name}" for name in failure.waves)
    return CheckError(str(failure) + "".join(pointers))
