"""Minimise Σ w_ij |v_i − v_j|^p by Newton's method.

Think of an electrical network. Across an edge, the values have a *difference* t, which drives a
*flux* |t|^(p−2) t and so a *flow* of its weight times that. The energy's gradient is p times the
net flow out of each node. Its Hessian is a graph Laplacian, with each weight times the slope of its
flux. So one Newton step is one call of the quadratic solver.

From the outside in:

============== =========================================================================
`solver`       Solves for p = 2, and from there for each column by itself
`continuation` Moves p in stages to its goal, and for large p goes on to the flat regions
`step`         One damped Newton step
`column`       The conditions on one column of values
`flux`         The flux as a function of the difference, regularised near zero
`edges`        The graph as a list of edges
============== =========================================================================
"""

from hypergraph_ssl.energies.newton.edges import Edges
from hypergraph_ssl.energies.newton.solver import NewtonSolver

__all__ = ["Edges", "NewtonSolver"]
