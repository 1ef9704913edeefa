"""Checking, before any work is done, that a command's output harms no input."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

# Benson's layouts are read from several files, whose names start alike.
_BENSON_ENDING = re.compile(r"(?<=-)(nverts|simplices)\.txt.*")


def check_target(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse to write over an input, under any of its names, or where there is no folder."""
    target = path.expanduser()
    if target.is_dir():
        raise ValueError(f"Cannot write {path}: it is a folder.")
    if not target.parent.is_dir():
        raise ValueError(f"Cannot write {path}: there is no folder {target.parent}.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ValueError(f"Cannot write {path}: it is read-only, or its folder is.")
    if not target.is_file():
        return
    files = (file for given in inputs for file in _files_read(given.expanduser()))
    if any(file.exists() and file.samefile(target) for file in files):
        raise ValueError(f"{path} is an input, and is never overwritten. Choose another.")


def _files_read(path: Path) -> list[Path]:
    """The files that reading this path may open."""
    if path.is_dir():
        return list(path.iterdir())
    prefix = _BENSON_ENDING.sub("", path.name)
    if prefix == path.name:
        return [path]
    return [file for file in path.parent.iterdir() if file.name.startswith(prefix)]
