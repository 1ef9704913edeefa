import json
import os
import pickle

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp

import hypergraph_ssl as hs
from hypergraph_ssl.datasets.downloads import load_plain_pickle


@pytest.mark.parametrize("kind", ["coauthorship", "cocitation"])
def test_cora_equals_its_plain_text_copy_and_is_cached(shared, serve, tmp_path, capfd, kind):
    url, requests = serve(shared / "formats/hypergcn")
    load = getattr(hs.datasets, f"cora_{kind}")
    cora, folder = load(tmp_path, url=url), shared / "data" / f"cora-{kind}"
    H, lines = cora.hypergraph, (folder / "hyperedges.txt").read_text().splitlines()
    expected = [sorted(map(int, line.replace(",", " ").split())) for line in lines]
    assert H.n_nodes == 2708 and sorted(H.members(e).tolist() for e in H.edges) == sorted(expected)
    assert cora.labels.tolist() == np.loadtxt(folder / "labels.txt", int).tolist()
    assert (cora.features != sp.load_npz(folder / "features.npz")).nnz == 0
    splits = json.loads((folder / "splits.json").read_text())
    assert list(map(set, cora.splits)) == list(map(set, splits))
    assert load(tmp_path, url=url).hypergraph == H and len(requests) == 13
    assert capfd.readouterr() == ("", "")


def test_other_bytes_are_never_unpickled_or_cached(serve, tmp_path):
    (folder := tmp_path / "site/data/cocitation/cora").mkdir(parents=True)
    (folder / "hypergraph.pickle").write_bytes(pickle.dumps({0: [1, 2]}))
    url, _ = serve(tmp_path / "site")
    with pytest.raises(ValueError, match="SHA256"):
        hs.datasets.cora_cocitation(tmp_path / "cache", url=url)
    assert not list((tmp_path / "cache").rglob("*.pickle"))
    with pytest.raises(OSError, match=r"Cannot fetch .*hypergraph\.pickle"):
        hs.datasets.cora_coauthorship(tmp_path / "cache", url=url)


def test_only_plain_data_is_unpickled():
    with pytest.raises(pickle.UnpicklingError, match="not plain data"):
        load_plain_pickle(pickle.dumps(os.getcwd))


def test_the_bibliography_is_seeded():
    first, again, other = (hs.datasets.bibliography(300, random_state=seed) for seed in (1, 1, 2))
    assert first.equals(again) and not first["Title"].equals(other["Title"])
    known = first.dropna(subset="Topic")
    assert len(known) == 15 and known["Topic"].equals(known["True topic"])


@pytest.mark.parametrize(
    ("options", "error"),
    [({"n_papers": 0}, ValueError), ({"n_papers": 2.5}, TypeError), ({"labelled": 5}, ValueError)],
)
def test_bad_sizes(options, error):
    with pytest.raises(error, match=next(iter(options))):
        hs.datasets.bibliography(**options)


def test_authors_tell_much_of_the_topic_but_not_all():
    papers = hs.datasets.bibliography()
    found = hs.label(hs.from_table(papers, "Authors"), papers["Topic"], method="clique").labels
    assert 0.35 < (found.astype(object) == papers["True topic"]).mean() < 0.85


def test_classic_hypergraphs_expand_to_their_graphs():
    for data, graph in [
        (hs.datasets.karate_club(), nx.karate_club_graph()),
        (hs.datasets.les_miserables(), nx.les_miserables_graph()),
    ]:
        linked = data.hypergraph.clique_expansion().adjacency().toarray() > 0
        assert (linked == nx.to_numpy_array(graph, weight=None)).all()
    assert hs.datasets.southern_women().hypergraph.sizes().sum() == 89
