"""The kinds of hyperedge, such as authors and keywords, as a hyperedge attribute names them."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph

DEFAULT_ATTRIBUTE = "column"  # `from_table` notes there which column each hyperedge came from


@dataclass(frozen=True, eq=False)
class Kinds:
    """Each hyperedge's position in ``names``, and the weights that the user gave to the kinds."""

    codes: np.ndarray
    names: pd.Index
    given_weights: np.ndarray | None


def find_kinds(hypergraph: Hypergraph | None, attribute: Hashable | None) -> Kinds | None:
    """The kinds, or None if the hyperedges have none. Those without a value form one kind."""
    if attribute is None:
        return None
    table = pd.DataFrame() if hypergraph is None else hypergraph.edge_attributes
    if hypergraph is None or attribute not in table.columns:
        if attribute == DEFAULT_ATTRIBUTE:
            return None
        raise ValueError(
            f"relations must name a hyperedge attribute, but there is no {ids.show(attribute)} "
            f"among {table.columns.tolist()}."
        )
    try:
        codes, values = pd.factorize(table[attribute], use_na_sentinel=False)
    except TypeError:  # values such as lists cannot be hashed
        codes, values = pd.factorize(table[attribute].map(str))
    names = pd.Index(values, name="kind", tupleize_cols=False)
    return Kinds(codes, names, _given_weights(hypergraph, codes, len(names)))


def no_relations() -> pd.Series:
    """The weights of no kinds."""
    return pd.Series([], pd.Index([], name="kind"), float, name="weight")


def _given_weights(hypergraph: Hypergraph, codes: np.ndarray, n_kinds: int) -> np.ndarray | None:
    """Each kind's weight, if the user weighted kinds rather than single hyperedges."""
    weights = np.zeros(n_kinds)
    weights[codes] = hypergraph.weights
    if not np.array_equal(weights[codes], hypergraph.weights):
        return None
    differ = len(np.unique(weights)) > 1
    return weights if differ or hypergraph.metadata.get("links_are_weighted") else None
