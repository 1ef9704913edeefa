"""A key for each paper that depends on the paper alone, not on its file or its place there."""

from collections import Counter
from collections.abc import Mapping
from hashlib import blake2b

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.people import split_name
from hypergraph_ssl.bibliography.texts import letters, title_key


def title_based_key(title: str | None, year: object, authors: list[str]) -> str:
    """The key of a paper without a DOI.

    >>> title_based_key("Ice.", 2020, ["Ken Itō"]) == title_based_key("ICE", "2020", ["Ito K"])
    True
    """
    surname = letters(split_name(authors[0])[0])[:20] if len(authors) > 0 else ""
    return f"{surname or 'anon'}{year or ''}-{_digest(title_key(title or ''))}"


def paper_keys(columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """The DOI, or else a key like "ito2020-3fa9c2d1". Papers that share one get a suffix each."""
    keys = columns["doi"].copy()
    for row in np.flatnonzero(~keys.astype(bool)).tolist():
        keys[row] = title_based_key(*(columns[name][row] for name in ("title", "year", "authors")))

    seen: Counter[str] = Counter()
    details = "title", "authors", "source", "volume", "issue", "pages", "abstract"
    for row in np.flatnonzero(pd.Index(keys, dtype=object).duplicated(keep=False)).tolist():
        key = f"{keys[row]}~{_digest(repr([columns[name][row] for name in details]))}"
        seen[key] += 1
        keys[row] = key if seen[key] == 1 else f"{key}~{seen[key]}"
    return keys


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()
