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
from hypergraph_ssl.learning.methods.names import NAMED as NAMED
from hypergraph_ssl.learning.methods.names import resolve as resolve
from hypergraph_ssl.learning.methods.p_laplace import PLaplace
from hypergraph_ssl.learning.methods.poisson import Poisson
from hypergraph_ssl.learning.methods.properly_weighted import ProperlyWeighted
from hypergraph_ssl.learning.methods.random_walk import RandomWalk
from hypergraph_ssl.learning.methods.sparse_label_propagation import SparseLabelPropagation
from hypergraph_ssl.learning.methods.wnll import WNLL
from hypergraph_ssl.learning.scores import Scores
from hypergraph_ssl.learning.task import Data, Known

__all__ = [
    "HOHL",
    "WNLL",
    "Auto",
    "CenteredKernel",
    "Clique",
    "Data",
    "Features",
    "FractionalLaplace",
    "Known",
    "Laplace",
    "Method",
    "PLaplace",
    "Poisson",
    "ProperlyWeighted",
    "RandomWalk",
    "Scores",
    "SparseLabelPropagation",
]
