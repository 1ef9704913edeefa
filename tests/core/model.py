"""A hypergraph as plain dictionaries, with each edit written the obvious way."""

from dataclasses import dataclass, field

import pandas as pd

import hypergraph_ssl as hs


@dataclass
class Model:
    """Each dictionary's values are (weight, note). A note is an attribute, or None."""

    directed: bool
    nodes: dict = field(default_factory=dict)
    edges: dict = field(default_factory=dict)
    members: dict = field(default_factory=dict)  # by (edge, node), or by (edge, node, side)

    @property
    def sides(self):
        """What may follow (edge, node) in a membership."""
        return [("tail",), ("head",)] if self.directed else [()]

    def of(self, edge, *side):
        """A hyperedge's nodes, on one side or on any."""
        return {key[1] for key in self.members if key[0] == edge and side in ((), key[2:])}

    def shape(self, edge):
        return [self.of(edge, *side) for side in self.sides]

    def part(self, nodes, edges):
        return Model(
            self.directed,
            {node: value for node, value in self.nodes.items() if node in nodes},
            {edge: value for edge, value in self.edges.items() if edge in edges},
            {k: value for k, value in self.members.items() if k[0] in edges and k[1] in nodes},
        )

    def build(self):
        build = hs.DiHypergraph.from_triples if self.directed else hs.Hypergraph.from_pairs
        edge_weights, edge_notes = columns(self.edges)
        node_weights, node_notes = columns(self.nodes)
        weights, notes = columns(self.members)
        return build(
            list(self.members),
            edge_weights,
            list(self.nodes),
            list(self.edges),
            incidence_weights=weights,
            node_weights=node_weights,
            node_attributes=node_notes,
            edge_attributes=edge_notes,
            incidence_attributes=notes,
        )

    def check(self, hypergraph, *, node_order=True):
        assert isinstance(hypergraph, hs.DiHypergraph if self.directed else hs.Hypergraph)
        assert rows(hypergraph.node_table()) == self.nodes
        assert rows(hypergraph.edge_table()) == self.edges
        assert rows(hypergraph.incidence_table()) == self.members
        assert hypergraph.edges.tolist() == list(self.edges)
        assert not node_order or list(hypergraph) == list(self.nodes)
        for edge, held in hypergraph.to_dict().items():
            sides = list(held) if self.directed else [held]
            assert sides == [[n for n in hypergraph if n in side] for side in self.shape(edge)]


def columns(values):
    return [weight for weight, _ in values.values()], {"note": [n for _, n in values.values()]}


def rows(table):
    notes = table.get("note", [None] * len(table))
    return {
        id: (weight, None if pd.isna(note) else note)
        for id, weight, note in zip(table.index, table["weight"], notes, strict=True)
    }


def generate(rng, directed, n_nodes=7, n_edges=12):
    """Small enough for repeated hyperedges, empty sides and nodes on both sides to be common."""
    name = rng.choice([int, "n{}".format, lambda i: ("n", i)])
    model = Model(directed)
    for node in map(name, rng.sample(range(n_nodes), n_nodes)):
        model.nodes[node] = rng.randrange(3), f"node {node}"
    for edge in map("e{}".format, range(n_edges)):
        model.edges[edge] = rng.randrange(4), f"edge {edge}"
        pool = list(model.nodes)[: rng.choice([2, n_nodes - 1])]
        for side in model.sides:
            for node in rng.sample(pool, rng.randrange(min(len(pool), 3) + 1)):
                key = edge, node, *side
                model.members[key] = rng.choice([1, 1, 1, 1, 2, 0]), str(key)
    return model
