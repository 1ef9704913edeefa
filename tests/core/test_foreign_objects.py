"""Other libraries' arrays give the results of numpy's, and their graphs are never misread."""

import inspect

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis


class StandIn:
    """An array whose items are arrays again, and hash by identity, as PyTorch's do."""

    def __init__(self, values):
        self._values = np.array(values)

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self._values, dtype)

    def __len__(self):
        return len(self._values)

    def __getitem__(self, index):
        return StandIn(self._values[index])


@pytest.fixture(params=["stand-in", "torch"])
def tensor(request):
    if request.param == "stand-in":
        return StandIn
    torch = pytest.importorskip("torch")
    return lambda values: torch.tensor(np.array(values))


def plain(values):
    return np.array(values)[()]


EDGES = [[0, 1, 2], [1, 2, 3], [3, 4, 5], [2, 4, 5]]
PAIRS = [[0, 0], [0, 1], [1, 1], [1, 2]]
H = hs.Hypergraph(EDGES)
E = hs.CliqueEnergy(H)
Y, MASK = [0, 0, 0, 1, 1, 1], [True, True, True, True, False, False]
V, W = [0.5, 1, 2, 4, 3, 1.5], [1, 2, 0.5, 4]
X = np.random.default_rng(0).normal(size=(6, 2)) + 3 * np.c_[Y]
KNOWN = {0: 0, 1: 0, 4: 1, 5: 1}


def by_id(t, keys, values):
    return dict(zip(t(keys), t(values), strict=True))


def known(t):
    return by_id(t, list(KNOWN), list(KNOWN.values()))


