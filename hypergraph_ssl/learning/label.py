"""Label all nodes from a few."""

from contextlib import ExitStack
from typing import Any

from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.learning import priors as class_priors
from hypergraph_ssl.learning.auto import Auto
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.learning.method import Method
from hypergraph_ssl.learning.methods import resolve
from hypergraph_ssl.learning.task import Data, Known


def label(
    data: Any,
    labels: Any,
    features: Any = None,
    method: str | Method | BaseEnergy = "auto",
    *,
    priors: Any = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> Labelling:
    """Label a hypergraph, a graph or points from a few known labels.

    Parameters
    ----------
    data
        A `Hypergraph`, a `Graph`, or points: an array, a sparse matrix or a DataFrame.
    labels
        A mapping or Series from node id to class. None and NaN mean unknown.
    features
        A dense or sparse matrix or a list of texts, in node order; or a DataFrame, Series or
        mapping by node id, which may leave nodes out.
    method
        "auto", another method's name or object (see `methods`), or any energy.
    priors
        A mapping from class to its share among the unlabelled nodes, if that is known.
    random_state
        The seed of "auto".
    n_jobs
        joblib workers that share the classes, in blocks of 16. Each solve is threaded anyway.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["ann", "bo"], ["bo", "cy"], ["cy", "di"]])
    >>> label(H, {"ann": "biology", "di": "physics"}).labels["cy"]
    'physics'
    """
    method = choose(method, features, random_state)
    data = Data(data, features)
    known = Known.parse(labels, data.nodes)
    shares = None if priors is None else class_priors.parse(priors, known.classes)
    with ExitStack() as context:
        if n_jobs is not None:
            import joblib

            context.enter_context(joblib.parallel_config(n_jobs=n_jobs))
        scores = method.prepare(data)(known)
    if shares is not None:
        scores = class_priors.impose(shares, known, scores)
    return Labelling(data.nodes, known, scores, method.name)


def choose(method: str | Method | BaseEnergy, features: Any, random_state: Any) -> Method:
    """The method that these arguments ask for."""
    chosen = resolve(method)
    if features is not None and not chosen.uses_features:
        raise ValueError(
            f"The method {chosen.name!r} uses structure alone: leave out features, or use 'auto'."
        )
    return Auto(random_state) if isinstance(method, str) and isinstance(chosen, Auto) else chosen
