"""From a file to bytes, from bytes to text, and from text to ids."""

import gzip
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core import ids

ENCODING = "utf-8-sig"  # UTF-8, with or without a byte-order mark

# An integer as Python prints it. Its length is bounded, since int() refuses very long ones.
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
# A number in plain or scientific notation. Unlike float(), it allows no "nan", "inf" or "1_000".
NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

# A gzip file may unpack to so many bytes, plus so many for each packed byte that has been read.
# That keeps a small file from filling the memory.
_FREE_UNPACKED_BYTES = 32_000_000
_MAX_GZIP_RATIO = 250
_CHUNK_BYTES = 2**22


def is_gzip(path: PathLike) -> bool:
    """Whether a file's name ends in ``.gz``."""
    return Path(path).suffix.lower() == ".gz"


def suffix(path: PathLike) -> str:
    """The last suffix before any ``.gz``, in lower case."""
    name = Path(path).name.lower().removesuffix(".gz")
    return Path(name).suffix


def read_bytes(path: PathLike) -> bytes:
    """A local file's contents, unpacked if its name ends in ``.gz``."""
    path = Path(path).expanduser()
    if not is_gzip(path):
        return path.read_bytes()
    chunks = []
    n_bytes = 0
    try:
        with path.open("rb") as packed, gzip.open(packed) as file:
            while chunk := file.read(_CHUNK_BYTES):
                chunks.append(chunk)
                n_bytes += len(chunk)
                if n_bytes > _FREE_UNPACKED_BYTES + _MAX_GZIP_RATIO * packed.tell():
                    raise ValueError(
                        f"{path} unpacks to over {_MAX_GZIP_RATIO} times its size. If you trust "
                        "it, unpack it first."
                    )
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path} is not a whole gzip file: {error}.") from None
    return b"".join(chunks)


def read_text(path: PathLike, encoding: str = ENCODING) -> str:
    """A local file's text, with its line ends as they are."""
    data = read_bytes(path)
    advice = "Name its encoding, such as cp1252 or utf-16, with encoding=."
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
    if len(array) == 0 or not INTEGER.fullmatch(array[0]):  # The first rules out most names.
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
        text = written[written.duplicated()][0]
        raise ValueError(f"Two {kind}s are both written {text}, so text cannot tell them apart.")
    return ids.find(written, texts)