CALLS = [
    lambda t: hs.Hypergraph(t(EDGES), t(W), t([5, 4, 3, 2, 1, 0]), node_weights=t(V)),
    lambda t: hs.Hypergraph([t(edge) for edge in EDGES], t(2.0)),
    lambda t: hs.Hypergraph([list(t(edge)) for edge in EDGES], list(t(W))),
    lambda t: hs.Hypergraph([["a", *t([1, 2])], list(t([2, 3]))]),
    lambda t: hs.Hypergraph(by_id(t, [7, 8, 9, 3], EDGES), by_id(t, [3, 9, 8, 7], W)),
    lambda t: hs.Hypergraph(EDGES, incidence_weights=t(np.add(EDGES, 0.5))),
    lambda t: hs.Hypergraph(EDGES, incidence_weights=list(t(np.add(EDGES, 0.5)))),
    lambda t: hs.Hypergraph(EDGES, node_attributes={"y": t(Y), "z": list(t(Y)), "k": t(3)}),
    lambda t: H.with_attributes({"y": known(t)}, {"w": t(W)}),
    lambda t: hs.Hypergraph.from_pairs(t(PAIRS), edges=t([1, 0]), incidence_weights=t(W)),
    lambda t: hs.Hypergraph.from_pairs(zip(*t(np.transpose(PAIRS)), strict=True)),
    lambda t: hs.Hypergraph.from_pairs(PAIRS, incidence_attributes={"w": t(W)}),
    lambda t: hs.Hypergraph.from_incidence(t(np.abs(X)), t([1, 2]), t(range(6)), t([4, 2])),
    lambda t: hs.Graph(t([[0, 2], [2, 0]]), t([7, 3])),
    lambda t: (H.members(t(1)), H.edges_of(t(1)), H.neighbors(t(1))),
    lambda t: H.restrict(t(MASK), t([0, 1]), t(3)),
    lambda t: H.restrict(t([0, 1, 2]), list(t([True, True, False, True])), t([2, 3]), trim=True),
    lambda t: H.remove_nodes(t(MASK)),
    lambda t: H.remove_edges(set(t([0, 1]))),
    lambda t: H.add_nodes(t([8, 9]), t([2, 3])).add_edges(t([[8, 0]]), t([2])),
    lambda t: H.add_members(t([[0, 5]])).remove_members(t([[0, 1]])),
    lambda t: H.relabel(t([5, 4, 3, 2, 1, 0]), by_id(t, [0], [9])),
    lambda t: H.reweight(t(W), incidence_weights=t(np.arange(12))),
    lambda t: H.skeleton(t(3)),
    lambda t: hs.from_hyperedge_index(t(np.transpose(PAIRS)), t([1, 2, 3]), t(5), t(W)),
    lambda t: hs.from_citations(t(PAIRS)),
    lambda t: hs.from_networkx(nx.path_graph(3), t([1])),
    lambda t: [f(H, t(Y)) for f in (analysis.cut, analysis.normalized_cut, analysis.modularity)],
    lambda t: (analysis.modularity(H, list(t(Y))), analysis.homophily(H, known(t))),
    lambda t: analysis.modularity(H, pd.Series(list(t(Y)), dtype=object)),
    lambda t: analysis.pagerank(H, personalization=t(V)),
    lambda t: analysis.pagerank(H, personalization=known(t)),
    lambda t: analysis.s_distances(H, t([0, 5])),
    lambda t: analysis.random_walks(H, t([0, 5]), random_state=0),
    lambda t: analysis.chung_lu(t(H.degrees()), t(H.sizes()), 0),
    lambda t: analysis.configuration_model(t(H.degrees()), t(H.sizes()), 0),
    lambda t: analysis.random_hypergraph(t(9), t(2), t([2, 3]), 0),
    lambda t: analysis.planted_partition(t(9), t(4), t(3), t(2), random_state=0),
    lambda t: hs.knn_graph(t(X), t(2)),
    lambda t: hs.knn_graphs(list(t(X)), t([3, 2])),
    lambda t: hs.epsilon_graphs(t(X), t([4.0, 2.0]), box=t([20.0, 20.0])),
    lambda t: (hs.knn_hypergraph(t(X), 2), hs.geometric_hypergraph(t(X), t(3.0))),
    lambda t: hs.geometric_skeletons(t(X), 3),
    lambda t: (E(t(V)), E.apply(t(X)), E(by_id(t, range(6), V))),
    lambda t: hs.Energy(t(E.matrix().toarray()), t(range(6)))(V),
    lambda t: hs.HOHLEnergy(H, t([1, 2]), t([1.0, 3.0]), levels=t([3, 3]))(V),
    lambda t: hs.MultiscaleEnergy(t(X), k=t([3, 2]), powers=t([1, 2]))(V),
    lambda t: hs.PEnergy(t(X), t(3.0), eps=t(3.0), coefficients=t([1, 2])).laplacian(t(V)),
    lambda t: hs.SobolevEnergy(t(X), t(3.0))(V),
    lambda t: hs.minimize(E, known(t), linear=t(V)).values,
    lambda t: hs.minimize(E, soft=t(V), soft_weights=t(2.0)).values,
    lambda t: hs.minimize(E, soft=t(V), soft_weights=t(V), constraints=(t([V]), t([1]))).values,
    lambda t: hs.theory.flatness(t([0, 0.4, 0.5, 0.6, 1]), t([0, 4])),
    lambda t: hs.label(H, known(t), t(X)).probabilities,
    lambda t: hs.label(H, KNOWN, by_id(t, range(6), X)).probabilities,
    lambda t: hs.label(H, KNOWN, list(t(V))).probabilities,
    lambda t: hs.label(t(X), known(t), priors=by_id(t, [0, 1], [0.3, 0.7])).probabilities,
    lambda t: hs.label(H, KNOWN, method=hs.methods.HOHL(t([1, 2]), t([1.0, 2.0]))).probabilities,
    lambda t: hs.label(H, KNOWN, method=hs.methods.ProperlyWeighted(points=t(X))).probabilities,
    lambda t: hs.evaluate(t(X), known(t), rates=t([1]), trials=2).drop(columns="seconds"),
    lambda t: hs.suggest(H, known(t), 2, t(X)),
    lambda t: hs.suspects(t(X), by_id(t, range(6), [0, 0, 1, 1, 1, 1])),
    lambda t: str(hs.explain(H, known(t), t(2))),
    lambda t: hs.regress(H, by_id(t, [0, 3, 5], [1, np.nan, 2]), t(X)),
    lambda t: (hs.cluster(t(X), t(2)), hs.spectral_embedding(t(X))),
    lambda t: (hs.denoise(H, t(V), 2), hs.denoise(H, known(t), 2)),
    lambda t: hs.HypergraphClassifier().fit(t(X), t([0, -1, -1, -1, -1, 1])).score(t(X), t(Y)),
    lambda t: hs.EigenmapRegressor(2).fit(t(X), t(V)).predict(t(X)),
]


