"""From a file to bytes, from bytes to text, and from text to ids."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids

PathLike = str | os.PathLike[str]

ENCODING = "utf-8-sig"
# A gzip file may unpack to this many bytes, plus this many for each byte read so far.
MAX_UNPACKED, MAX_RATIO = 32_000_000, 250
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def is_gzip(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".gz"


def suffix(path: PathLike) -> str:
    """The last suffix before any ``.gz``, in lower case."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_bytes(path: PathLike) -> bytes:
    """A local file's contents, unpacked if its name ends in ``.gz``."""
    path = Path(path).expanduser()
    if not is_gzip(path):
        return path.read_bytes()
    chunks, size = [], 0
    try:
        with path.open("rb") as packed, gzip.open(packed) as file:
            while chunk := file.read(1 << 22):
                chunks.append(chunk)
                size += len(chunk)
                if size > MAX_UNPACKED + MAX_RATIO * packed.tell():
                    raise ValueError(
                        f"{path} unpacks to over {MAX_RATIO} times its size. If you trust it, "
                        "unpack it first."
                    )
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path} is not a whole gzip file: {error}.") from None
    return b"".join(chunks)


def read_text(path: PathLike, encoding: str = ENCODING) -> str:
    """A local file's text, with its line ends as they are."""
    data = read_bytes(path)
    advice = "Name its encoding, such as cp1252 or utf-16, with encoding= or --encoding."
    name = "UTF-8" if encoding == ENCODING else encoding
    try:
        text = data.decode(encoding)
    except LookupError:
        raise ValueError(f"{encoding!r} is not a known encoding.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ValueError(f"{path} is not {name} text (see line {line:,}). {advice}") from None
    if "\0" in text:
        raise ValueError(f"{path} is not {name} text: it holds NUL characters. {advice}")
    return text.removeprefix("\ufeff")


def unix_lines(text: str) -> str:
    """The text with every line ended by a line feed alone."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def parse_ids(texts: Iterable[str]) -> np.ndarray:
    """Integers if every text is one as Python would print it, and otherwise the texts.

    >>> parse_ids(["7", "-2"]).tolist(), parse_ids(["7", "007"]).tolist()
    ([7, -2], ['7', '007'])
    """
    array = ids.as_array(texts)
    if len(array) == 0 or not INTEGER.fullmatch(array[0]):
        return array
    codes, distinct = pd.factorize(array)
    if not all(map(INTEGER.fullmatch, distinct)):
        return array
    return ids.as_array(map(int, distinct))[codes]


def match_ids(index: pd.Index, texts: Iterable[str], kind: str = "node") -> np.ndarray:
    """The position of the id that each text of a companion file names, or -1.

    >>> match_ids(pd.Index([7, "007"]), ["007", "7", "8"])
    array([ 1,  0, -1])
    """
    written = ids.wrap(np.fromiter(map(str, index.tolist()), object, len(index)))
    if not written.is_unique:
        twin = written[written.duplicated()][0]
        raise ValueError(f"Two {kind}s are both written {twin}, so text cannot tell them apart.")
    return ids.find(written, texts)
