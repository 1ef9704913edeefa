"""A small part of the paper's tables, and the command that prints them."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def script():
    path = Path(__file__).parents[1] / "examples" / "paper_tables.py"
    return SimpleNamespace(**runpy.run_path(str(path)))


def cells(script, folder, *arguments):
    script.main([*map(str, arguments), "--output", str(folder / "cells.csv")])
    return pd.read_csv(folder / "cells.csv")


def test_iris_agrees_with_table_9(script, tmp_path, capsys):
    found = cells(script, tmp_path, "iris", "--columns", "Laplace", "FL(2)", "IP-QC q=3")
    found = found[found.table == 9]
    error = np.hypot(found.sd, found.paper_sd) / 10
    assert len(found) == 21
    assert ((found.ours - found.paper).abs() <= np.maximum(3 * error, 1.5)).all()
    assert "MNIST tables need an embedding" in capsys.readouterr().out


def test_every_column_of_the_paper_has_a_model(script):
    for name, settings in script.SETTINGS.items():
        models = script.multiscale_models(len(settings.get("eps") or settings["k"]))
        assert set(script.PAPER.column[script.PAPER.data == name]) <= {*models, *script.BASELINES}
    assert models["IP-VQC(3) j=2"] == models["IP-QC q=3"] == ((1, 1), (4, 2), (9, 3))
    assert models["CP-SC q=2"] == ((1, 1), (2, 1))


@pytest.fixture
def table(tmp_path):
    """Two generated clusters, far apart."""
    points = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([0, 50], 20)[:, None]
    path = tmp_path / "mine.csv"
    pd.DataFrame(points, columns=["x", "y"]).assign(kind=[*"a" * 20, *"b" * 20]).to_csv(
        path, index=False
    )
    return path


def test_any_labelled_table_gets_all_columns_and_a_cache(script, table, tmp_path, monkeypatch):
    arguments = table, "--label", "kind", "--k", 9, 5, "--trials", 2, "--rates", 0.5, 12
    found = cells(script, tmp_path, *arguments, "--cache", tmp_path / "cache")
    assert len(found) == 40 and found.ours.eq(100).all() and found.paper.isna().all()
    monkeypatch.delattr(script.Experiment, "accuracies")
    again = cells(script, tmp_path, *arguments, "--cache", tmp_path / "cache")
    pd.testing.assert_frame_equal(again, found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--label must name a column"),
        (["missing", "--label", "kind"], "Cannot find missing"),
        (["--label", "kind", "--columns", "Other"], "No column starts with Other"),
    ],
)
def test_mistakes_are_named(script, table, capsys, arguments, message):
    with pytest.raises(SystemExit):
        script.main([str(table), *arguments])
    assert message in capsys.readouterr().err
