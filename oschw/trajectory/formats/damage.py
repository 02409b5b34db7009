"""What the readers that hand a file to a library must guard against."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from oschw.errors import InputError, OschwError


@contextmanager
def damaged(origin: str, kind: str) -> Iterator[None]:
    """Report a library's failure on a file, which may be of any type, as the file's fault."""
    try:
        yield
    except (OschwError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{origin}: cannot be read as {kind} ({reason}); save it again") from error


def unpacked_size(data: bytes) -> int:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return sum(member.file_size for member in archive.infolist())
