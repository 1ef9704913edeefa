"""Learning by the clique energy."""

from dataclasses import dataclass

from hypergraph_ssl.learning.methods.laplace import Laplace


@dataclass(frozen=True)
class Clique(Laplace):
    """Minimise the clique energy, with the one-hot labels fixed.

    This is `Laplace` under its name for hypergraphs, since L is the clique expansion's.

    References
    ----------
    Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning on Hypergraphs", equation 2.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([[0, 1, 2], [2, 3], [3, 4, 5]])
    >>> hs.label(H, {0: "a", 5: "b"}, method=Clique()).labels.tolist()
    ['a', 'a', 'a', 'b', 'b', 'b']
    """

    name = "clique"