def assert_same(found, expected):
    if isinstance(expected, list | tuple):
        for pair in zip(found, expected, strict=True):
            assert_same(*pair)
    elif isinstance(expected, hs.Hypergraph):
        assert found == expected and found.nodes.equals(expected.nodes)
    elif isinstance(expected, hs.Graph):
        assert found.nodes.equals(expected.nodes)
        assert np.allclose(found.adjacency().toarray(), expected.adjacency().toarray())
    elif isinstance(expected, pd.Index | pd.Series | pd.DataFrame):
        pd.testing.assert_frame_equal(pd.DataFrame(found), pd.DataFrame(expected))
    else:
        assert found == pytest.approx(expected)


@pytest.mark.parametrize("call", CALLS, ids=range(len(CALLS)))
def test_any_array_does_what_numpys_does(tensor, call):
    assert_same(call(tensor), call(plain))


def test_equal_tensors_are_one_class(tensor):
    assert analysis.cut(H, tensor(Y)) == 2
    assert hs.label(H, known(tensor)).probabilities.columns.tolist() == [0, 1]
    assert H.restrict(tensor(MASK)).to_dict() == {0: [0, 1, 2], 1: [1, 2, 3]}


def test_a_column_of_labels_is_not_a_class_for_each_node(tensor):
    with pytest.raises(TypeError, match="unhashable"):
        analysis.modularity(H, tensor(np.c_[Y]))


def test_tensors_that_record_gradients():
    torch = pytest.importorskip("torch")
    points, weights = (torch.tensor(values, requires_grad=True) for values in (X, W))
    assert hs.label(points, KNOWN).labels.tolist() == Y
    assert hs.label(H, KNOWN, points).labels.tolist() == Y
    assert H.reweight(weights).weights.tolist() == W


def test_pictures_from_tensors(tensor):
    plt = pytest.importorskip("matplotlib.pyplot")
    ax = hs.plot.hypergraph(
        H, tensor(Y), given=tensor(MASK), positions=tensor(X), names=tensor([1])
    )
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["0", "1", "given"]
    assert [(text.get_text(), *text.xy) for text in ax.texts] == [("1", *X[1])]
    ax = hs.plot.bipartite(H, scores=tensor(V), positions=by_id(tensor, range(6), X))
    assert ax.collections[-1].get_array().tolist() == V
    plt.close("all")


def foreign_hypergraph(library):
    """Its ids are tuples, so that iterating over it gives what could pass for hyperedges."""
    edges = [[(0, 1), (0, 2)], [(0, 2), (0, 3)]]
    module = pytest.importorskip(library)
    return module.Graph(edges) if library == "networkx" else module.Hypergraph(edges)


@pytest.mark.parametrize(
    ("library", "advice"),
    [
        ("networkx", "graph.edges"),
        ("xgi", "from_xgi"),
        ("hypernetx", "from_hypernetx"),
        ("hypergraphx", "from_hypergraphx"),
    ],
)
def test_a_foreign_hypergraph_is_no_list_of_hyperedges(library, advice):
    theirs = foreign_hypergraph(library)
    calls = [hs.Hypergraph, hs.Hypergraph.from_pairs, hs.Hypergraph.from_incidence, hs.knn_graph]
    calls += [H.add_edges, H.add_members]
    if library != "networkx":
        calls += [hs.from_citations, hs.cluster, hs.connected_components, hs.Graph]
        calls += [analysis.summary]
    for call in calls:
        with pytest.raises(TypeError, match=advice):
            call(theirs)


def test_the_advice_for_hypergraphx_works():
    h = pytest.importorskip("hypergraphx").Hypergraph(EDGES, weighted=True, weights=W)
    assert hs.from_hypergraphx(h) == H.reweight(W)


