"""Eigenmaps: rates, adaptivity and the eigensolver.

All data is generated. Of scikit-learn's three solvers, arpack is the fastest in 2-D, by ten
times at 10,000 points. In 6-D amg is, though it stops short of the tolerance.
"""

import signal
import time
import warnings
from itertools import product

import numpy as np
from sklearn.manifold import SpectralEmbedding
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, timed

PEER_SECONDS = 20
DRAWS = 12  # of the noise, as columns of one fit: they share ε, and each has its own K


def run():
    yield from eigenpairs()
    yield from rates()
    yield from adaptivity()
    yield from manifolds()


def eigenpairs():
    for d, solver in (2, "arpack"), (6, "amg"):
        rng = np.random.default_rng(0)
        hs.spectral_embedding(rng.random((20_000, d)), normalized=True)  # loads the kernels
        G = hs.knn_graph(rng.random((100_000, d)), 10)
        theirs, vectors = peer_embedding(G.adjacency(), solver)
        # arpack ends at the level of rounding whatever its tolerance, so we must too.
        tol = 1e-6 if vectors is None else 1e-12
        ours, found = timed(
            lambda G=G, tol=tol: hs.spectral_embedding(G, 49, normalized=True, tol=tol), 2, 5
        )
        reached = "stopped unfinished" if vectors is None else f"{residual(G, vectors):.0e}"
        yield Row(
            f"50 eigenpairs of 100,000 points in {d}-D",
            ours,
            f"SpectralEmbedding, {solver}",
            theirs,
            target=2,
            note=f"residual {residual(G, found.to_numpy()):.0e}; peer {reached}",
        )


def peer_embedding(adjacency, solver):
    def stop(*_):
        raise TimeoutError

    peer = SpectralEmbedding(
        49, affinity="precomputed", eigen_solver=solver, eigen_tol=1e-6, random_state=0
    )
    signal.signal(signal.SIGALRM, stop)
    signal.alarm(PEER_SECONDS)
    start = time.perf_counter()
    try:
        with warnings.catch_warnings(action="ignore"):
            vectors = peer.fit_transform(adjacency)
    except TimeoutError:
        vectors = None
    signal.alarm(0)
    return time.perf_counter() - start, vectors


def residual(G, embedding):
    vectors = embedding * np.sqrt(G.degrees())[:, None]
    vectors /= np.linalg.norm(vectors, axis=0)
    image = G.laplacian(normalized=True) @ vectors
    return np.linalg.norm(image - vectors * (image * vectors).sum(axis=0), axis=0).max()


def rough_functions(X, s):
    """Cosine series with coefficients ±|k|^−(s + d/2): in every Sobolev space below s, not in s."""
    d, top = X.shape[1], 400 if X.shape[1] == 1 else 60
    k = np.linalg.norm(np.indices([top] * d), axis=0)
    k.flat[0] = np.inf
    signs = np.random.default_rng(0).choice([-1, 1], (DRAWS, *k.shape))
    waves = [np.cos(np.pi * np.outer(x, np.arange(top))) for x in X.T]
    terms = signs * k ** -(s + d / 2)
    return waves[0] @ terms.T if d == 1 else (waves[0] @ terms * waves[1]).sum(axis=2).T


def rates():
    sizes, noise = [250, 500, 1_000, 2_000, 4_000], 0.2
    for s, d in product((1, 2), (1, 2)):
        models = {
            "K by the theorem": hs.EigenmapRegressor(smoothness=s, radius=1 / noise),
            "no argument": hs.EigenmapRegressor(),
        }
        for name, model in models.items():
            rng, errors = np.random.default_rng(0), []
            for n in sizes:
                X = rng.random((n, d))
                truth = rough_functions(X, s)
                model.fit(X, truth + noise * rng.standard_normal(truth.shape))
                errors.append(np.mean((model.fitted_ - truth) ** 2))
            slope, rate = np.polyfit(np.log(sizes), np.log(errors), 1)[0], -2 * s / (2 * s + d)
            yield Row(
                f"Distance of the slope from the minimax rate, s={s}, d={d}, {name}",
                abs(slope - rate),
                unit="",
                at_most=0.15,
                note=f"{slope:.2f} for {rate:.2f}",
            )


