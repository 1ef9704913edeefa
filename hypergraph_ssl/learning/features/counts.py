"""Counts of words or of other items, as tf-idf weights."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.learning.features.blocks import Block, joint_weight


def read_counts(counts: sp.csr_array, names: pd.Index, reading: str) -> Block:
    """Unit rows in which rare columns weigh more. A column that one row alone uses is dropped."""
    from sklearn.feature_extraction.text import TfidfTransformer

    is_shared = np.bincount(counts.indices, minlength=counts.shape[1]) > 1
    shared = counts[:, is_shared]
    present = np.diff(shared.indptr) > 0
    weight = 0.0
    if shared.nnz:  # scikit-learn refuses a matrix without columns
        shared.data /= np.abs(shared.data).max()  # so that no square overflows
        documents = shared if present.all() else shared[present]  # a blank is as a row left out
        shared = TfidfTransformer().fit(documents).transform(shared, copy=False)
        weight = joint_weight(shared.nnz / present.sum())
    rows = sp.csr_array(shared, dtype=np.float32)
    sources = np.zeros(rows.shape[1], int)
    return Block(rows, names[is_shared], sources, present, weight, f"{reading} ({len(sources):,})")
