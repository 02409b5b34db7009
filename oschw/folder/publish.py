"""Put files into a build folder, so that nothing is lost and no build is left in halves."""

import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from oschw.errors import InputError
from oschw.folder import writer
from oschw.progress import log

Files = Mapping[str, str | bytes]


@contextmanager
def scratch_copy(files: Files) -> Iterator[Path]:
    """A temporary folder with these files, in which to check them before they are published."""
    with TemporaryDirectory() as name:
        for file, content in files.items():
            Path(name, file).write_bytes(_encoded(content))
        yield Path(name)


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Refuse if one of these files is there and is not oschw's."""
    try:
        writer.check_free(folder, names)
    except OSError as error:
        raise InputError(writer.explain(error, folder)) from error


def publish(
    folder: Path,
    files: Files,
    *,
    core: str = "",
    replace: bool = True,
    drop: Iterable[str] = (),
    unless_changed: Files | None = None,
) -> None:
    """Write the build of `core` in place of its earlier one or, without `replace`, add to it.

    `drop` are files of oschw's to take away. `unless_changed` are files that the new ones speak
    of: if another build has taken their place, nothing is written.
    """
    order = writer.Order(
        folder=folder.absolute(),
        files={name: _encoded(content) for name, content in files.items()},
        core=core,
        replace=replace,
        drop=set(drop),
        expected={name: _encoded(content) for name, content in (unless_changed or {}).items()},
    )
    # No signal to this process or to its group, not even SIGKILL, stops the writer half way.
    command = [sys.executable, "-P", writer.__file__]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as child:
        try:
            answer, _ = child.communicate(pickle.dumps(vars(order)))
        except KeyboardInterrupt:
            child.terminate()  # it heeds this only until it starts to move files
            child.wait()
            raise
    if child.returncode:
        raise InputError(f"cannot write to {folder}: the writer was killed; run the command again")
    warnings, error = pickle.loads(answer.removeprefix(b"."))
    for warning in warnings:
        log.warning(warning)
    if error:
        raise InputError(error)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Read a whole build: wait for any writer, and finish the work of one that died."""
    with ExitStack() as stack:
        if (folder / writer.STATE).is_dir():
            with suppress(OSError):  # a folder that is read-only has no writers
                stack.enter_context(writer.lock(folder))
                for warning in writer.move_in(folder):
                    log.warning(warning)
        yield


def keep_failed(folder: Path, files: Files) -> Path:
    """Set a build that failed its checks aside, until the next one that passes."""
    check_free(folder, ())
    publish(place := folder / writer.STATE / writer.FAILED, files)
    return place


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
