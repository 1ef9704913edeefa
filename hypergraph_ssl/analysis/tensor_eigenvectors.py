"""H- and Z-eigenvectors of an adjacency tensor A of order r, which has no isolated node."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, bicgstab
from scipy.special import logsumexp

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl.analysis.fixed_point import fixed_point
from hypergraph_ssl.analysis.perron import projected_ones
from hypergraph_ssl.analysis.tensor import AdjacencyTensor
from hypergraph_ssl.solvers.errors import ConvergenceError

_MAX_NEWTON_STEPS = 300
_MAX_KRYLOV_STEPS = 5_000
_KRYLOV_TOLERANCE = 1e-2  # Newton's steps need be no more exact than their Jacobian is.
_DAMPING = 0.1  # No step changes the logarithm of a score by more than one over this.
_MIN_SPREAD = 1e-11  # Rounding can keep the spread from falling further.
_LOG_NEGLIGIBLE = np.log(1e-20)  # A hyperedge that adds less, beside a Z-eigenvalue, is skipped.


def h_eigenvector(tensor: AdjacencyTensor, tol: float) -> np.ndarray:
    """The x ≥ 0 with A xʳ⁻¹ = λ xʳ⁻¹, entry by entry, for the largest λ.

    The power method crawls where hubs nearly tie, so this is a damped Newton's method.
    """
    components = column_components(tensor.members)
    ratios = _Ratios(tensor, np.zeros(len(components)), components)
    for _ in range(_MAX_NEWTON_STEPS):
        if ratios.spread <= max(tol, _MIN_SPREAD):
            x = np.exp(ratios.log_x)
            return projected_ones(x, components, ratios.may_lead)
        ratios = _Ratios(tensor, ratios.log_x + ratios.newton_step(), components)
    raise ConvergenceError("The H-eigenvector did not settle. Raise tol, or use kind='clique'.")


class _Ratios:
    """The logarithms of the ratios (A xʳ⁻¹)ᵢ / xᵢʳ⁻¹, which are all equal at an H-eigenvector.

    A component's eigenvalue lies between its least and its greatest ratio (Collatz and Wielandt).

    Attributes
    ----------
    may_lead
        For each component, whether those bounds allow it to have the largest eigenvalue.
    spread
        The widest gap between the bounds of such a component.
    """

    def __init__(self, tensor: AdjacencyTensor, log_x: np.ndarray, components: np.ndarray) -> None:
        self.order = tensor.order
        self.components = components
        self.log_x = log_x - _largest(log_x, components)[components]
        terms = tensor.terms(self.log_x)
        self.by_edge = terms.multiplicities
        self.by_node = self.by_edge.transposed()

        # Each node's terms are summed in the unit of its largest one.
        nodes = self.by_node.entry_rows()
        log_terms = terms.logs.take(self.by_node.indices)
        log_units = _largest(log_terms, nodes)
        parts = self.by_node.entry_values() * np.exp(log_terms - log_units[nodes])
        totals = np.bincount(nodes, parts)
        self.shares = self.by_node.with_values(parts / totals[nodes])
        self.log_totals = log_units + np.log(totals)
        self.logs = self.log_totals - np.log(self.order) - self.order * self.log_x

        upper = _largest(self.logs, components)
        lower = -_largest(-self.logs, components)
        self.may_lead = upper >= lower.max() - _MIN_SPREAD
        self.spread = float((upper - lower)[self.may_lead].max(initial=0))

    def newton_step(self) -> np.ndarray:
        """The change of log x that evens out the ratios.

        The Jacobian is taken as r (P − I), where the walk P picks a hyperedge by its share of a
        node's sum, and then a member by its multiplicity. That is exact if all sizes are r, and
        otherwise leaves out only the covariances of the multiplicities. It is singular, and so is
        shifted by an amount that vanishes with the spread (Levenberg).
        """
        shift = _DAMPING * self.spread
        returns = self.shares.with_values(self.shares.entry_values() * self.by_node.entry_values())
        diagonal = shift + np.maximum(self.order - returns.sums(), 0)

        def product(step: np.ndarray) -> np.ndarray:
            at_edges = DEFAULT_BACKEND.vector_product(self.by_edge, step)
            at_nodes = DEFAULT_BACKEND.vector_product(self.shares, at_edges)
            return ((shift + self.order) * step - at_nodes) / diagonal

        # The totals are P's stationary distribution. Under it, a solvable right side has mean 0.
        components = self.components
        weights = np.exp(self.log_totals - _largest(self.log_totals, components)[components])
        means = np.bincount(components, weights * self.logs) / np.bincount(components, weights)
        errors = np.where(self.may_lead[components], self.logs - means[components], 0)

        matrix = LinearOperator((len(errors), len(errors)), product, dtype=float)
        right_side = errors / diagonal / self.spread  # bicgstab takes small numbers for a failure.
        step, _ = bicgstab(matrix, right_side, rtol=_KRYLOV_TOLERANCE, maxiter=_MAX_KRYLOV_STEPS)
        # The exact step lies within these bounds, by the maximum principle.
        return np.clip(
            np.nan_to_num(step) * self.spread, errors.min() / shift, errors.max() / shift
        )


def z_eigenvector(tensor: AdjacencyTensor, tol: float) -> np.ndarray:
    """An x ≥ 0 of length 1 with A xʳ⁻¹ = λx, by the shifted power method from equal scores."""
    log_value = -np.inf  # of A xʳ, which rises to λ

    def shifted_product(x: np.ndarray) -> np.ndarray:
        nonlocal log_value
        log_x = np.log(x)
        terms = tensor.terms(log_x, tensor.adds_more_than(log_value + _LOG_NEGLIGIBLE, log_x))
        log_value = logsumexp(terms.logs)
        product = terms.multiplicities.to_scipy().T @ np.exp(terms.logs - log_value) / x
        return x + product / np.linalg.norm(product)

    # Each step goes only half the way, so its change is half the residual.
    return fixed_point(shifted_product, tensor.members.n_columns, norm=2, tol=tol / 2)


def _largest(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The largest value in each group."""
    largest = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(largest, groups, values)
    return largest
