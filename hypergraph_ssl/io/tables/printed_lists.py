"""Cells that hold a list as Python prints it, which is how pandas writes one to a CSV file.

`ast.literal_eval` would not do: numpy prints "['a' 'b']", which it reads as the one item "ab".
"""

import re
from collections.abc import Sequence

from hypergraph_ssl.io.tables.cells import cell_text
from hypergraph_ssl.io.tables.votes import CellCounts, is_majority

_HEX = "[0-9a-f]"
_ESCAPE = rf"""\\(?:[\\'"nrt]|x{_HEX}{{2}}|u(?!d[89a-f]){_HEX}{{4}}|U000{_HEX}{{5}})"""
_STRING = rf"""'(?:[^'\\]++|{_ESCAPE})*+'|"(?:[^"\\]++|{_ESCAPE})*+\""""
_NUMBER = r"-?[0-9]+(?:\.[0-9]*)?(?:e[-+][0-9]+)?"
_MISSING = ("None", "nan", "<NA>")
_VALUE = "|".join([_STRING, _NUMBER, *_MISSING])

# Within a list, numpy's own scalars are printed like np.int64(7).
_NUMPY_TYPE = r"(?:np\.\w+\()?"
_AFTER_ITEM = r"\)?(?:,\s*|\s+|(?=\]))"
_ITEM = re.compile(rf"{_NUMPY_TYPE}({_VALUE})")
_LIST = re.compile(rf"\s*\[\s*(?:{_NUMPY_TYPE}(?:{_VALUE}){_AFTER_ITEM})*+\]\s*")


def find_printed_lists(cells: CellCounts) -> dict[str, Sequence[str]]:
    """The items of each cell that is a printed list; nothing unless most rows hold one.

    >>> find_printed_lists({"['a, b', 7]": 2, "c": 1})
    {"['a, b', 7]": ['a, b', '7']}
    """
    printed = list(filter(_LIST.fullmatch, cells))
    if not is_majority(sum(cells[cell] for cell in printed), sum(cells.values())):
        return {}
    return {cell: list(map(_item_text, _ITEM.findall(cell))) for cell in printed}


def _item_text(item: str) -> str:
    """The text that the item would have in a real list."""
    if item.startswith(("'", '"')):
        inside = item[1:-1]
        # The codec that undoes escapes takes Latin-1, so other characters are escaped for it.
        return inside.encode("latin-1", "backslashreplace").decode("unicode_escape")
    if item in _MISSING:
        return ""
    is_integer = item.removeprefix("-").isdigit()
    return item if is_integer else cell_text(float(item))
