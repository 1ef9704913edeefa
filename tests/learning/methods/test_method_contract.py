"""What every named method promises, on graphs and on hypergraphs."""

import pickle

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.learning import methods


@pytest.fixture(params=methods.NAMED)
def method(request):
    return request.param


@pytest.fixture(params=["hypergraph", "graph"])
def run(request, method):
    def label(edges, labels, weights=None, nodes=None):
        data = hs.Hypergraph(edges, weights, nodes)
        if request.param == "graph":
            data = hs.Graph(data.clique_expansion().adjacency(), data.nodes)
        return hs.label(data, labels, method=method)

    return label


def communities(start=0, seed=0):
    """Three overlapping groups of ten nodes, with two labels in each."""
    rng = np.random.default_rng(seed)
    edges = [group + rng.permutation(10)[:5] for group in (0, 10, 20) for _ in range(15)]
    edges += [rng.permutation(30)[:4] for _ in range(6)]
    labels = {start + i: "abc"[i // 10] for i in (0, 1, 10, 11, 20, 21)}
    return [(start + edge).tolist() for edge in edges], labels, rng.uniform(1, 2, len(edges))


def test_clear_communities_are_found(run, method):
    result = run(*communities())
    assert "".join(result.labels) == "a" * 10 + "b" * 10 + "c" * 10
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1)
    assert result.method.startswith(method)


@pytest.mark.parametrize("factor", [1e-12, 1e12])
def test_the_scale_of_the_weights_does_not_matter(run, factor):
    edges, labels, weights = communities()
    plain, scaled = run(edges, labels, weights), run(edges, labels, weights * factor)
    pd.testing.assert_series_equal(scaled.labels, plain.labels)
    np.testing.assert_allclose(scaled.probabilities, plain.probabilities, atol=1e-4)


def test_a_faint_component_gets_the_same_labels(run):
    (edges, labels, weights), (others, more, faint) = communities(), communities(30, seed=1)
    plain = run(edges + others, labels | more, np.r_[weights, faint])
    scaled = run(edges + others, labels | more, np.r_[weights, faint * 1e-10])
    pd.testing.assert_series_equal(scaled.labels, plain.labels)
    if not plain.method.startswith("auto"):  # which may choose otherwise
        np.testing.assert_allclose(scaled.probabilities, plain.probabilities, atol=1e-4)


def test_nodes_that_no_label_reaches_get_none_and_change_nothing(run):
    edges, labels, weights = communities()
    extra = [[30, 31, 32], [32, 33], [34], [], [0, 35]]
    result = run(edges + extra, labels, [*weights, 50, 1, 1, 1, 0], range(37))
    assert result.labels[30:].isna().all()
    assert result.to_frame().source[30:].eq("unreachable").all()
    alone = run(edges, labels, weights)
    assert result.labels[:30].tolist() == alone.labels.tolist()
    if not alone.method.startswith("auto"):
        np.testing.assert_allclose(result.probabilities[:30], alone.probabilities, atol=1e-4)


def test_a_component_with_one_known_class_takes_it(run):
    edges, labels, _ = communities()
    chain = [[i, i + 1] for i in range(30, 180)]
    result = run(edges + chain, labels | {30: "c", 181: "b"}, nodes=range(182))
    assert "".join(result.labels[30:]) == "c" * 151 + "b"


def test_a_class_stays_in_the_components_that_have_it(run):
    (edges, labels, _), (others, _, _) = communities(), communities(30)
    result = run(edges + others, labels | {30: "b", 40: "d"})
    assert set(result.labels[:30]) == set("abc") and set(result.labels[30:]) == set("bd")


def test_the_class_of_a_long_path_changes_at_the_middle(run, method):
    if method == "sparse_label_propagation":
        pytest.skip("defined by a fixed number of steps, which oscillate on a path")
    result = run([[i, i + 1] for i in range(100)], {0: "a", 100: "b"})
    assert set(result.labels[:50]) == {"a"} and set(result.labels[51:]) == {"b"}


def test_one_class_labels_all_that_it_reaches(run):
    assert run([[0, 1, 2], [2, 3]], {1: "a"}).labels.tolist() == ["a"] * 4


def test_every_node_labelled(run):
    labels = {0: 7, 1: -1, 2: 0, 3: 7}
    result = run([[0, 1, 2], [2, 3]], labels)
    assert result.labels.to_dict() == labels
    assert result.to_frame().confidence.eq(1).all()


def test_a_class_without_an_unlabelled_neighbour(run):
    edges, labels, _ = communities()
    result = run([*edges, [0, 30]], labels | {30: "z"})
    assert result.labels[30] == "z" and set(result.labels[10:30]) <= set("abc")
    assert np.isfinite(result.probabilities).all(axis=None)


def test_no_hyperedges(run):
    result = run([], {"x": 1, "y": 2}, nodes=["x", "y", "z"])
    assert result.labels.isna().tolist() == [False, False, True]


def test_neither_ids_nor_order_matter(run):
    edges, labels, weights = communities()
    renamed = [[f"n{node}" for node in reversed(edge)] for edge in reversed(edges)]
    given = {f"n{node}": {"a": 7, "b": 0, "c": -1}[value] for node, value in labels.items()}
    result, plain = run(renamed, given, weights[::-1]), run(edges, labels, weights)
    found = result.labels[[f"n{node}" for node in range(30)]]
    assert [{7: "a", 0: "b", -1: "c"}[value] for value in found] == plain.labels.tolist()


def test_points_keep_their_ids_and_may_repeat(method):
    points = np.random.default_rng(0).integers(0, 40, (100, 3), np.uint8)
    points[50:] += 200
    points[:35] = points[0]
    frame = pd.DataFrame(points, [f"p{i}" for i in range(100)])
    result = hs.label(frame, {"p0": "a", "p40": "a", "p50": "b", "p99": "b"}, method=method)
    assert result.labels.index.equals(frame.index)
    assert "".join(result.labels) == "a" * 50 + "b" * 50


@pytest.mark.parametrize("n", [1, 2, 3])
def test_fewer_points_than_neighbours(method, n):
    points = np.array([[0.0], [10], [1]])[:n]
    labels = dict(enumerate("ab"[:n]))
    assert hs.label(points, labels, method=method).labels.notna().all()


def test_the_name_is_the_object_with_its_defaults(method):
    edges, labels, _ = communities()
    kind, hypergraph = methods.NAMED[method], hs.Hypergraph(edges)
    assert getattr(hs.methods, kind.__name__) is kind
    by_object = hs.label(hypergraph, labels, method=pickle.loads(pickle.dumps(kind())))
    by_name = hs.label(hypergraph, labels, method=method.title().replace("_", "-"))
    pd.testing.assert_frame_equal(by_object.probabilities, by_name.probabilities)


def test_unknown_methods_are_refused():
    with pytest.raises(ValueError, match=r"'poison'.*poisson"):
        methods.resolve("poison")
    with pytest.raises(TypeError, match=r"Poisson\(\)"):
        methods.resolve(methods.Poisson)


def test_rounding_does_not_break_a_tie():
    class Tied(hs.methods.Method):
        name = "tied"

        def prepare(self, data, solves=1):
            return lambda known: hs.methods.Scores(np.array([[0.3, 0.1 + 0.2]] * 3))

    H = hs.Hypergraph([[0, 1, 2]])
    assert hs.label(H, {0: "b", 1: "a"}, method=Tied()).labels[2] == "a"


def test_a_method_of_ones_own_receives_what_the_manual_says():
    received = []

    class Recorder(hs.methods.Method):
        name = "recorder"
        uses_features = True

        def prepare(self, data, solves=1):
            def score(known):
                received.extend([data, known])
                return hs.methods.Scores(np.array([[0, 1], [0, 0], [1, 3]]))

            return score

    H = hs.Hypergraph([["x", "y", "z"]])
    result = hs.label(H, {"z": "a", "x": "b"}, {"x": [1.0], "z": [3.0]}, Recorder())
    data, known = received
    assert isinstance(data, hs.methods.Data) and data.hypergraph is H and data.points is None
    assert isinstance(data.features, hs.methods.Features)
    assert data.features.rows.tolist() == [[-1], [0], [1]]
    assert data.features.present.tolist() == [True, False, True]
    assert isinstance(known, hs.methods.Known) and known.classes.tolist() == ["a", "b"]
    assert known.rows.tolist() == [0, 2] and known.codes.tolist() == [1, 0]
    assert result.to_frame().source.tolist() == ["given", "unreachable", "given"]
