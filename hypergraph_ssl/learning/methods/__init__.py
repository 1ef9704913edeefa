"""The labelling methods as objects, for choosing their parameters or writing your own.

A `Method` receives `Data`, which may hold `Features`, and then `Known` labels. It returns `Scores`.
"""

from hypergraph_ssl.learning.features import Features
from hypergraph_ssl.learning.methods.auto import Auto
from hypergraph_ssl.learning.methods.base import Method
from hypergraph_ssl.learning.methods.centered_kernel import CenteredKernel
from hypergraph_ssl.learning.methods.clique import Clique
from hypergraph_ssl.learning.methods.fractional_laplace import FractionalLaplace
from hypergraph_ssl.learning.methods.hohl import HOHL
from hypergraph_ssl.learning.methods.laplace import Laplace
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
from hypergraph_ssl.learning.methods.names import NAMED as NAMED
from hypergraph_ssl.learning.methods.names import resolve as resolve
from hypergraph_ssl.learning.methods.p_laplace import PLaplace
from hypergraph_ssl.learning.methods.poisson import Poisson
from hypergraph_ssl.learning.methods.properly_weighted import ProperlyWeighted
from hypergraph_ssl.learning.methods.random_walk import RandomWalk
from hypergraph_ssl.learning.methods.sparse_label_propagation import SparseLabelPropagation
from hypergraph_ssl.learning.methods.stack import Stack
from hypergraph_ssl.learning.methods.wnll import WNLL
from hypergraph_ssl.learning.scores import Scores
from hypergraph_ssl.learning.task import Data, Known

__all__ = [
    "HOHL",
    "WNLL",
    "Absorption",
    "Auto",
    "BoostedTrees",
    "CenteredKernel",
    "Clique",
    "Compatibility",
    "Consensus",
    "Data",
    "FeatureConsensus",
    "FeatureRidge",
    "Features",
    "FractionalLaplace",
    "Harmonic",
    "HyperedgeRidge",
    "KernelRidge",
    "Known",
    "Laplace",
    "Method",
    "NeighborVote",
    "PLaplace",
    "PointRidge",
    "Poisson",
    "ProperlyWeighted",
    "RandomWalk",
    "Scores",
    "SelfTraining",
    "SparseLabelPropagation",
    "Stack",
]