def test_the_edge_view_of_xgi_lists_ids():
    theirs = pytest.importorskip("xgi").Hypergraph({("p", 1): [0, 1]})
    with pytest.raises(TypeError, match="from_xgi"):
        hs.Hypergraph(theirs.edges)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_keys_and_weights_of_networkx_edges_are_no_nodes(kind):
    graph = kind([(5, 6, {"weight": 2}), (6, 7, {"weight": 3})])
    expected = hs.Hypergraph([[5, 6], [6, 7]])
    assert hs.Hypergraph(graph.edges) == expected == hs.Hypergraph(graph.edges([5, 6]))
    with pytest.raises(TypeError, match="weights="):
        hs.Hypergraph(graph.edges(data="weight"))


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph, nx.DiGraph])
@pytest.mark.parametrize(
    "call",
    [
        hs.connected_components,
        hs.cluster,
        hs.spectral_embedding,
        lambda g: hs.from_cliques(g),
        lambda g: dict(hs.to_networkx(g).degree(weight="weight")),
        lambda g: hs.GraphEnergy(g)(V[:4]),
        lambda g: hs.HOHLEnergy([g, g])(V[:4]),
        lambda g: hs.PEnergy(g, 3)(V[:4]),
        lambda g: hs.label(g, {"d": 0, "a": 1}, X[:4]).probabilities,
        lambda g: hs.suggest(g, {"d": 0}),
        lambda g: hs.suspects(g, {"d": 0, "b": 0, "c": 1, "a": 1}),
        lambda g: str(hs.explain(g, {"d": 0, "a": 1}, "b")),
        lambda g: hs.evaluate(g, {"d": 0, "b": 0, "c": 1, "a": 1}, rates=1, trials=2).accuracy,
        lambda g: hs.regress(g, {"d": 0, "a": 1}),
        lambda g: hs.denoise(g, V[:4], 2),
    ],
)
def test_a_networkx_graph_stands_for_a_graph(kind, call):
    graph = nx.Graph([("d", "b", {"weight": 9}), ("b", "c"), ("c", "a", {"weight": 2}), ("a", "a")])
    ours = hs.Graph([[0, 9, 0, 0], [9, 0, 1, 0], [0, 1, 0, 2], [0, 0, 2, 0]], list("dbca"))
    assert_same(call(kind(graph)), call(ours))


def test_a_view_of_node_attributes_is_no_sequence_of_values():
    graph = nx.path_graph(6)
    nx.set_node_attributes(graph, dict(enumerate(Y)), "side")
    sides = graph.nodes(data="side")
    assert analysis.cut(H, dict(sides)) == 2
    for call in (
        lambda: analysis.cut(H, sides),
        lambda: hs.label(H, KNOWN, features=sides),
        lambda: H.with_attributes({"side": sides}),
    ):
        with pytest.raises(TypeError, match="dict by node id"):
            call()


def test_the_rows_or_columns_of_a_foreign_table_are_no_hyperedges():
    table = pytest.importorskip("pyarrow").table({"edge": [0, 0], "node": [1, 2]})
    with pytest.raises(TypeError, match="from_pandas"):
        hs.Hypergraph(table)


def test_a_graph_from_networkx():
    graph = nx.MultiGraph([(2, 0), (0, 2, {"weight": 3})])
    graph.add_node(1, age=40)
    ours = hs.Graph(graph)
    assert ours.nodes.tolist() == [2, 0, 1] and ours.degrees().tolist() == [4, 4, 0]
    assert ours.node_attributes["age"].dropna().to_dict() == {1: 40}
    assert hs.Graph(nx.Graph()).n_nodes == 0
    with pytest.raises(ValueError, match="order of the nodes"):
        hs.label(graph, {0: "a"}, X[:3])
    with pytest.raises(ValueError, match="to_undirected"):
        hs.label(nx.DiGraph([(0, 1)]), {0: "a"})


def test_every_flag_is_keyword_only():
    modules = hs, analysis, hs.plot, hs.datasets, hs.methods, hs.theory
    public = [getattr(module, name) for module in modules for name in module.__all__]
    for kind in hs.Hypergraph, hs.Graph:
        public += [getattr(kind, name) for name in dir(kind) if not name.startswith("_")]
    results = hs.Solution, hs.ConvergenceError
    signatures = [inspect.signature(f) for f in public if callable(f) and f not in results]
    flags = [p for s in signatures for p in s.parameters.values() if isinstance(p.default, bool)]
    assert flags and all(flag.kind == flag.KEYWORD_ONLY for flag in flags)


def test_incidence_attributes_as_a_mapping_follow_the_pairs():
    pairs, roles = [("q", "b"), ("p", "b"), ("q", "a")], ["first", "only", "last"]
    table = hs.to_pandas(hs.Hypergraph.from_pairs(pairs, incidence_attributes={"role": roles}))
    found = table.set_index(["edge", "node"])["role"].to_dict()
    assert found == dict(zip(pairs, roles, strict=True))
