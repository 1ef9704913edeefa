"""The weighted Laplacians against their definition, their special cases and their limit."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import hypergraph_ssl as hs
from hypergraph_ssl.energies.sobolev import estimate_dimension

POINTS = np.random.default_rng(0).random((40, 2)) ** 2
EXPONENTS = [(1, 2, 0), (2, 2, 0), (1.5, 2, 0.5), (1, 1, 0), (0.5, 0, 1), (2, 3, -0.5)]


def kernel_matrix(points, eps):
    t = cdist(points, points) / eps
    return np.exp(-4 * t**2) * (t <= 1) / (len(points) * eps ** points.shape[1])


def definition(points, eps, p, q, r):
    """L, and the weights of its inner product."""
    raw = kernel_matrix(points, eps)
    W = raw / np.outer(raw.sum(axis=1), raw.sum(axis=1)) ** (1 - q / 2)
    rho = raw.sum(axis=1) if q == 1 else W.sum(axis=1) ** (1 / (q - 1))
    L = np.diag(rho ** (1 - p)) @ (np.diag(W.sum(axis=1)) - W) @ np.diag(rho**-r) / eps**2
    return L, rho ** (p - 1 - r)


def test_named_laplacians():
    W = kernel_matrix(POINTS, 0.4)
    d, identity = W.sum(axis=1), np.eye(40)
    named = {
        (1, 2, 0): np.diag(d) - W,
        (2, 2, 0): identity - W / d[:, None],
        (1.5, 2, 0.5): identity - W / np.sqrt(np.outer(d, d)),
    }
    for (p, q, r), expected in named.items():
        found = hs.SobolevEnergy(POINTS, 0.4, p=p, q=q, r=r, dimension=2).laplacian()
        np.testing.assert_allclose(found.toarray() * 0.4**2, expected, atol=1e-12)


@pytest.mark.parametrize(("p", "q", "r"), EXPONENTS)
def test_definition_self_adjointness_and_seminorm(p, q, r):
    L, weights = definition(POINTS, 0.4, p, q, r)
    u, v = np.random.default_rng(1).standard_normal((2, 40))
    values, vectors = np.linalg.eig(L)
    values = np.where(values.real > 1e-9, values.real, 0)
    for s in 1, 2, 1.5:
        energy = hs.SobolevEnergy(POINTS, 0.4, s, p=p, q=q, r=r, dimension=2)
        powered = vectors @ (values**s * np.linalg.solve(vectors, u))
        assert energy(u) == pytest.approx(np.mean(weights * powered.real * u))
    found = energy.laplacian()
    np.testing.assert_allclose(found.toarray(), L, atol=1e-10)
    assert np.mean(energy.weights * (found @ u) * v) == pytest.approx(
        np.mean(energy.weights * u * (found @ v))
    )


@pytest.mark.parametrize(("p", "q", "r"), EXPONENTS)
def test_convergence_on_an_uneven_density(p, q, r):
    """For a kernel with ∫η = 1 and ∫ηt² = 1/7, L f → −(g^q (f / g^r)′)′ / (14 g^p)."""
    x = np.sqrt(1 + 3 * (np.arange(1_500) + 0.5) / 1_500)  # the quantiles of g on [1, 2]
    g, inner = 2 * x / 3, np.abs(x - 1.5) < 0.15
    flux = g**q * np.gradient(np.sin(4 * x) / g**r, x)
    limit = -np.gradient(flux, x) / (14 * g**p)
    errors = []
    for eps in 0.11, 0.04:
        energy = hs.SobolevEnergy(
            x[:, None], eps, p=p, q=q, r=r, dimension=1, kernel=lambda t: 15 / 16 * (1 - t**2) ** 2
        )
        found = energy.laplacian() @ np.sin(4 * x)
        errors.append(np.abs(found - limit)[inner].max() / np.abs(limit[inner]).max())
    assert errors[1] < min(errors[0] / 4, 0.005)


def test_minimize_by_id():
    points = pd.DataFrame(POINTS, [f"p{i}" for i in range(40)])
    L, weights = definition(POINTS, 0.6, 2, 2, 0.5)
    A = weights[:, None] * L @ L
    energy = hs.SobolevEnergy(points, 0.6, 2, p=2, r=0.5)
    found = hs.minimize(energy, {"p0": 1, "p1": -1}).values
    np.testing.assert_allclose(
        found[2:], np.linalg.solve(A[2:, 2:], A[2:, 1] - A[2:, 0]), atol=1e-6
    )


@pytest.mark.parametrize("d", [1, 2, 3])
def test_dimension_with_repeated_points(d):
    rng = np.random.default_rng(0)
    points = rng.random((600, d)) @ np.linalg.qr(rng.standard_normal((10, d)))[0].T
    assert estimate_dimension(np.repeat(points, 3, axis=0)) == d


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"p": 2, "q": 1 + 1e-9}, "overflow"),
        ({"p": np.nan}, "finite"),
        ({"smoothness": 0}, "smoothness"),
        ({"kernel": lambda t: t}, "positive at 0"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        hs.SobolevEnergy(POINTS, 0.4, **options)
