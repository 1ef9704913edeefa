"""Plans, preconditioners, callbacks and the log."""

import logging
import pickle
from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose

import hypergraph_ssl as hs
from hypergraph_ssl.solvers import (
    Cholesky,
    Jacobi,
    Multilevel,
    NotApplicable,
    Plan,
    PowerFactor,
    Preconditioner,
    SparseFactor,
    Stage,
)
from tests.solvers.test_quadratic import grid, path, sparse_minimiser

FIXED = {0: [0.0, 1.0], 333: [1.0, 1.0], 899: [3.0, -1.0]}


class IncompleteLU(Preconditioner):
    name = "incomplete LU"

    def prepare(self, system):
        return sp.linalg.spilu(system.matrix().tocsc(), drop_tol=1e-7, fill_factor=50).solve


class Refusing(Preconditioner):
    def prepare(self, system):
        raise NotApplicable("Not today.")


@pytest.mark.parametrize("backend", ["auto", "numpy", "numba"])
@pytest.mark.parametrize(
    "stage",
    [
        Stage(Cholesky()),
        Stage(Jacobi()),
        Stage(Jacobi(), "single"),
        Stage(Multilevel()),
        Stage(Multilevel(), "single"),
        Stage(SparseFactor()),
        Stage(IncompleteLU(), "single"),
    ],
    ids=lambda stage: f"{stage.preconditioner.name}-{stage.precision}",
)
def test_every_stage_finds_the_minimiser(stage, backend):
    energy = hs.CliqueEnergy(grid(30))
    found = hs.minimize(energy, FIXED, solver=Plan((stage,), backend=backend))
    assert found.method == stage.preconditioner.name
    assert_allclose(found.values, sparse_minimiser(energy.matrix(), FIXED), atol=1e-5)


@pytest.mark.parametrize("solver", ["power", "POWER", PowerFactor()])
def test_a_preconditioner_alone_or_by_name(solver):
    energy = hs.CliqueEnergy(grid(30)) ** 2
    found = hs.minimize(energy, FIXED, solver=solver)
    assert found.method == "power"
    assert_allclose(found.values, sparse_minimiser(energy.matrix(), FIXED), atol=1e-5)


def test_a_plan_is_the_one_that_minimize_follows():
    energy = hs.CliqueEnergy(grid(30))
    plan = hs.plan(energy, FIXED)
    found = hs.minimize(energy, FIXED)
    assert found.plan == plan == hs.plan(energy, FIXED)
    assert np.array_equal(hs.minimize(energy, FIXED, solver=plan).values, found.values)


def test_a_plan_prints_as_the_code_that_makes_it():
    plan = hs.plan(hs.CliqueEnergy(grid(70)) ** 2, FIXED)
    names = {name: getattr(hs.solvers, name) for name in hs.solvers.__all__}
    assert eval(str(plan), names) == eval(repr(plan), names) == plan
    assert pickle.loads(pickle.dumps(plan)) == plan


def test_a_stored_inverse_on_request():
    energy = hs.CliqueEnergy(grid(30))
    found = hs.minimize(energy, FIXED, solver=replace(hs.plan(energy, FIXED), stores_inverse=True))
    assert found.iterations == 0
    assert_allclose(found.values, sparse_minimiser(energy.matrix(), FIXED), atol=1e-8)
    assert hs.plan(energy, FIXED, solves=100).stores_inverse


def test_choices_and_fallbacks_are_logged(caplog):
    plan = Plan((Stage(Refusing()), Stage(Jacobi(), patience=3), Stage(Cholesky())))
    with caplog.at_level(logging.DEBUG, "hypergraph_ssl"):
        found = hs.minimize(hs.CliqueEnergy(path(50)), {0: 0, 49: 1}, solver=plan)
    chosen, skipped, stalled = caplog.messages
    assert repr(plan) in chosen and "Not today." in skipped and "'Jacobi' stalled" in stalled
    assert_allclose(found.values, np.linspace(0, 1, 50), atol=1e-9)


def test_a_final_stage_ends_the_solve():
    plan = Plan((Stage(Jacobi(), patience=1, fails_on_stall=True), Stage(Cholesky())))
    with pytest.raises(hs.ConvergenceError):
        hs.minimize(hs.CliqueEnergy(path(500)), {0: 0, 499: 1}, solver=plan)


def test_the_callback_follows_each_iteration():
    heard = []
    found = hs.minimize(hs.CliqueEnergy(grid(30)), FIXED, solver="jacobi", callback=heard.append)
    assert [each.iteration for each in heard] == list(range(1, found.iterations + 1))
    assert {each.method for each in heard} == {"Jacobi"}
    assert heard[0].residual > 0.1
    assert heard[-1].residual == pytest.approx(found.residual, rel=0.5)


def test_the_callback_follows_newtons_steps():
    heard = []
    found = hs.minimize(hs.PEnergy(grid(6), p=3), {0: 0, 35: 1}, callback=heard.append)
    assert [(each.iteration, each.method) for each in heard] == [
        (step + 1, "Newton") for step in range(found.iterations)
    ]


def test_a_callback_may_stop_the_solve():
    def stop(progress):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        hs.minimize(hs.CliqueEnergy(grid(30)), FIXED, callback=stop)


class Flattening(Preconditioner):
    def prepare(self, system):
        return np.ravel


@pytest.mark.parametrize(
    ("solver", "error", "message"),
    [
        ("amg", ValueError, "direct, jacobi"),
        (3, TypeError, "Plan"),
        (Jacobi, TypeError, "Preconditioner"),
        ("power", hs.ConvergenceError, "'power' does not apply. .* single power"),
        (Flattening(), ValueError, "shape"),
    ],
)
def test_bad_solvers(solver, error, message):
    with pytest.raises(error, match=message):
        hs.minimize(hs.CliqueEnergy(path(5)), {0: 0, 4: 1}, solver=solver)


def test_bad_plans():
    with pytest.raises(TypeError, match="Stage"):
        Plan((Jacobi(),))
    with pytest.raises(ValueError, match="precision"):
        Stage(Jacobi(), "half")
    with pytest.raises(ValueError, match="backend"):
        Plan((Stage(Jacobi()),), backend="cuda")
