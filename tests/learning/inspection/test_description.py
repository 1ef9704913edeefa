import numpy as np
import pandas as pd
import pytest
import scipy.stats

import hypergraph_ssl as hs
from hypergraph_ssl.learning.inspection.description import describe_groups
from hypergraph_ssl.learning.task import Data

GROUPS = pd.Series(np.repeat(["x", "y"], 20))
UNLINKED = hs.Hypergraph([], nodes=range(40))


def test_hyperedges_are_scored_and_chosen_as_by_brute_force():
    rng = np.random.default_rng(0)
    groups = pd.Series(rng.integers(4, size=200)).mask(rng.random(200) < 0.1)
    chances = rng.random((5, 60))[groups.fillna(4).astype(int)] ** 3
    edges = {f"e{j}": np.flatnonzero(rng.random(200) < chances[:, j]) for j in range(60)}
    found = describe_groups(Data(hs.Hypergraph(edges, nodes=range(200))), groups, n=5)

    assert found.sizes.to_dict() == groups.value_counts().to_dict()
    assert found.sizes.is_monotonic_decreasing
    for group, size in found.sizes.items():
        expected = {}
        for name, nodes in edges.items():
            inside = (groups[nodes] == group).sum()
            counts, sizes = np.array([inside, len(nodes) - inside]), np.array([size, 200 - size])
            score, p = scipy.stats.power_divergence(counts, len(nodes) * sizes / 200, lambda_=0)
            rates = counts / sizes
            if inside > 1 and p < 0.05 and rates[0] >= 1.5 * rates[1]:
                expected[name] = [score, *rates]
        best = sorted(expected, key=lambda name: -expected[name][0])[:5]
        own = found.traits[found.traits["group"] == group]
        assert own["name"].tolist() == best
        values = own[["score", "inside", "outside"]]
        np.testing.assert_allclose(values, [expected[name] for name in best], rtol=1e-6)


def test_neither_stop_words_nor_one_off_words_win():
    texts = [f"the we gene rare{i}" if i < 12 else "the we cell" for i in range(20)]
    texts += ["the we quark"] * 15 + ["the quark"] * 5
    found = describe_groups(Data(UNLINKED, texts), GROUPS)
    assert found.of("x")["words"][0] == "gene"
    assert not {"the", "we", "rare0"} & set(found.traits["name"])


def test_a_word_counts_once_in_all_columns_and_blank_texts_do_not_count():
    titles = [f"gene t{i}" for i in range(10)] + [""] * 10 + [f"quark t{i}" for i in range(20)]
    table = pd.DataFrame({"title": titles, "abstract": [title + " " + title for title in titles]})
    traits = describe_groups(Data(UNLINKED, table), GROUPS).traits
    assert traits[["name", "inside", "outside"]].values.tolist() == [
        ["gene", 1, 0],
        ["quark", 1, 0],
    ]


@pytest.mark.parametrize("with_text", [False, True], ids=["dense", "sparse"])
def test_categories_and_measurements(with_text):
    table = pd.DataFrame(
        {
            "wine": np.repeat(["dry red", "dry white"], 20),
            "age": np.r_[60:80, 20:40],
            "noise": np.tile([1.0, 2, 3, 4], 10),
        }
    )
    if with_text:
        table["note"] = [" ".join(f"w{i % 20}x{j}" for j in range(9)) + f" {i}" for i in range(40)]
    found = describe_groups(Data(UNLINKED, table), GROUPS)
    assert found.of("x") == {"features": ["high age", "wine=dry red"]}
    assert found.of("y") == {"features": ["low age", "wine=dry white"]}


def test_a_measurement_is_scored_by_its_z_score():
    flag = np.r_[np.ones(16), np.zeros(24)]
    traits = describe_groups(Data(UNLINKED, flag[:, None]), GROUPS).traits
    assert traits["name"].tolist() == ["high feature 0", "low feature 0"]
    chi_square = scipy.stats.chi2_contingency([[16, 4], [0, 20]], correction=False).statistic
    np.testing.assert_allclose(traits["score"], chi_square, rtol=1e-5)


def test_hyperedges_go_by_kind_in_any_order_and_not_if_they_weigh_nothing():
    table = pd.DataFrame({"author": GROUPS + "1; " + GROUPS + "2", "tag": GROUPS, "venue": GROUPS})
    for rows in table, table[::-1]:
        H = hs.from_table(rows, {"author": 1, "tag": 2, "venue": 0})
        assert describe_groups(Data(H), GROUPS).of("y") == {"author": ["y1", "y2"], "tag": ["y"]}


@pytest.mark.parametrize("groups", [np.zeros(40), np.arange(40)], ids=["one group", "all alone"])
def test_nothing_is_telling_without_a_contrast(groups):
    table = pd.DataFrame({"text": GROUPS + " a", "number": np.arange(40.0)})
    found = describe_groups(
        Data(hs.Hypergraph([range(20)], nodes=range(40)), table), pd.Series(groups)
    )
    assert found.traits.empty
    assert found.of(0) == {}


def test_points_have_sizes_alone():
    found = describe_groups(Data(np.eye(40)), GROUPS[5:])
    assert found.sizes.to_dict() == {"y": 20, "x": 15}
    assert found.traits.empty


def test_the_tracks_of_vis_papers(shared):
    papers = hs.read_table(shared / "data/vis-papers/table.csv")
    data = Data(hs.from_table(papers, ["Authors", "Keywords"]), papers[["Title", "Abstract"]])
    found = describe_groups(data, papers["Track"])
    assert {"volume", "rendering"} <= set(found.of("SciVis")["words"])
    assert "analytics" in found.of("VAST")["words"]
    assert found.of("InfoVis")["Keywords"][0].lower() == "information visualization"


def test_stop_words_are_left_out_even_where_one_group_alone_has_them():
    texts = [f"On the gene with t{i}" for i in range(20)] + [f"quark t{i}" for i in range(20)]
    assert describe_groups(Data(UNLINKED, texts), GROUPS).of("x") == {"words": ["gene"]}
