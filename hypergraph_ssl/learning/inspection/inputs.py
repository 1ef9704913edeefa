"""What a labelling was made from, for the library's other packages."""

from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.learning.task import Data


def given_data(result: Labelling) -> Data:
    """The data as the user gave it."""
    return result._data


def learnt_affinity(result: Labelling) -> Affinity:
    """What joins the nodes, under any weights that the method learnt for links and features."""
    learnt = result._scores.learnt
    return Affinity.of(result._data) if learnt is None else learnt.affinity
