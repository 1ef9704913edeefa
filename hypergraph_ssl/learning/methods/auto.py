"""The default method: a preset of the stack."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.learning.methods.base import Method
from hypergraph_ssl.learning.methods.members.absorption import Absorption
from hypergraph_ssl.learning.methods.members.boosted_trees import BoostedTrees
from hypergraph_ssl.learning.methods.members.compatibility import Compatibility
from hypergraph_ssl.learning.methods.members.consensus import Consensus
from hypergraph_ssl.learning.methods.members.feature_consensus import FeatureConsensus
from hypergraph_ssl.learning.methods.members.feature_ridge import FeatureRidge
from hypergraph_ssl.learning.methods.members.harmonic import Harmonic
from hypergraph_ssl.learning.methods.members.hyperedge_ridge import HyperedgeRidge
from hypergraph_ssl.learning.methods.members.kernel_ridge import KernelRidge
from hypergraph_ssl.learning.methods.members.neighbor_vote import NeighborVote
from hypergraph_ssl.learning.methods.members.point_ridge import PointRidge
from hypergraph_ssl.learning.methods.members.self_training import SelfTraining
from hypergraph_ssl.learning.methods.stack import Stack, StackScorer
from hypergraph_ssl.learning.randomness import sklearn_seed
from hypergraph_ssl.learning.task import Data, with_seed

_MEMBERS = (
    Consensus(),
    NeighborVote(),
    Harmonic(),
    Absorption(),
    HyperedgeRidge(),
    PointRidge(),
    KernelRidge(),
    FeatureConsensus(),
    FeatureRidge(),
    SelfTraining(),
    Compatibility(),
    BoostedTrees(),
)


@dataclass(frozen=True)
class Auto(Stack):
    """The default of `label`: a `Stack` of a few quick members, which needs no tuning.

    Parameters
    ----------
    random_state : int, numpy Generator or None, optional
        The seed for the principal components and for the approximate search for
        neighbours. By default, that of the call.

    Attributes
    ----------
    members : tuple of Method
        To add one of your own, use ``Stack([*Auto().members, yours])``.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=Auto(random_state=1)).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    members: Sequence[Method] = field(default=_MEMBERS, init=False, repr=False)
    random_state: RandomState = None
    name = "auto"
    uses_features = True

    def prepare(self, data: Data, solves: int = 1) -> StackScorer:
        if self.random_state is not None:
            data = with_seed(data, sklearn_seed(self.random_state))
        return super().prepare(data, solves)
