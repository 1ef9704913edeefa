"""What a format would leave out of a hypergraph."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.io.text import INTEGER, parse_ids

_PARTS: dict[str, Callable[[Hypergraph], object]] = {
    "hyperedge ids": lambda h: not ids.is_range(h.edges),
    "isolated nodes": lambda h: not h.degrees().all(),
    "empty hyperedges": lambda h: not h.sizes().all(),
    "hyperedge weights": lambda h: (h.weights != 1).any(),
    "node weights": lambda h: (h.node_weights != 1).any(),
    "incidence weights": lambda h: h.by_edge.values is not None,
    "node attributes": lambda h: h._node_table is not None,
    "hyperedge attributes": lambda h: h._edge_table is not None,
    "incidence attributes": lambda h: h._incidence_table is not None,
}


def parts(hypergraph: Hypergraph, *held: str) -> list[str]:
    """What the hypergraph has beside its members and node ids, and beside the ``held`` parts."""
    check_hypergraph(hypergraph)
    return [name for name, present in _PARTS.items() if name not in held and present(hypergraph)]


def refuse(lost: list[str], holder: str, lossy: bool) -> None:
    """Raise if something would be lost and the caller has not agreed to that."""
    if lost and not lossy:
        better = "" if holder == "HIF" else " A HIF file (.hif.json) holds the most."
        raise ValueError(
            f"{holder} cannot hold this hypergraph's {', '.join(lost)}.{better} "
            "To go on without them, use lossy=True or --lossy."
        )


def as_texts(index: pd.Index, kind: str) -> tuple[list[str], list[str]]:
    """Ids as the cells of a text file, and the loss if they would come back as another type."""
    texts = index.tolist()
    if index.dtype.kind == "i":
        return list(map(str, texts)), []
    plain = index.inferred_type == "string"
    texts = texts if plain else list(map(str, texts))
    if not _fit(texts):
        raise ValueError(
            f"A cell cannot hold the {kind} {next(text for text in texts if not _fit([text]))!r}, "
            "which is blank, has outer spaces or spans lines. Write a HIF file (.hif.json), or "
            "relabel it."
        )
    if plain and not all(map(INTEGER.fullmatch, texts)):
        return texts, []
    changed = parse_ids(texts) != index.to_numpy()
    if not changed.any():
        return texts, []
    if (twins := pd.Index(texts).duplicated()).any():
        raise ValueError(
            f"Two {kind}s would both be written {texts[twins.argmax()]}. Write a HIF file "
            "(.hif.json), or relabel one."
        )
    return texts, [f"types of {kind} ids (such as {ids.show(index[changed.argmax()])})"]


def as_numbers(index: pd.Index, first: int) -> np.ndarray | None:
    """The ids, if they are the numbers from ``first`` on without a gap, in any order."""
    if len(index) and (
        index.dtype.kind != "i" or (index.min(), index.max()) != (first, first + len(index) - 1)
    ):
        return None
    return index.to_numpy(np.int64)


def _fit(texts: list[str]) -> bool:
    joined = "".join(texts)
    one_line = not any(mark in joined for mark in "\0\r\n")
    return one_line and all(texts) and list(map(str.strip, texts)) == texts
