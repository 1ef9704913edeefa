"""The backends and the other kernels, against numpy and scipy."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

import hypergraph_ssl as hs
from hypergraph_ssl._sparse import csr
from hypergraph_ssl._sparse.backends import BACKENDS
from hypergraph_ssl._sparse.components import column_components, graph_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._sparse.gram import gram, gram_entries_bound
from hypergraph_ssl._utils import threads
from tests.helpers import random_hypergraph


@pytest.fixture(params=["numpy", "numba"])
def backend(request):
    return BACKENDS[request.param]


@pytest.mark.parametrize(
    ("n", "width", "dtype"),
    [(700, 1, np.float64), (700, 2, np.float32), (700, 16, np.float32), (60_000, 16, np.float32)],
)
def test_block_arithmetic(backend, n, width, dtype):
    """The largest case is threaded and prefetched."""
    rng = np.random.default_rng(0)
    A = sp.csr_array((rng.random(3 * n), tuple(rng.integers(n, size=(2, 3 * n)))), (n, n))
    x, y, p, q = (backend.pad(rng.random((n, width)), dtype) for _ in range(4))
    d, b = rng.random(n), rng.random(width)
    matrix, D = CSR.from_scipy(A), d[:, None]
    pairs = [
        (backend.product(matrix, y), A @ y),
        (backend.product(matrix.with_values(None), y, d), D * ((A != 0) @ y)),
        (backend.subtract_product(d, x, matrix, y), D * x - A @ y),
        (backend.combine(x, b, y, row_scales=d), D * x + b * y),
        (backend.scale_rows(x, d), D * x),
        (backend.dots(x, y), (x * y).sum(axis=0, dtype=float)),
    ]
    moved, lowered = x + b * p, y - b * q
    pairs += [(backend.cg_update(x, p, y, q, b, d), d @ lowered**2), (x, moved), (y, lowered)]
    for found, expected in pairs:
        assert_allclose(found, expected, rtol=1e-5, atol=1e-5)


def test_groups(backend):
    rng = np.random.default_rng(0)
    x, d, groups = rng.random((50, 2)), rng.random(50), rng.integers(0, 4, 50, np.int32)
    expected = np.array([np.linalg.norm((d[:, None] * x)[groups == g], axis=0) for g in range(4)])
    assert_allclose(backend.group_norms(x, d, groups, 4), expected)
    scaled = x * expected[groups]
    backend.scale_groups(x, expected, groups)
    assert_allclose(x, scaled)


@pytest.mark.parametrize("lower", [False, True])
def test_triangular_solves(backend, lower):
    rng = np.random.default_rng(0)
    A = (np.tril if lower else np.triu)(rng.random((9, 9))) + np.eye(9)
    x = rng.random((9, 2))
    expected = np.linalg.solve(A, x)
    backend.solve_triangular(CSR.from_scipy(sp.csr_array(A)), A.diagonal().copy(), x, lower)
    assert_allclose(x, expected)


def test_components(both_forms):
    A = sp.random_array((3_000, 3_000), density=0.0005, format="csr", random_state=0)
    expected = sp.csgraph.connected_components(A, directed=False)[1]
    assert_array_equal(graph_components(CSR.from_scipy(A)), expected)
    expected = sp.csgraph.connected_components(A.T @ A, directed=False)[1]
    assert_array_equal(column_components(CSR.from_scipy(A)), expected)


@pytest.mark.parametrize("min_shared", [1, 3])
def test_gram(both_forms, min_shared):
    rng = np.random.default_rng(0)
    B, weights = rng.random((90, 60)) * (rng.random((90, 60)) < 0.15), rng.random(60)
    kept = ((B > 0) @ (B > 0).T.astype(int) >= min_shared) & ~np.eye(90, dtype=bool)
    matrix = CSR.from_scipy(sp.csr_array(B))
    found = gram(matrix, matrix.transposed(), weights, min_shared)
    assert_allclose(found.toarray(), (B * weights) @ B.T * kept)
    assert_array_equal(found.indices, np.nonzero(kept)[1])
    assert_array_equal(gram(matrix, matrix.transposed(), None, min_shared).toarray(), kept)
    assert kept.sum() <= gram_entries_bound(matrix, matrix.transposed()) <= 90 * 89


def test_an_expansion_lists_its_pairs_in_one_order(both_forms):
    H = random_hypergraph(0, n=400, m=900)[0]
    pairs = list(hs.to_networkx(H.clique_expansion()).edges)
    assert pairs == sorted(pairs)


def test_indexes_widen_past_32_bits(backend, monkeypatch):
    wide = CSR(np.array([0, 2]), np.array([1, 2**31 + 5]), None, 2**32)
    assert wide.take(np.array([0, 0])).indices.tolist() == [1, 2**31 + 5] * 2
    assert threads.balanced_bounds(np.array([0, 2**31, 2**32]), 2) == [0, 1, 2]
    monkeypatch.setattr(csr, "index_type", lambda *_: np.int64)
    matrix = CSR.from_scipy(sp.csr_array([[0.0, 2], [3, 4]]))
    assert matrix.indices.dtype == np.int64
    assert backend.product(matrix, np.array([[1.0], [10]])).tolist() == [[20], [43]]


def test_a_block_of_the_wrong_size_is_refused(backend):
    with pytest.raises(ValueError, match=r"rows|dimension mismatch"):
        backend.product(CSR.from_scipy(sp.eye_array(3, format="csr")), np.ones((2, 1)))
