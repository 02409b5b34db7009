"""Where things are in a build folder."""

import json
import os
from pathlib import Path

from oschw.errors import InputError
from oschw.folder import writer
from oschw.networks.design import FILE_NAME, Design

REPORT = "report.json"


def network_file(folder: Path, core: str) -> Path:
    """The network of a core, in a folder where another may have been built since."""
    own, latest = folder / writer.network_name(core), folder / FILE_NAME
    is_latest = not own.exists() or (latest.exists() and Design.load(latest).name == core)
    return latest if is_latest else own


def build_folder(path: str | os.PathLike[str]) -> Path:
    """The folder that is meant by its own path, or by that of its `network.json`."""
    path = Path(path)
    if path.is_file() and path.name != FILE_NAME:
        raise InputError(
            f"{path} is a file; give the folder that `oschw build` or `generate` wrote"
        )
    return path.parent if path.is_file() else path


def is_verified(folder: Path) -> bool:
    """What the folder's report says. With none, it is not."""
    try:
        return bool(json.loads((folder / REPORT).read_bytes())["verified"])
    except (OSError, ValueError, LookupError, TypeError):
        return False
