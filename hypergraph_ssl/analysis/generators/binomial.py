"""The random hypergraph in which each set of nodes is a hyperedge with a given probability."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import chain, combinations, compress
from numbers import Real

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.limits import MAX_ENTRIES, check_entries
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.analysis.generators.independent import uniform_hyperedges
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr

# Choosing k of at least 2k nodes gives over 2**k sets. From this k on, even the least positive
# float as a probability passes the size limit, so the slow exact count is not needed.
_LARGEST_COUNTED_SIZE = 1_200


def erdos_renyi(
    n_nodes: int, probabilities: Mapping[int, float] | pd.Series, random_state: RandomState = None
) -> Hypergraph:
    """Each set of nodes is a hyperedge independently, with the probability for its size.

    No hyperedge repeats. The time follows the size of the result, however many sets there are.

    Parameters
    ----------
    n_nodes : int
        The number of nodes.
    probabilities : mapping or Series of int to float
        The probability for each size, which is a number of nodes. Other sizes do not occur.
        Size k has ``probabilities[k] * math.comb(n_nodes, k)`` hyperedges on average.
    random_state : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    Hypergraph
        On the nodes 0, 1, 2, ..., with the hyperedges in order of size, and then of members.

    Raises
    ------
    ValueError
        If over 300 million memberships are expected.

    See Also
    --------
    random_hypergraph : With a given number of hyperedges.

    Examples
    --------
    >>> H = erdos_renyi(10, {2: 1, 3: 0.1}, random_state=0)
    >>> int((H.sizes() == 2).sum())
    45
    """
    n_nodes = check_count(n_nodes, "n_nodes", 0)
    check_entries(n_nodes, "The hypergraph", "Ask for fewer nodes.")
    by_size = _checked_probabilities(probabilities, n_nodes)
    rng = np.random.default_rng(random_state)
    blocks = [_draw_sets(n_nodes, size, probability, rng) for size, probability in by_size.items()]
    sizes = np.repeat(np.array(list(by_size), np.int64), [len(block) for block in blocks])
    members = np.concatenate([np.empty(0, index_type(n_nodes)), *blocks], axis=None)
    by_edge = CSR.from_lengths(sizes, members, None, n_nodes)
    return hypergraph_from_csr(by_edge, pd.RangeIndex(n_nodes), pd.RangeIndex(len(sizes)))


def _checked_probabilities(probabilities: object, n_nodes: int) -> dict[int, float]:
    """The sizes that can occur, ascending, with their probabilities."""
    if not isinstance(probabilities, Mapping | pd.Series):
        raise TypeError(
            "probabilities must map each size to its probability, as in {2: 0.1, 3: 0.01}, "
            f"and not be a {type(probabilities).__name__}."
        )
    given: dict[int, float] = {}
    for key, value in probabilities.items():
        size = check_count(key, "Each size")
        probability = unwrap(value)
        if size in given:
            raise ValueError(f"Size {size} is given two probabilities.")
        if not isinstance(probability, Real):
            raise TypeError(f"The probability for size {size} must be a number, not {value!r}.")
        if not 0 <= float(probability) <= 1:
            raise ValueError(
                f"The probability for size {size} must lie between 0 and 1, not {probability}."
            )
        given[size] = float(probability)
    by_size = {size: given[size] for size in sorted(given) if size <= n_nodes and given[size] > 0}
    _check_expected_memberships(n_nodes, by_size)
    return by_size


def _check_expected_memberships(n_nodes: int, by_size: dict[int, float]) -> None:
    expected = Fraction(0)  # A float would overflow.
    for size, probability in by_size.items():
        n_sets = math.comb(n_nodes, min(size, n_nodes - size, _LARGEST_COUNTED_SIZE))
        expected += size * n_sets * Fraction(probability)
        if expected > MAX_ENTRIES:
            raise ValueError(
                f"With probability {probability:g} for each set of {size:,} of {n_nodes:,} nodes, "
                f"the expected memberships pass the limit of {MAX_ENTRIES:,}. Lower the "
                "probability, or give random_hypergraph a number of hyperedges."
            )


def _draw_sets(n_nodes: int, size: int, probability: float, rng: np.random.Generator) -> np.ndarray:
    """A row for each chosen set of one size, in lexicographic order."""
    n_sets = math.comb(n_nodes, size)
    if probability > 0.5:  # Most sets are chosen, so listing them all wastes little.
        is_chosen = rng.random(n_sets) < probability
        chosen = compress(combinations(range(n_nodes), size), is_chosen)
        return np.fromiter(chain.from_iterable(chosen), index_type(n_nodes)).reshape(-1, size)
    # A Poisson number of uniform draws hits each set independently, a Poisson number of times.
    # At this rate a set is missed with probability exp(-rate), which is 1 - probability.
    rate = -math.log1p(-probability)
    n_draws = rng.poisson(float(n_sets * Fraction(rate)))
    draws = uniform_hyperedges(n_nodes, np.full(n_draws, size), rng)
    return _distinct_rows(draws.indices.reshape(-1, size))


def _distinct_rows(rows: np.ndarray) -> np.ndarray:
    """``np.unique(rows, axis=0)`` for integers that are not negative, several times as fast."""
    big_endian = rows.astype(rows.dtype.newbyteorder(">"))  # Its bytes sort as its numbers do.
    as_bytes = big_endian.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    return np.unique(as_bytes).view(big_endian.dtype).reshape(-1, rows.shape[1]).astype(rows.dtype)
