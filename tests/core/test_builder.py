"""The builder, against plain dictionaries and xgi."""

import pickle
import random

import numpy as np
import pytest

import hypergraph_ssl as hs
from tests.core.model import Model, generate


def change(builder, model, rng):
    """Make one random change to both."""
    pool = [*model.nodes, *(f"v{rng.randrange(30)}" for _ in range(3))]
    node, side = rng.choice(pool), rng.choice(model.sides)
    edge = rng.choice([*model.edges] or [None])
    weight, note = rng.choice([None, None, 0, 2.5]), rng.choice([None, None, "x", "y"])
    attributes = note and {"note": note}

    def update(values, key):
        old_weight, old_note = values.get(key, (1, None))
        values[key] = old_weight if weight is None else weight, note or old_note

    def keep(nodes, edges):
        vars(model).update(vars(model.part(nodes, edges)))

    match rng.randrange(8):
        case 0:
            builder.add_node(node, weight, attributes)
            update(model.nodes, node)
        case 1 if edge is not None:
            builder.add_member(edge, node, *side, weight=weight, attributes=attributes)
            model.nodes.setdefault(node, (1, None))
            update(model.members, (edge, node, *side))
        case 2 if node in model.nodes:
            with_edges = rng.random() < 0.5
            builder.remove_node(node, with_edges=with_edges)
            edges = [e for e in model.edges if not (with_edges and node in model.of(e))]
            keep(model.nodes.keys() - {node}, edges)
        case 3 if edge is not None:
            builder.remove_edge(edge)
            keep(model.nodes, model.edges.keys() - {edge})
        case 4 if model.members:
            key = rng.choice(list(model.members))
            builder.remove_member(*key)
            del model.members[key]
        case _:
            held = [rng.choices(pool, k=rng.randrange(4)) for _ in model.sides]
            members = held if model.directed else held[0]
            each = rng.choice([None, 3])
            id = rng.choice([None, "again" if "again" not in model.edges else None])
            edge = builder.add_edge(members, weight, attributes, id=id, incidence_weights=each)
            assert edge not in model.edges and id in (None, edge)
            update(model.edges, edge)
            for side, nodes in zip(model.sides, held, strict=True):
                for node in nodes:
                    model.nodes.setdefault(node, (1, None))
                    model.members[edge, node, *side] = each or 1, None


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_random_changes(seed, directed):
    rng = random.Random(seed)
    if seed % 2:
        model = generate(rng, directed)
        builder = hs.HypergraphBuilder(model.build())
    else:
        model = Model(directed)
        builder = hs.HypergraphBuilder(directed=directed)
    snapshots = []
    for step in range(121):
        if step % 30 == 0:
            snapshots.append((model.part(model.nodes, model.edges), builder.build()))
            builder = pickle.loads(pickle.dumps(builder)) if step == 60 else builder
        change(builder, model, rng)
        assert (builder.n_nodes, builder.n_edges) == (len(model.nodes), len(model.edges))
    for earlier, built in snapshots:
        earlier.check(built)


def test_agrees_with_xgi():
    xgi = pytest.importorskip("xgi")
    rng = random.Random(0)
    builder, peer = hs.HypergraphBuilder(), xgi.Hypergraph()
    for step in range(200):
        members = rng.sample(range(40), 3)
        builder.add_edge(members)
        peer.add_edge(members)
        if step % 5 == 4:
            edge = rng.choice(list(peer.edges))
            builder.remove_edge(edge)
            peer.remove_edge(edge)
        if step % 9 == 8:
            builder.remove_node(members[0], with_edges=bool(step % 2))
            peer.remove_node(members[0], strong=bool(step % 2), remove_empty=False)
    assert builder.build() == hs.Hypergraph(peer.edges.members(dtype=dict), nodes=list(peer))


