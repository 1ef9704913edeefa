"""Writing a file so that it is either whole or untouched."""

import contextlib
import gzip
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from hypergraph_ssl.io.text import PathLike, is_gzip


@contextlib.contextmanager
def atomic_write(path: PathLike) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of ``path`` once the block ends without an error.

    A name that ends in ``.gz`` is compressed. An existing file keeps its permissions, and a
    link still points to it. A pipe or device, which cannot be replaced, is written directly.
    """
    path = Path(path).expanduser()
    with contextlib.ExitStack() as stack:
        direct = path.exists() and not path.is_file()
        file: Any = stack.enter_context(path.open("wb") if direct else _replacing(path))
        if is_gzip(path):
            # Level 1 stays under the ratio that read_bytes allows; no name or time is stored.
            file = stack.enter_context(gzip.GzipFile("", "wb", 1, file, mtime=0))
        yield file


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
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
