"""What both classes of hypergraph do, against plain dictionaries."""

import copy
import pickle
import random
from dataclasses import replace

import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.core.model import generate


@pytest.fixture(params=range(5))
def rng(request):
    return random.Random(request.param)


@pytest.fixture(params=[False, True], ids=["undirected", "directed"])
def model(request, rng):
    return generate(rng, request.param)


def test_lookups(model):
    H = model.build()
    model.check(H)
    assert H.sizes().tolist() == [len(model.of(edge)) for edge in model.edges]
    for edge in model.edges:
        assert H.members(edge).tolist() == [node for node in H if node in model.of(edge)]
        equal = [other for other in model.edges if model.shape(other) == model.shape(edge)]
        assert H.find_edges(*model.shape(edge)).tolist() == equal
    assert H.find_edges(*[["stranger"] for _ in model.sides]).empty
    for node, degree, weighted in zip(H, H.degrees(), H.degrees(weighted=True), strict=True):
        edges = [edge for edge in model.edges if node in model.of(edge)]
        assert H.edges_of(node).tolist() == edges
        assert H.degree(node) == degree == len(edges)
        expected = sum(
            model.edges[edge][0]
            * max(value[0] for key, value in model.members.items() if key[:2] == (edge, node))
            for edge in edges
        )
        assert H.degree(node, weighted=True) == weighted == expected


def test_removals(model, rng):
    H = model.build()
    kept = rng.sample(list(model.nodes), 5)
    gone = model.nodes.keys() - kept
    inside = [edge for edge in model.edges if not model.of(edge) & gone]
    meeting = [edge for edge in model.edges if model.of(edge) - gone]
    model.part(kept, inside).check(H.restrict(kept))
    model.part(kept, inside + meeting).check(H.restrict(kept, trim=True))
    model.part(kept, inside).check(H.remove_nodes(gone, with_edges=True))
    model.part(kept, model.edges).check(H.remove_nodes(gone))
    pairs = [edge for edge in model.edges if len(model.of(edge)) == 2]
    model.part(model.nodes, pairs).check(H.restrict(size=2))
    model.part(model.nodes, model.edges.keys() - pairs).check(H.remove_edges(pairs))
    lost = rng.sample(list(model.members), 4)
    left = {key: value for key, value in model.members.items() if key not in lost}
    replace(model, members=left).check(H.remove_members(lost))


def test_additions(model):
    H = model.build()
    new = [("e1", node, *side) for node in [*model.nodes, "new"] for side in model.sides[-1:]]
    nodes = model.nodes | {"new": (1, None)}
    members = dict.fromkeys(new, (1, None)) | model.members
    replace(model, nodes=nodes, members=members).check(H.add_members(new))
    replace(model, nodes=nodes).check(H.add_nodes(["new"]))

    old = next(iter(model.nodes))
    held, weights = (["new"], ["new", old]), ([2], [3, 4])
    added = {(0, "new", "tail"): (2, None), (0, "new", "head"): (3, None)}
    added[0, old, "head"] = 4, None
    if not model.directed:
        held, weights, added = held[1], weights[1], {(0, "new"): (3, None), (0, old): (4, None)}
    edges = model.edges | {0: (5, "late")}
    replace(model, nodes=nodes, edges=edges, members=model.members | added).check(
        H.add_edges([held], 5, {"note": "late"}, incidence_weights=[weights])
    )


def test_union_intersection_and_difference(model):
    edges = list(model.edges)

    def part(some):
        return model.part(set().union(*map(model.of, some)), some)

    first, second = part(edges[:8]), part(edges[5:])
    second.nodes = dict(reversed(second.nodes.items()))
    A, B = first.build(), second.build()
    part(edges).check(A.union(B), node_order=False)
    B = B.reweight(9, incidence_weights=9)
    first.part(second.nodes, edges[5:8]).check(A.intersection(B))
    first.part(first.nodes, edges[:5]).check(A.difference(B))

    B = B.relabel(edges=range(B.n_edges))
    shared = [edge for edge in first.edges if first.shape(edge) in map(second.shape, second.edges)]
    first.part(second.nodes, shared).check(A.intersection(B, by="members"))
    first.part(first.nodes, first.edges.keys() - shared).check(A.difference(B, by="members"))
    assert A.difference(B) == A


