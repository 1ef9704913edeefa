"""Directed hypergraphs for the tests of files and conversions."""

import pandas as pd
from hypothesis import strategies as st

import hypergraph_ssl as hs

REACTIONS = hs.DiHypergraph.from_triples(
    [
        ("r", "enzyme", "tail"),
        ("r", "sugar", "tail"),
        ("r", "enzyme", "head"),
        ("in", "sugar", "head"),
    ],
    weights=[0.5, 0, 3],
    nodes=["sugar", "enzyme", "alone"],
    edges=["r", "empty", "in"],
    incidence_weights=[2, 1, 5, 0],
    node_weights=[1, 2, 3],
    node_attributes={"mass": {"sugar": 2**60 + 1}},
    edge_attributes={"edge": ["a", None, "b"]},
    incidence_attributes=pd.DataFrame({"direction": ["head", "up", None, "tail"]}),
    metadata={"name": "cell", "type": "metabolic"},
)


@st.composite
def dihypergraphs(draw, incidence_weights=True):
    """With empty sides, nodes on both, isolated nodes, weights of 0 and either type of id."""
    nodes = draw(st.sampled_from([[3, 1, 2, 0], ["b", "a", "NA", "d"]]))
    side = st.lists(st.sampled_from(nodes), unique=True)
    edges = draw(st.dictionaries(st.sampled_from("pqrs"), st.tuples(side, side)))

    def weights(items):
        return [draw(st.sampled_from([1, 1, 0, 2.5])) for _ in items]

    by_side = [(weights(tail), weights(head)) for tail, head in edges.values()]
    return hs.DiHypergraph(
        edges, weights(edges), nodes, incidence_weights=by_side if incidence_weights else None
    )


def sides(hypergraph):
    """Each hyperedge's tail and head as sets, which is how xgi gives them."""
    return {edge: (set(tail), set(head)) for edge, (tail, head) in hypergraph.to_dict().items()}
