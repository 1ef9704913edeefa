"""Values as the cells of delimited text, and back."""

import re

import numpy as np
import pandas as pd

from hypergraph_ssl.io.dicts import as_column
from hypergraph_ssl.io.results import escape
from hypergraph_ssl.io.text import INTEGER

_TRUTH = {"True": True, "TRUE": True, "False": False, "FALSE": False}
_SPECIAL = re.compile('^[#%]|["\r\n\t;|,]')


def protect(text: str) -> str:
    """Text that no spreadsheet runs as a formula, and that `restore` gives back exactly."""
    return f"'{text}" if _is_formula(text) else text


def restore(text: str) -> str:
    return text[1:] if text[:1] == "'" and _is_formula(text) else text


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _SPECIAL.search(text) else text


def parse_values(texts: np.ndarray) -> pd.Series:
    """Numbers or truth values if every cell is one as Python prints it, and otherwise text.

    >>> parse_values(np.array(["1", "", "2.5"], object)).tolist()
    [1, None, 2.5]
    """
    codes, distinct = pd.factorize(texts)
    try:
        values = [_value(text) if text else None for text in distinct]
    except ValueError:
        values = [restore(text) or None for text in distinct]
    column = as_column(np.fromiter(values, object, len(values)))
    return column.iloc[codes].reset_index(drop=True)


def _value(text: str) -> bool | int | float:
    if text in _TRUTH:
        return _TRUTH[text]
    if INTEGER.fullmatch(text):
        return int(text)
    if repr(number := float(text)) != text or not np.isfinite(number):
        raise ValueError(text)
    return number


def _is_formula(text: str) -> bool:
    bare = text.lstrip("'")
    return escape(bare) != bare