def functions(X):
    """Columns of unit variance: four smooth functions, then a kink and a jump."""
    a, b = X[:, 0], X[:, -1]
    columns = np.column_stack(
        [
            a + b**2,
            np.sin(7 * a) * np.cos(2 * b),
            np.exp(-12 * ((a - 0.3) ** 2 + (b - 0.5) ** 2)),
            np.cos(9 * (a + b**2)),
            np.abs(a + b - 0.7),
            a > 0.45,
        ]
    )
    return columns / columns.std(axis=0)


def adaptivity():
    n, rng = 800, np.random.default_rng(1)
    densities = [
        rng.random,
        lambda shape: rng.beta(1, 2, shape),
        lambda shape: rng.beta(4, 4, shape),
    ]
    cases = []
    for d, density, noise in product((1, 2), densities, (0.1, 0.3, 1)):
        X = density((n, d))
        truth = np.tile(functions(X), DRAWS)
        Y = truth + noise * rng.standard_normal(truth.shape)
        model = hs.EigenmapRegressor().fit(X, Y)
        lepski = hs.EigenmapRegressor(eps=model.eps_, rule="lepski").fit(X, Y)
        every = hs.EigenmapRegressor(300, eps=model.eps_).fit(X, Y[:, 0])

        def errors(fit, truth=truth):
            """A row a draw, a column a function."""
            return ((fit - truth) ** 2).mean(axis=0).reshape(DRAWS, -1)

        fit, path = np.zeros(Y.shape), []
        for v in every.eigenvectors_.T:
            fit += np.outer(v, every.weights_ * v @ Y / n)
            path.append(errors(fit))
        chosen = [errors(each.fitted_).mean(axis=0) for each in (model, lepski)]
        cases.append([*chosen, np.mean(path, axis=1).min(0), np.min(path, axis=0).mean(0)])
    default, lepski, fixed, each = np.hstack(cases)
    for name, ratios, limit in [
        ("the best K in hindsight, no argument", default / fixed, 1.5),
        ("the best K for each draw of the noise, no argument", default / each, 1.5),
        ("the best K in hindsight, Lepski's rule", lepski / fixed, None),
    ]:
        note = (
            f"mean of {len(ratios)} cases; {sum(ratios > 1.5)} above 1.5, worst {max(ratios):.2f}"
        )
        yield Row(
            f"Squared error over that of {name}", ratios.mean(), unit="", at_most=limit, note=note
        )


def manifolds():
    n, rng = 1_000, np.random.default_rng(2)
    U = rng.random((2 * n, 2))
    turn, angle, height = 1.5 * np.pi * (1 + 2 * U[:, 0]), 2 * np.pi * U[:, 0], 2 * U[:, 1] - 1
    ring = np.sqrt(1 - height**2)
    sphere = np.column_stack([ring * np.cos(angle), height, ring * np.sin(angle)])
    shapes = {
        "Swiss roll": (
            np.column_stack([turn * np.cos(turn), 21 * U[:, 1], turn * np.sin(turn)]),
            U,
        ),
        "sphere": (sphere, (sphere + 1) / 2),
    }
    for name, (points, coordinates) in shapes.items():
        X = points @ np.linalg.qr(rng.standard_normal((10, 3)))[0].T
        truth, errors = functions(coordinates)[:, :4], []
        for target in truth.T:
            y = target[:n] + 0.3 * rng.standard_normal(n)
            grid = {"n_neighbors": [2, 3, 5, 8, 12, 20, 30, 50], "weights": ["uniform", "distance"]}
            models = hs.EigenmapRegressor(), GridSearchCV(KNeighborsRegressor(), grid)
            errors.append(
                [np.mean((m.fit(X[:n], y).predict(X[n:]) - target[n:]) ** 2) for m in models]
            )
        ours, theirs = np.array(errors).T
        yield Row(
            f"Squared error at new points of a {name} in 10-D",
            ours.mean(),
            "KNeighborsRegressor, cross-validated",
            theirs.mean(),
            target=1,
            unit="",
            note=f"4 functions, the worst ratio {(theirs / ours).min():.1f}x",
        )
