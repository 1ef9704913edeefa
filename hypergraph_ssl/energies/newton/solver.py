"""The p-energy behind the interface of the quadratic solver."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hypergraph_ssl._utils.parallel import parallel_map
from hypergraph_ssl.energies.newton.column import Column
from hypergraph_ssl.energies.newton.continuation import METHOD_NAME, ColumnSolution, minimize_column
from hypergraph_ssl.energies.newton.edges import Edges
from hypergraph_ssl.solvers.plan import Plan
from hypergraph_ssl.solvers.problem import Problem
from hypergraph_ssl.solvers.quadratic import DEFAULT_SETTINGS, QuadraticSolver, Solver
from hypergraph_ssl.solvers.settings import Settings
from hypergraph_ssl.solvers.solution import Solution


class NewtonSolver(Solver):
    """The solver of the p-energy on some edges.

    The residual that it reports is the size of a Newton step over the range of the values, at its
    worst in any column and component. Its iterations are Newton steps.
    """

    def __init__(self, edges: Edges, p: float, solves: int = 1) -> None:
        self.edges = edges
        self.p = p
        self.quadratic = QuadraticSolver(edges.laplacian, solves)

    def plan(self, problem: Problem) -> Plan:
        return self.quadratic.plan(problem)

    def solve(self, problem: Problem, settings: Settings = DEFAULT_SETTINGS) -> Solution:
        if self.p == 2 or not len(self.edges.weights):
            return self.quadratic.solve(problem, settings)
        start = self.quadratic.solve(problem, replace(settings, callback=None))
        is_undetermined = np.isnan(start.values[:, 0])
        if problem.constraints and is_undetermined[problem.constraints.matrix.indices].any():
            raise ValueError(
                "A constraint involves nodes whose values stay undetermined. "
                "Fix a value in each of their components."
            )

        def solve_columns(numbers: Sequence[int]) -> Iterator[ColumnSolution]:
            for number in numbers:
                column = Column(problem, number, start.values[:, number], self.edges)
                yield minimize_column(self.edges, column, self.p, settings)

        results = parallel_map(solve_columns, range(problem.n_columns), settings.n_jobs)
        columns, residuals, step_counts = zip(*results, strict=True)
        values = np.column_stack(columns)
        values[is_undetermined] = np.nan
        return Solution(values, max(residuals), max(step_counts), METHOD_NAME, start.plan)
