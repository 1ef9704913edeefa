"""The command ``cluster``, on a generated table of three topics."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from hypergraph_ssl.cli import main

TOPICS = np.repeat([0, 1, 2], [40, 30, 20])
WORDS = [["voxel", "shader", "volume"], ["layout", "graph", "tree"], ["gene", "cell", "protein"]]


@pytest.fixture
def run(tmp_path):
    rng = np.random.default_rng(0)
    teams = [[f"{letter}{i}" for i in range(5)] for letter in "abc"]
    teams[0][0] = "red\x1b[31m"
    table = {
        "Authors": ["; ".join(rng.choice(teams[topic], 3, replace=False)) for topic in TOPICS],
        "Title": [" ".join(["the", *rng.choice(WORDS[topic], 4)]) for topic in TOPICS],
        "Pages": 10 * TOPICS + rng.random(len(TOPICS)),
    }
    pd.DataFrame(table).to_csv(tmp_path / "papers.csv", index=False)
    return lambda *options: CliRunner().invoke(
        main, ["cluster", str(tmp_path / "papers.csv"), *options]
    )


def test_without_k_it_finds_and_describes_communities(run):
    facts = json.loads(run("--link", "Authors", "--text", "Title", "--json").stdout)
    assert [row["cluster"] for row in facts["rows"]] == TOPICS.tolist()
    assert facts["sizes"] == [40, 30, 20]
    for group, words in zip(facts["groups"], WORDS, strict=True):
        assert sorted(group["traits"]["words"]) == sorted(words)
    assert sorted(facts["groups"][2]["traits"]["Authors"]) == [f"c{i}" for i in range(5)]


@pytest.mark.parametrize(
    "options",
    [
        ["--text", "Title"],
        ["--link", "Authors", "--feature", "Pages"],
        ["--link", "Authors", "--text", "Title", "--method", "spectral"],
    ],
)
def test_k_clusters_from_any_columns(run, options):
    facts = json.loads(run("-k", "3", "--json", *options).stdout)
    assert [row["cluster"] for row in facts["rows"]] == TOPICS.tolist()


def test_the_resolution(run):
    facts = json.loads(run("--link", "Authors", "--resolution", "1000", "--json").stdout)
    assert facts["sizes"] == [1] * len(TOPICS)
    assert "70 more" in run("--link", "Authors", "--resolution", "1000").stderr
    assert "--resolution" in run("--link", "Authors", "--resolution", "2", "-k", "3").stderr


def test_a_name_cannot_disturb_the_terminal(run):
    summary = run("--link", "Authors").stderr
    assert "red [31m" in summary


def test_groups_of_points_are_described_by_their_columns(run, tmp_path):
    pytest.importorskip("bokeh")
    report = tmp_path / "groups.html"
    facts = json.loads(run("--feature", "Pages", "-k", "3", "--json", "--report", report).stdout)
    assert [row["cluster"] for row in facts["rows"]] == TOPICS.tolist()
    assert "Pages" in str(facts["groups"][2]["traits"])
    assert "Pages" in report.read_text(encoding="utf-8")


def test_where_hyperedges_are_row_numbers_the_best_connected_members_are_named(run, tmp_path):
    authors = pd.read_csv(tmp_path / "papers.csv")["Authors"].str.split("; ").explode()
    n_papers = authors.value_counts()
    facts = json.loads(run("--link", "Authors", "--rows", "hyperedges", "--json").stdout)
    assert len(facts["groups"]) == 3
    for group in facts["groups"]:
        names = group["traits"]["best connected"]
        assert set(names) == {r["node"] for r in facts["rows"] if r["cluster"] == group["cluster"]}
        assert n_papers[names].is_monotonic_decreasing