def test_order_of_nodes():
    def built(nodes, members, start=None):
        builder = hs.HypergraphBuilder(start)
        for node in nodes:
            builder.add_node(node)
        builder.add_edge(members)
        return list(builder.build()), builder.build().ordered

    assert built([], [5, 3]) == ([3, 5], False)
    assert built([], np.array([1, 0])) == ([0, 1], True)
    assert built([], ["b", "a"]) == (["b", "a"], False)
    assert built([5, 3], [3]) == ([5, 3], True)
    assert built([], [4], hs.Hypergraph([[3, 5]])) == ([3, 4, 5], False)
    assert built([], [4], hs.Hypergraph(nodes=[5, 3])) == ([5, 3, 4], False)


def test_fresh_ids_follow_the_largest():
    builder = hs.HypergraphBuilder(hs.Hypergraph({4: [1]}, metadata={"name": "five"}))
    given = [None, "a", None, 9.5, None, 2, None, 2**60 + 1, None]
    expected = [5, "a", 6, 9.5, 10, 2, 11, 2**60 + 1, 2**60 + 2]
    assert [builder.add_edge([1], id=id) for id in given] == expected
    assert builder.build().edges.tolist() == [4, *expected]
    assert builder.build().metadata == {"name": "five"}


def test_directed_incidence_weights():
    builder = hs.HypergraphBuilder(directed=True)
    builder.add_edge((["H2", "O2"], ["H2O"]), incidence_weights=([2, 1], [2]))
    weights = builder.build().incidence_table()["weight"].to_dict()
    assert weights == {(0, "H2", "tail"): 2, (0, "O2", "tail"): 1, (0, "H2O", "head"): 2}
    assert repr(builder) == "<HypergraphBuilder: 3 nodes, 1 hyperedge, directed>"
    with pytest.raises(ValueError, match="side must be 'tail' or 'head'"):
        builder.add_member(0, "Pt")
    with pytest.raises(ValueError, match=r"needs \(tail, head\)"):
        builder.add_edge(["a", "b", "c"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.add_edge("new"), "is the str 'new'"),
        (lambda b: b.add_edge(["new", None]), "None or NaN"),
        (lambda b: b.add_edge(["new", np.nan]), "None or NaN"),
        (lambda b: b.add_edge(["new", ["a"]]), "unhashable"),
        (lambda b: b.add_edge(["new"], -1), "hyperedge 0 has -1"),
        (lambda b: b.add_edge(["new"], np.inf), "hyperedge 0 has inf"),
        (lambda b: b.add_edge(["new"], attributes=["x"]), "must be a mapping"),
        (lambda b: b.add_edge(["new"], id="p"), "already a hyperedge 'p'"),
        (lambda b: b.add_edge(["new"], incidence_weights=[1, 2]), "Expected 1 incidence"),
        (lambda b: b.add_edge(["new"] * 2, incidence_weights=[1, 2]), "Two different weights"),
        (lambda b: b.add_edge({"new", "a"}, incidence_weights=[1, 2]), "is a set"),
        (lambda b: b.add_node("new", "heavy"), "must be numbers"),
        (lambda b: b.add_member("q", "new"), "Unknown hyperedge 'q'"),
        (lambda b: b.add_member("p", "new", "head"), "has no sides"),
        (lambda b: b.add_member("p", "new", weight=np.nan), "must be finite"),
        (lambda b: b.remove_node("new"), "Unknown node 'new'"),
        (lambda b: b.remove_edge("q"), "Unknown hyperedge 'q'"),
        (lambda b: b.remove_member("p", "b"), "Node 'b' is not in hyperedge 'p'"),
    ],
)
def test_a_refused_change_changes_nothing(call, message):
    start = hs.Hypergraph({"p": ["a"]}, nodes=["a", "b"])
    builder = hs.HypergraphBuilder(start)
    with pytest.raises((TypeError, ValueError), match=message):
        call(builder)
    assert builder.build() == start and builder.build().ordered
    assert builder.add_edge(["a"]) == 0
