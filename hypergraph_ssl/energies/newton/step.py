"""One damped Newton step."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hypergraph_ssl.energies.newton.column import Column
from hypergraph_ssl.energies.newton.edges import Edges
from hypergraph_ssl.energies.newton.flux import FluxLaw
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

NEGLIGIBLE = 0.1  # of the allowed error in the values; the flux is linear for smaller differences

_LINEAR_TOLERANCE = 1e-2  # of a step's linear system; the next step makes up for the error
_CONSTRAINED_TOLERANCE = 1e-10  # no later step repairs a constraint that one step has broken
_ROUNDING = 1e-14
_MAX_HALVINGS = 60  # after which a step no longer changes any value
_LEAST_POWER = 1e-250  # of a threshold; a smaller one could underflow
_MAX_LOG_FACTOR = 300  # of the other terms against the energy, so that no product overflows
_RIGID = 100  # times the largest flow; see `_capped_weights`


class Stage(NamedTuple):
    """What a run of steps aims for.

    For p > 2, ``least_slope`` bounds |t|^(p−2) from below, relative to the largest in its
    component. This bounds the Hessian's condition.
    """

    p: float
    tol: float
    least_slope: float


class Iterate(NamedTuple):
    """The values, and the differences that would drive the fluxes that the last step predicted."""

    values: np.ndarray
    predicted_differences: np.ndarray


def newton_step(
    edges: Edges,
    column: Column,
    iterate: Iterate,
    is_held: np.ndarray,
    stage: Stage,
    settings: Settings,
) -> tuple[Iterate, np.ndarray]:
    """The next iterate, and each component's residual: its undamped step over its values' range."""
    values = iterate.values
    differences = edges.differences(values)
    unit = abs(differences).max()
    if unit == 0:
        return iterate, np.zeros(edges.n_components)
    # A range counts as no less than what rounding can resolve to the tolerance.
    ranges = edges.value_ranges(values)
    least_ranges = _ROUNDING / stage.tol * edges.max_over_nodes(abs(values))
    ranges = np.where(ranges > 0, np.maximum(ranges, least_ranges), unit)

    differences /= unit
    law = _regularized_law(edges, differences, ranges / unit, stage)
    model = _LocalModel(edges, column, iterate, differences, law, unit)
    direction = model.direction(is_held, stage.tol, settings)
    changes = edges.differences(direction)
    length = model.step_length(direction, changes)

    predicted_fluxes = model.fluxes + length * model.slopes * changes
    following = Iterate(values + length * unit * direction, unit * law.inverse(predicted_fluxes))
    return following, unit * edges.max_over_nodes(abs(direction)) / ranges


def _regularized_law(
    edges: Edges, differences: np.ndarray, ranges: np.ndarray, stage: Stage
) -> FluxLaw:
    """The flux law for one step, with one threshold for all the edges of a component."""
    p = stage.p
    thresholds = NEGLIGIBLE * stage.tol * ranges
    if p > 2:
        largest = edges.max_over_edges(abs(differences))
        thresholds = np.maximum(thresholds, largest * stage.least_slope ** (1 / (p - 2)))
    thresholds = np.maximum(thresholds, _LEAST_POWER ** (1 / max(p, 2)))
    return FluxLaw(p, thresholds[edges.edge_components])


class _LocalModel:
    """The objective around the current values.

    Values are measured in a ``unit``, the largest difference, so that no power overflows. The
    objective is divided by unit^p to match. ``differences`` and ``law`` are in that unit already.
    """

    def __init__(
        self,
        edges: Edges,
        column: Column,
        iterate: Iterate,
        differences: np.ndarray,
        law: FluxLaw,
        unit: float,
    ) -> None:
        self.edges = edges
        self.law = law
        self.p = law.p
        self.differences = differences
        predicted = iterate.predicted_differences / unit
        self.weights = _capped_weights(edges, law, predicted) if law.p < 2 else edges.weights
        self.fluxes = law.flux(differences)
        self.slopes = law.secant_slopes(differences, self.fluxes, predicted)

        log_factor = np.clip((2 - law.p) * np.log(unit), -_MAX_LOG_FACTOR, _MAX_LOG_FACTOR)
        factor = np.exp(log_factor)  # unit^(2−p), which a quadratic term takes on
        self.soft_weights = factor * column.soft_weights
        self.linear = factor * column.linear / unit
        self.misfits = (iterate.values - column.targets) / unit
        self.constraints = column.step_constraints

    def direction(self, is_held: np.ndarray, tol: float, settings: Settings) -> np.ndarray:
        """The step that minimises the objective's second-order expansion."""
        edges = self.edges
        gradient = self.p * edges.divergence(self.weights * self.fluxes) + self.linear
        half_hessian = edges.laplacian_with(self.weights * self.slopes * self.p / 2)
        if self.p > 2:
            # Uneven weights make the solver check for a stiff cluster that hangs on faint edges.
            # The slopes make none: stiff edges carry much flow, which faint ones could not supply.
            half_hessian.weight_ratio = edges.laplacian.weight_ratio

        held_rows = np.flatnonzero(is_held)
        soft_rows = np.flatnonzero(self.soft_weights)
        problem = Problem(
            Fixed(held_rows, np.zeros((len(held_rows), 1))),
            Soft(soft_rows, -self.misfits[soft_rows, None], self.soft_weights[soft_rows]),
            self.constraints,
            linear=gradient[:, None],
        )
        linear_tol = min(tol, _CONSTRAINED_TOLERANCE) if self.constraints else _LINEAR_TOLERANCE
        settings = replace(settings, tol=linear_tol, callback=None)
        solution = QuadraticSolver(half_hessian).solve(problem, settings)
        return np.nan_to_num(solution.values[:, 0])

    def step_length(self, direction: np.ndarray, changes: np.ndarray) -> float:
        """Halve the step until it does not go far past the minimum along its direction.

        At its end, the objective may rise half as fast as it fell at the start. The search reads
        derivatives, because near the minimum rounding hides any change in the objective itself.
        ``changes`` are the direction's differences.
        """

        def derivative(length: float, fluxes: np.ndarray) -> float:
            of_energy = self.p * (self.weights * changes) @ fluxes
            misfits = self.misfits + length * direction
            return of_energy + (2 * self.soft_weights * misfits + self.linear) @ direction

        energy = self.weights @ (self.fluxes * self.differences)
        allowed = abs(derivative(0, self.fluxes)) / 2 + _ROUNDING * self.p * energy
        with np.errstate(over="ignore", invalid="ignore"):  # a step that overflows is too long
            for length in 0.5 ** np.arange(_MAX_HALVINGS):
                fluxes = self.law.flux(self.differences + length * changes)
                if derivative(length, fluxes) <= allowed:
                    break
        return length


def _capped_weights(edges: Edges, law: FluxLaw, predicted: np.ndarray) -> np.ndarray:
    """The weights for p < 2, where heavy edges are stiffest of all.

    An edge is as good as rigid if, already at its threshold, it would carry far more than the
    largest flow in its component. More weight would only spoil the Hessian's condition.
    """
    flows = edges.weights * abs(law.flux(predicted))
    largest_flows = edges.max_over_edges(flows)[edges.edge_components]
    caps = np.where(largest_flows > 0, _RIGID * largest_flows / law.threshold_fluxes, np.inf)
    return np.minimum(edges.weights, caps)
