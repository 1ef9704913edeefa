"""A user's features, as checked rows of numbers in node order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.energies.values import BY_ID, finite

_SPARSE_BELOW = 0.25  # the share of nonzero entries under which a matrix is like word counts


@dataclass(frozen=True, eq=False)
class Features:
    """The nodes' features, as a method finds them in ``data.features``.

    Parameters
    ----------
    rows : ndarray or csr_array of float32, of shape (n_nodes, n_columns)
        A row for each node, about 1 long. Texts and counts are sparse tf-idf weights, whose
        columns are not the user's. Measurements are dense, standardised columns.
    present : ndarray of bool, of shape (n_nodes,)
        Whether each node has features. Those without have a row of zeros.
    """

    rows: np.ndarray | sp.csr_array
    present: np.ndarray


def parse(features: Any, nodes: pd.Index, ordered: bool) -> Features:
    """From a matrix or texts in node order, or from a DataFrame, Series or mapping by id."""
    features = unwrap(features)
    foreign.refuse_view(features, "features")
    if isinstance(features, str | bytes) or not hasattr(features, "__len__"):
        raise TypeError(
            "features must be a matrix, a DataFrame, or a text for each node, "
            f"not a {type(features).__name__}."
        )
    if isinstance(features, BY_ID):
        owners = features if isinstance(features, Mapping) else features.index
        places = ids.locate(nodes, ids.as_index(owners, "node"))
    else:
        places = _in_order(features, nodes, ordered)
    if not len(places):
        raise ValueError("The features have no rows.")
    numbers, texts = _split(features)
    parts = [] if texts is None else [_tf_idf(_count_words(texts))]
    if numbers is not None:
        parts.append(scaled(_checked(numbers, nodes[places])))
    rows = parts[0] if len(parts) == 1 else sp.hstack(parts, format="csr") * np.float32(0.5**0.5)
    if not np.array_equal(places, np.arange(len(nodes))):
        moves = np.ones(len(places), np.float32), (places, np.arange(len(places)))
        rows = sp.csr_array(moves, (len(nodes), len(places))) @ rows
    if sp.issparse(rows):
        return Features(sp.csr_array(rows), np.diff(rows.indptr) > 0)
    present = np.zeros(len(nodes), bool)
    present[places] = rows.any()
    return Features(rows, present)


def scaled(matrix: Any) -> Any:
    """Tf-idf rows of a matrix that is mostly zeros, and standardised columns of any other."""
    n, width = matrix.shape
    filled = matrix.nnz if sp.issparse(matrix) else np.count_nonzero(matrix)
    if filled < _SPARSE_BELOW * n * width:
        return _tf_idf(sp.csr_array(matrix))
    return standardized(matrix.toarray() if sp.issparse(matrix) else matrix)


def standardized(matrix: np.ndarray) -> np.ndarray:
    """Columns of mean 0 and equal variance, in rows about 1 long. Constant ones become 0."""
    spans = np.ptp(matrix, axis=0)
    rows = ((matrix - matrix.mean(axis=0)) / np.where(spans > 0, spans, np.inf)).astype(np.float32)
    deviations = rows.std(axis=0) * np.count_nonzero(spans) ** 0.5
    return np.divide(rows, deviations, out=rows, where=deviations > 0)


def _in_order(features: Any, nodes: pd.Index, ordered: bool) -> np.ndarray:
    count = features.shape[0] if sp.issparse(features) else len(features)
    if count != len(nodes):
        raise ValueError(
            f"The features have {count:,} rows, but there are {len(nodes):,} nodes. Give a row "
            "for each node, or a DataFrame or Series indexed by node id."
        )
    if not ordered:
        raise ValueError(
            "These features have no ids, and the order of the nodes was never stated. Give a "
            "DataFrame or Series indexed by node id, or build the hypergraph with nodes=."
        )
    return np.arange(count)


def _split(features: Any) -> tuple[Any, list[str] | None]:
    """The numbers and the texts in the features; either may be None."""
    if isinstance(features, Mapping):
        features = list(features.values())
    if isinstance(features, list | tuple):
        features = list(map(unwrap, features))
    if not isinstance(features, pd.DataFrame):
        if getattr(features, "ndim", 1) != 1:
            return features, None
        if not _is_text(column := pd.Series(list(features), dtype=object)):
            return list(features), None
        features = column.to_frame()
    textual = np.array([_is_text(column) for _, column in features.items()], bool)
    words, numbers = features.loc[:, textual].astype(object), features.loc[:, ~textual]
    texts = None
    if textual.any():
        texts = [" ".join(map(str, row)) for row in words.where(words.notna(), "").to_numpy()]
    if numbers.empty:
        return numbers if texts is None else None, texts
    if all(isinstance(kind, pd.SparseDtype) for kind in numbers.dtypes):
        return numbers.sparse.to_coo(), texts
    return numbers.to_numpy(float, na_value=np.nan), texts


def _is_text(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    if column.dtype.kind != "O":
        return False
    return any(isinstance(value, str) for value in column) or bool(column.isna().all())


def _checked(numbers: Any, owners: pd.Index) -> Any:
    """A finite matrix with at least one column."""
    if not sp.issparse(numbers):
        matrix = finite(numbers, "features", owners).reshape(len(owners), -1)
    else:
        matrix = sp.csr_array(numbers.reshape(len(owners), -1), dtype=float, copy=True)
        matrix.check_format()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        if not np.isfinite(matrix.data).all():
            finite(abs(matrix).sum(axis=1), "features", owners)
    if not matrix.shape[1]:
        raise ValueError("The features have no columns.")
    return matrix


def _count_words(texts: list[str]) -> sp.csr_array:
    """1 + log(count) of each word in each text."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(token_pattern=r"\w+", dtype=np.float32)
    # The last text keeps the vocabulary from being empty, which scikit-learn refuses.
    counts = sp.csr_array(counter.fit_transform([*texts, "_"])[:-1])
    counts.data = 1 + np.log(counts.data)
    return counts


def _tf_idf(counts: sp.csr_array) -> sp.csr_array:
    """Unit rows in which rare columns weigh more. A column that one row alone uses is dropped."""
    from sklearn.feature_extraction.text import TfidfTransformer

    # Only the columns in use are numbered, since hashed words may have billions of others.
    columns, _ = ids.factorize(counts.indices)
    n_users = np.bincount(columns, minlength=1)
    counts = sp.csr_array((counts.data, columns, counts.indptr), (counts.shape[0], len(n_users)))
    shared = counts[:, n_users > 1].astype(float, copy=False)
    if shared.nnz:  # scikit-learn refuses a matrix without columns
        shared.data /= np.abs(shared.data).max()  # so that no square overflows
        shared = TfidfTransformer().fit(shared).transform(shared, copy=False)
    return sp.csr_array(shared, dtype=np.float32)