def test_one_id_for_two_hyperedges_is_refused(model):
    H = model.build()
    other = H.add_members([("e3", "new", *model.sides[-1])])
    for combine in H.union, H.intersection, H.difference:
        with pytest.raises(ValueError, match="Hyperedge 'e3' has other members"):
            combine(other)
    with pytest.raises(ValueError, match="by must be 'id' or 'members'"):
        H.intersection(H, by="nodes")


def test_duplicates(model):
    def signature(edge):
        return {key[1:]: value[0] for key, value in model.members.items() if key[0] == edge}

    first = {e: next(f for f in model.edges if signature(f) == signature(e)) for e in model.edges}
    H = model.build()
    assert H.duplicates() == {edge: to for edge, to in first.items() if edge != to}
    merged = model.part(model.nodes, set(first.values()))
    for edge, (_, note) in merged.edges.items():
        merged.edges[edge] = sum(model.edges[e][0] for e in first if first[e] == edge), note
    merged.check(H.merge_duplicates())


def test_incidences_can_be_edited(model, rng):
    H = model.build()
    some = rng.sample(list(model.members), 3)
    edited = replace(model, members=model.members | dict.fromkeys(some, (7, "new")))
    by_mapping = H.reweight(incidence_weights=dict.fromkeys(some, 7))
    edited.check(by_mapping.with_attributes(incidences={"note": dict.fromkeys(some, "new")}))

    table = edited.build().incidence_table()
    notes = table["note"].tolist()
    edited.check(by_mapping.with_attributes(incidences={"note": notes}))
    shuffled = table.sample(frac=1, random_state=0)
    by_series = H.reweight(incidence_weights=shuffled["weight"])
    edited.check(by_series.with_attributes(incidences=shuffled[["note"]]))
    edited.check(by_series.with_attributes(incidences={"note": shuffled["note"]}))
    edited.check(by_series.with_attributes(incidences=edited.build().incidence_attributes))
    model.check(H)


def test_bad_edits_of_incidences():
    H = hs.Hypergraph({"p": ["a", "b"], "q": ["b"]})
    with pytest.raises(ValueError, match="Node 'a' is not in hyperedge 'q'"):
        H.with_attributes(incidences={"role": {("q", "a"): "chair"}})
    with pytest.raises(ValueError, match="node 'b' in hyperedge 'q' has -1"):
        H.reweight(incidence_weights={("q", "b"): -1})
    twice = pd.Series([1, 2], pd.MultiIndex.from_tuples([("p", "a")] * 2))
    with pytest.raises(ValueError, match="listed twice"):
        H.reweight(incidence_weights=twice)
    with pytest.raises(ValueError, match="2 values for 3 incidences"):
        H.with_attributes(incidences={"role": [1, 2]})


def test_equality_and_copies(model):
    H = model.build()
    backwards = [dict(reversed(d.items())) for d in (model.nodes, model.edges, model.members)]
    assert type(model)(model.directed, *backwards).build() == H
    key = next(iter(model.members))
    assert H.reweight(incidence_weights={key: 9}) != H
    assert H.with_attributes(incidences={"note": {key: "other"}}) != H
    assert H.remove_members([key]) != H
    model.check(pickle.loads(pickle.dumps(H)))
    model.check(copy.deepcopy(H))


@pytest.mark.parametrize("cls", [hs.Hypergraph, hs.DiHypergraph])
def test_errors_name_the_public_class(cls):
    with pytest.raises(TypeError, match=rf"^{cls.__name__}\.restrict\(\) got an unexpected"):
        cls().restrict(order=2)
    with pytest.raises(AttributeError, match=f"A {cls.__name__} is immutable"):
        cls().weights = []
