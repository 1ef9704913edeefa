"""The compiled kernels, against numpy and scipy."""

import numpy as np
import pytest
import scipy.sparse as sp

import hypergraph_ssl as hs
from hypergraph_ssl.solvers import blocks, rows, threads
from hypergraph_ssl.solvers.rows import Rows
from tests.helpers import random_hypergraph


@pytest.fixture(params=["plain", "compiled", "threaded and prefetching"], autouse=True)
def mode(request, monkeypatch):
    monkeypatch.setattr(blocks, "is_compiled", lambda _: request.param != "plain")
    if request.param.startswith("threaded"):
        monkeypatch.setattr(blocks, "_parts", lambda _: 3)
        monkeypatch.setattr(blocks, "_CACHE_BYTES", 0)


@pytest.mark.parametrize(("width", "dtype"), [(1, np.float64), (2, np.float32), (16, np.float32)])
def test_block_arithmetic(width, dtype):
    rng = np.random.default_rng(0)
    A = sp.random_array((700, 700), density=0.005, format="csr", random_state=rng)
    x, y, p, q = (blocks.pad(rng.random((700, width)), dtype) for _ in range(4))
    d, b = rng.random(700), rng.random(width)
    matrix, D = Rows.from_csr(A), d[:, None]
    pairs = [
        (blocks.product(matrix, y), A @ y),
        (blocks.product(matrix.with_values(None), y, d), D * ((A != 0) @ y)),
        (blocks.product(matrix, y, d, x), D * x - A @ y),
        (blocks.combine(x, b, y, factors=d), D * x + b * y),
        (blocks.dots(x, y), (x * y).sum(axis=0)),
    ]
    moved, lowered = x + b * p, y - b * q
    pairs += [(blocks.descend(x, p, y, q, b, d), d @ lowered**2), (x, moved), (y, lowered)]
    for found, expected in pairs:
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5)


def test_groups():
    rng = np.random.default_rng(0)
    x, d, groups = rng.random((50, 2)), rng.random(50), rng.integers(0, 4, 50, np.int32)
    expected = np.array([np.linalg.norm((d[:, None] * x)[groups == g], axis=0) for g in range(4)])
    np.testing.assert_allclose(blocks.norms(x, d, groups, 4), expected)
    scaled = x * expected[groups]
    blocks.rescale(x, expected, groups)
    np.testing.assert_allclose(x, scaled)


def test_components():
    A = sp.random_array((300, 300), density=0.003, format="csr", random_state=0)
    expected = sp.csgraph.connected_components(A, directed=False)[1]
    assert (blocks.components(Rows.from_csr(A), square=True) == expected).all()
    expected = sp.csgraph.connected_components(A.T @ A, directed=False)[1]
    assert (blocks.components(Rows.from_csr(A)) == expected).all()


def test_indexes_widen_past_32_bits(monkeypatch):
    wide = Rows(np.array([0, 2]), np.array([1, 2**31 + 5]), None, 2**32)
    assert wide.take(np.array([0, 0])).indices.tolist() == [1, 2**31 + 5] * 2
    assert threads.balanced(np.array([0, 2**31, 2**32]), 2) == [0, 1, 2]
    monkeypatch.setattr(rows, "index_type", lambda *_: np.int64)
    matrix = Rows.from_csr(sp.csr_array([[0.0, 2], [3, 4]]))
    assert matrix.indices.dtype == np.int64
    assert blocks.product(matrix, np.array([[1.0], [10]])).tolist() == [[20], [43]]


def test_a_block_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match="rows"):
        blocks.product(Rows.from_csr(sp.eye_array(3, format="csr")), np.ones((2, 1)))


def test_an_expansion_lists_its_pairs_in_one_order():
    H = random_hypergraph(0, n=40, m=30)[0]
    pairs = list(hs.to_networkx(H.clique_expansion()).edges)
    assert pairs == sorted(pairs)
