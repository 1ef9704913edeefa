"""Ways in which a peer's answer and ours agree. Each takes theirs, ours and our names."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp


def dense(values):
    return values.toarray() if sp.issparse(values) else np.asarray(values)


def groups(numbers):
    """The sets of ids that share a number."""
    return {frozenset(ids) for ids in numbers.groupby(numbers).groups.values()}


def member_sets(members_by_edge):
    return {edge: set(members) for edge, members in members_by_edge.items()}


def without_ids(edges):
    return sorted(map(sorted, edges))


def same_numbers(theirs, ours, _):
    np.testing.assert_allclose(dense(ours), dense(theirs), atol=1e-8)


def same_ids(theirs, ours, _):
    assert sorted(ours) == sorted(theirs)


def same_members(theirs, ours, _):
    assert member_sets(ours) == member_sets(theirs)


def same_scores(theirs, ours, _):
    assert ours.to_dict() == pytest.approx(dict(theirs))


def same_groups(theirs, ours, _):
    assert groups(ours) == set(map(frozenset, theirs))


def same_numbering(theirs, ours, _):
    """Two numberings of the nodes make the same groups."""
    assert groups(ours) == groups(pd.Series(theirs))


def same_links(theirs, ours, _):
    assert set(ours) == set(theirs)
    assert set(map(frozenset, ours.edges)) == set(map(frozenset, theirs.edges))


def same_bipartite_graph(theirs, ours, vertices):
    """``vertices`` gives our name for each of theirs."""
    renamed = nx.relabel_nodes(theirs, vertices)
    assert ours.is_directed() == theirs.is_directed()
    assert nx.to_dict_of_dicts(ours, edge_data=1) == nx.to_dict_of_dicts(renamed, edge_data=1)


def written(ax):
    """All that a picture writes beside its marks or along its axes."""
    texts = [*ax.texts, *ax.get_xticklabels(), *ax.get_yticklabels()]
    return {text.get_text() for text in texts}
