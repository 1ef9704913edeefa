"""From JSON text to the classes of HIF's schema, or of xgi's other files."""

import json
import math
from typing import TypeAlias, TypeVar

import msgspec
import numpy as np

from hypergraph_ssl.io.formats.hif.schema import MAX_DEPTH, File
from hypergraph_ssl.io.formats.hif.xgi_json import Collection, XgiFile

Decoded: TypeAlias = File | XgiFile | Collection
Schema = TypeVar("Schema")

# Python's json module writes these words, although JSON does not have them.
_PYTHON_CONSTANTS = {"NaN": None, "Infinity": math.inf, "-Infinity": -math.inf}
_ALL_BUT_BRACKETS_AND_QUOTES = bytes(set(range(256)) - set(b'[]{}"'))


def decode(text: str) -> Decoded:
    """A file's contents, or an error that says where they are not JSON or not HIF."""
    try:
        return decode_as(File, text, "HIF")
    except ValueError:
        if '"edge-dict"' in text:
            return decode_as(XgiFile, text, "as xgi's older JSON")
        if '"relative-path"' in text:
            return decode_as(Collection, text, "as a collection of xgi")
        raise


def decode_as(schema: type[Schema], text: str, name: str) -> Schema:
    """JSON that is checked against a schema. An error says that it is not valid ``name``."""
    data = text.encode()
    if _nesting_depth(data) > MAX_DEPTH:
        raise ValueError(f"The JSON is nested more than {MAX_DEPTH} deep.")
    try:
        return _parse(schema, data, text)
    except msgspec.ValidationError as error:
        place = "" if " - at " in str(error) else " - at the top level"
        raise ValueError(f"Not valid {name}: {error}{place}.") from None
    except ValueError as error:
        raise ValueError(f"Not valid JSON: {error}.") from None


def _parse(schema: type[Schema], data: bytes, text: str) -> Schema:
    try:
        return msgspec.json.decode(data, type=schema)
    except msgspec.ValidationError:  # It is a kind of DecodeError, but the JSON was valid.
        raise
    except msgspec.DecodeError:
        # Python's slower parser takes its own constants, and names the line of any other fault.
        parsed = json.loads(text, parse_constant=_PYTHON_CONSTANTS.get)
        # It also lets half of a surrogate pair through, which no file could hold. This refuses it.
        msgspec.json.encode(parsed)
        return msgspec.convert(parsed, schema)


def _nesting_depth(data: bytes) -> int:
    """How deep the brackets outside strings nest, found without recursing into them."""
    if b"\\" in data:
        # Without escaped backslashes and quotes, every quote starts or ends a string.
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Dropping two adjacent quotes leaves every bracket inside or outside strings, as it was.
    kept = data.translate(None, delete=_ALL_BUT_BRACKETS_AND_QUOTES).replace(b'""', b"")
    marks = np.frombuffer(kept, np.uint8)
    is_quote = marks == ord('"')
    is_in_string = np.logical_xor.accumulate(is_quote) | is_quote
    brackets = marks[~is_in_string]
    is_opening = (brackets == ord("[")) | (brackets == ord("{"))
    steps = np.where(is_opening, np.int8(1), np.int8(-1))
    return int(np.cumsum(steps, dtype=np.int32).max(initial=0))
