"""The process that changes a build folder. It is run as a script, and imports nothing of oschw.

A manifest lists the files that oschw wrote, each with its digest and its core. No other file is
ever changed or removed. New files are first written to the disk in full. One rename then makes them
`incoming`, and from there whoever holds the lock can move them in, even after a power cut.
"""

import hashlib
import json
import os
import pickle
import shutil
import signal
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

STATE = ".oschw"
"""The hidden folder that holds the manifest, the lock and files on their way in."""
FAILED = "failed"
MANIFEST = "manifest.json"
NETWORK = "network.json"
"""That of the latest core in a folder. Each earlier one has `network_name`."""


class Entry(NamedTuple):
    digest: str
    core: str


@dataclass(frozen=True)
class Order:
    folder: Path
    files: dict[str, bytes]
    replace: bool
    drop: set[str]
    expected: dict[str, bytes]
    core: str = ""


class Refusal(OSError):
    """To go on would harm a file that is not oschw's."""


def lock(folder: Path) -> BaseFileLock:
    return FileLock(folder / STATE / "lock")


def network_name(core: str) -> str:
    return f"{core}.{NETWORK}"


def check_free(folder: Path, names: Iterable[str]) -> None:
    state = folder / STATE
    nearest = next(path for path in (state, *state.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise Refusal(f"{nearest} is a file, not a folder; choose another --output")
    # Read in the order opposite to a writer's, so that one at work beside us is never a stranger.
    present = [name for name in names if os.path.lexists(folder / name)]
    ours = _manifest(state / "incoming") | _manifest(state)
    for name in present:
        if name not in ours or (folder / name).is_dir():
            raise Refusal(
                f"{folder / name} exists and oschw did not write it; "
                "move it, or choose another --output"
            )


def explain(error: OSError, folder: Path) -> str:
    return str(error) if error.strerror is None else f"cannot write to {folder}: {error.strerror}"


def write(order: Order) -> list[str]:
    """Carry out an order, unless the process that gave it is gone. Returns warnings."""
    folder, state, staged = order.folder, order.folder / STATE, order.folder / STATE / "staged"
    check_free(folder, ())
    state.mkdir(parents=True, exist_ok=True)
    with lock(folder):
        warnings = move_in(folder)
        if not all(_holds(folder / name, content) for name, content in order.expected.items()):
            raise Refusal(f"{folder} changed while it was being checked")
        earlier = _manifest(state)
        _spare_other_cores(order, earlier)
        manifest = {
            name: entry
            for name, entry in earlier.items()
            if name not in order.drop and not (order.replace and entry.core == order.core)
        }
        manifest |= {name: Entry(_digest(new), order.core) for name, new in order.files.items()}
        files = dict(order.files)
        if other := _displaced(order, earlier):
            files[kept := network_name(other)] = (folder / NETWORK).read_bytes()
            manifest[kept] = Entry(_digest(files[kept]), other)
            warnings.append(f"{other} stays beside {order.core}, and its network is now {kept}")
        check_free(folder, (name for name, new in files.items() if not _holds(folder / name, new)))
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        listing = json.dumps(manifest, indent=1).encode()
        for name, content in (files | {MANIFEST: listing}).items():
            with (staged / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _tell(b".")
        staged.rename(state / "incoming")
        warnings += move_in(folder)
        if order.replace:
            shutil.rmtree(state / FAILED, ignore_errors=True)
    return warnings


def _spare_other_cores(order: Order, manifest: dict[str, Entry]) -> None:
    """One core's NAME_top may be another's NAME."""
    for name, new in order.files.items():
        path, other = order.folder / name, manifest[name].core if name in manifest else order.core
        is_theirs = other != order.core and path.suffix in (".v", ".vhd", ".py")
        if is_theirs and path.is_file() and not _holds(path, new):
            raise Refusal(f"{path} belongs to {other}; choose another --name or --output")


def _displaced(order: Order, manifest: dict[str, Entry]) -> str | None:
    """Another core, if the order would write over its network."""
    if NETWORK in order.files and NETWORK in manifest and (order.folder / NETWORK).is_file():
        return other if (other := manifest[NETWORK].core) != order.core else None
    return None


def move_in(folder: Path) -> list[str]:
    """Move what is left of `incoming` to its place. Any step may have been made before."""
    state, incoming, warnings = folder / STATE, folder / STATE / "incoming", []
    if (incoming / MANIFEST).exists():
        old, new = ({n: e.digest for n, e in _manifest(s).items()} for s in (state, incoming))
        arriving = [name for name in new if (incoming / name).exists()]
        found = {name: _digest_of(folder / name) for name in (*old, *arriving)}
        for name in arriving:
            if found[name] not in (None, old.get(name), new[name]):
                warnings.append(_keep_edited(folder / name))
        for name in arriving:
            (incoming / name).replace(folder / name)
        for name in old.keys() - new.keys():
            if found[name] == old[name]:
                (folder / name).unlink()
        (incoming / MANIFEST).replace(state / MANIFEST)
    if incoming.exists():
        incoming.rmdir()
    return warnings


def _keep_edited(path: Path) -> str:
    spares = (path.with_name(f"{path.name}.edited{number or ''}") for number in count())
    spare = next(spare for spare in spares if not os.path.lexists(spare))
    shutil.copy2(path, spare, follow_symlinks=False)
    return f"{path} was changed after oschw wrote it; that version is now {spare.name}"


def _manifest(state: Path) -> dict[str, Entry]:
    try:
        listed = dict(json.loads((state / MANIFEST).read_bytes()))
        entries = {str(name): Entry(*entry) for name, entry in listed.items()}
    except (OSError, ValueError, TypeError):
        return {}
    return {name: e for name, e in entries.items() if _is_plain(f"{name}{e.core}")}


def _is_plain(name: str) -> bool:
    return Path(name).name == name


def _holds(path: Path, content: bytes) -> bool:
    return _digest_of(path) == _digest(content)


def _digest_of(path: Path) -> str | None:
    return _digest(path.read_bytes()) if path.is_file() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _tell(message: bytes) -> None:
    """Write to the parent, and stop here if it is gone."""
    try:
        sys.stdout.buffer.write(message)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os._exit(1)


def main() -> None:
    try:
        order = Order(**pickle.load(sys.stdin.buffer))
    except (EOFError, pickle.UnpicklingError):
        sys.exit(1)  # the parent died while it was sending
    try:
        answer = write(order), ""
    except OSError as error:
        answer = [], explain(error, order.folder)
    _tell(pickle.dumps(answer))


if __name__ == "__main__":
    main()
