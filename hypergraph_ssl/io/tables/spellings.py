"""Merging the spellings of one value, such as "Physics" and " physics"."""

from collections.abc import Callable

import numpy as np

from hypergraph_ssl.core.ids import first_seen
from hypergraph_ssl.io.tables.columns import tidy


def merge_spellings(texts: np.ndarray, key: Callable[[str], str]) -> tuple[np.ndarray, np.ndarray]:
    """Group the texts that have the same key, and number the groups as they are first seen.

    Returns each text's number, and each group's name: its commonest spelling, with tidy spacing.

    >>> codes, names = merge_spellings(np.array(["art", "Law", "ART ", "ART"], object), str.lower)
    >>> codes.tolist(), names.tolist()
    ([0, 1, 0, 0], ['ART', 'Law'])
    """
    # Each step works on the distinct results of the last, of which there are ever fewer.
    written_codes, written = first_seen(texts)
    spelling_of_written, spellings = first_seen(_mapped(tidy, written))
    group_of_spelling, _ = first_seen(_mapped(key, spellings))
    spelling_codes = spelling_of_written[written_codes]

    by_group_then_count = np.lexsort((-np.bincount(spelling_codes), group_of_spelling))
    starts_group = np.diff(group_of_spelling[by_group_then_count], prepend=-1) > 0
    commonest = by_group_then_count[starts_group]
    return group_of_spelling[spelling_codes], spellings[commonest]


def _mapped(function: Callable[[str], str], texts: np.ndarray) -> np.ndarray:
    return np.fromiter(map(function, texts), object, len(texts))
