"""Scoring every node by its likeness to the known members of one class.

Known members pull the scores up and the other labelled nodes push them down, but only a little.
Those were read because they looked like members, so most of what they have is still a good sign.
"""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.linalg import lsqr

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import Labels
from hypergraph_ssl.core import ids
from hypergraph_ssl.learning.affinity import Affinity, typical_degree
from hypergraph_ssl.learning.features import scaled
from hypergraph_ssl.learning.randomness import in_id_order
from hypergraph_ssl.learning.smoothing import smooth
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian, Laplacian
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

# From the labelled rows, and whether each is a member, to a score for every row.
Ranker = Callable[[np.ndarray, np.ndarray], np.ndarray]

_OTHERS_WEIGHT = 0.1  # of the labelled nodes that are not members, beside the members' 1
_LINKS_WEIGHT = 0.2  # in the likeness of two nodes, beside their words' 1
_SHARE_FROM_LINKS = 0.3  # of a score
_PENALTY = 0.5  # beside the weight of 1 that each member has
_PULL_TO_ZERO = 0.3  # of a typical degree; it limits how far a label's effect reaches
_TOLERANCE = 1e-6
_DECIMALS = 9  # of a score; further ones are rounding, and must not decide a tie


def parse_members(labels: Labels, find: Hashable, nodes: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """The labelled rows, and whether each is of the class ``find``."""
    known = Known.parse(labels, nodes)
    find = unwrap(find)
    if not isinstance(find, Hashable):
        raise TypeError(f"find must be one class, not a {type(find).__name__}.")
    is_wanted = np.array([find is not pd.NA and name == find for name in known.classes])
    if not is_wanted.any():
        shown = ", ".join(map(ids.show, known.classes[:10]))
        raise ValueError(
            f"No node is labelled {ids.show(find)}, so there is nothing to look for. Label at "
            f"least one member of that class. The labels so far: {shown}."
        )
    return known.rows, is_wanted[known.codes]


def prepare_ranker(data: Data) -> Ranker:
    """A regression if the nodes have words or other counts, and otherwise a diffusion."""
    if data.features is not None and len(data.features.present) != len(data.nodes):
        raise ValueError("These Features were read for other nodes than this data's.")
    affinity = Affinity.of(data)
    if data.features is not None and sp.issparse(data.features.rows):
        return _regression_with_links(data.features.rows, affinity)
    if data.features is None and sp.issparse(data.points):
        counts = scaled(data.points)
        if sp.issparse(counts):
            return partial(_regress, counts)
    return partial(_diffuse, QuadraticSolver(affinity.operator))


def best_first(scores: np.ndarray, data: Data) -> np.ndarray:
    """All rows by falling score. Ties fall at random, alike in any order of the nodes."""
    draws = np.random.default_rng(data.seed).random(len(scores))
    return np.lexsort((in_id_order(draws, data.nodes), -scores.round(_DECIMALS)))


def _regression_with_links(words: sp.csr_array, affinity: Affinity) -> Ranker:
    """The links are further columns, and each node then takes some of its neighbours' scores."""
    links = _unit_rows(_link_columns(affinity.original))
    matrix = sp.hstack([words, _LINKS_WEIGHT**0.5 * links], format="csr")

    def rank(rows: np.ndarray, is_member: np.ndarray) -> np.ndarray:
        scores = _regress(matrix, rows, is_member)
        return smooth(affinity.structure, scores[:, None], _SHARE_FROM_LINKS, steps=1)[:, 0]

    return rank


def _link_columns(laplacian: Laplacian) -> sp.csr_array:
    """A column for each hyperedge, or each node's neighbourhood. Small ones count for more."""
    if isinstance(laplacian, CliqueLaplacian):
        groups = laplacian.cliques.to_scipy()
        weights = laplacian.weights * laplacian.cliques.lengths()  # as the user gave them
    else:
        links = laplacian.adjacency()
        groups = links + sp.diags_array(links.max(axis=1).toarray().ravel())
        weights = np.ones(laplacian.size)
    sizes = np.maximum(np.diff(groups.indptr), 1)
    factors = np.sqrt(weights) * np.log1p(laplacian.size / sizes)
    return sp.csr_array(groups.T * factors)


def _unit_rows(matrix: sp.csr_array) -> sp.csr_array:
    matrix = matrix / matrix.data.max(initial=1e-300)  # so that no square overflows
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    scales = sp.diags_array(1 / np.where(lengths > 0, lengths, 1))
    return sp.csr_array(scales @ matrix, dtype=np.float32)


def _regress(matrix: sp.csr_array, rows: np.ndarray, is_member: np.ndarray) -> np.ndarray:
    """Weighted ridge regression on the targets ±1, without an intercept."""
    n_members, n_others = is_member.sum(), (~is_member).sum()
    weights = np.where(is_member, 1, _OTHERS_WEIGHT * n_members / max(n_others, 1))
    roots = np.sqrt(weights)
    inputs = sp.diags_array(roots) @ matrix[rows]
    targets = np.where(is_member, roots, -roots)
    slopes = lsqr(inputs, targets, damp=_PENALTY**0.5, atol=_TOLERANCE, btol=_TOLERANCE)[0]
    return matrix @ slopes


def _diffuse(solver: QuadraticSolver, rows: np.ndarray, is_member: np.ndarray) -> np.ndarray:
    """The smoothest scores on the graph that keep the labels' values and fade away from them."""
    size = solver.operator.size
    fixed = Fixed(rows, np.where(is_member, 1, -_OTHERS_WEIGHT)[:, None])
    ridge = _PULL_TO_ZERO * typical_degree(solver.operator)
    pull_to_zero = Soft(np.arange(size), np.zeros((size, 1)), ridge)
    return solver.solve(Problem(fixed, pull_to_zero), Settings(_TOLERANCE)).values[:, 0]
