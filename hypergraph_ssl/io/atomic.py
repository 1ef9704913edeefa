"""Writing a file so that it is either whole or untouched."""

import contextlib
import gzip
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.io.text import is_gzip

# The fastest level also stays under the ratio beyond which `text.read_bytes` refuses a file.
_GZIP_LEVEL = 1


@contextlib.contextmanager
def atomic_write(path: PathLike) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of ``path`` once the block ends without an error.

    A name that ends in ``.gz`` is compressed. An existing file keeps its permissions, and a
    link still points to it. A pipe or device, which cannot be replaced, is written directly.
    """
    path = Path(path).expanduser()
    is_pipe_or_device = path.exists() and not path.is_file()
    with path.open("wb") if is_pipe_or_device else _replacing(path) as file:
        if not is_gzip(path):
            yield file
            return
        # Without a name or a time in the header, equal contents give equal files.
        with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
            yield cast(IO[bytes], packed)


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A new file beside the target, which is renamed to it once it is safely on the disk."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {target.parent}.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise PermissionError(f"Cannot write {path}: it is read-only, or its folder is.")
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
