"""Limits

Each row gives input just beyond a limit, in a process capped at 4 GB of address space, and times
the ValueError that refuses it. Making the input is timed too.
"""

import contextlib
import gzip
import json
import resource
import tempfile
import time
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, isolated


def file(name, data):
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return name


def oversized_workbook():
    with zipfile.ZipFile("x.xlsx", "w") as archive:
        archive.writestr("a", "")
        archive.filelist[0].file_size = 2_000_000_001
    return "x.xlsx"


LIMITS = [
    (
        "Unpacked gzip data",
        "32 MB plus 250 times the packed bytes",
        lambda: hs.read(file("x.txt.gz", gzip.compress(b"1" * 50_000_000))),
    ),
    (
        "Nodes or hyperedges in an hMETIS or Matrix Market header",
        "10 million more than the entries",
        lambda: hs.read(file("x.hgr", "1 10000003\n1 2\n")),
    ),
    (
        "Largest position in a hyperedge index without num_nodes",
        "10 million more than the entries",
        lambda: hs.from_hyperedge_index([[10_000_002], [0]]),
    ),
    ("Nesting of JSON", "100 levels", lambda: hs.read(file("x.json", "[" * 101 + "]" * 101))),
    (
        "Attribute names in HIF or another library's object",
        "20,000",
        lambda: hs.read(
            file(
                "x.json",
                json.dumps(
                    {
                        "incidences": [
                            {"edge": 0, "node": 0, "attrs": {str(i): 1 for i in range(20_001)}}
                        ]
                    }
                ),
            )
        ),
    ),
    (
        "A table of such attributes",
        "10 million cells, or 100 for each row and value",
        lambda: hs.read(
            file(
                "x.json",
                json.dumps(
                    {
                        "incidences": [
                            {"edge": 0, "node": i, "attrs": {str(i): 1}} for i in range(3_163)
                        ]
                    }
                ),
            )
        ),
    ),
    (
        "Cells of a table",
        "200 million",
        lambda: hs.read_table(file("x.csv", "a," * 19_999 + "a\n" + "1\n" * 10_000)),
    ),
    (
        "One CSV cell",
        "50 million characters",
        lambda: hs.read_table(file("x.csv", "a,b\n1," + "x" * 50_000_001)),
    ),
    (
        "Lines above a table's header",
        "49",
        lambda: hs.from_table(file("x.csv", "title\n" * 50 + "a,b\n1,2\n"), "a"),
    ),
    ("An unpacked workbook", "2 GB", lambda: hs.read_table(oversized_workbook())),
    (
        "Text that @string names add to one BibTeX field",
        "10,000 characters",
        lambda: hs.read_table(
            file("x.bib", "@string{s = {" + "x" * 10_002 + "}}\n@misc{k, title = s}")
        ),
    ),
    (
        "An xlsx result",
        "1,048,575 rows; 16,384 columns; 32,767 characters a cell",
        lambda: hs.write_table(pd.DataFrame({"a": range(2**20)}), "x.xlsx"),
    ),
    (
        "Maximal cliques in from_cliques",
        "1 million by default",
        lambda: hs.from_cliques(nx.complete_multipartite_graph(*[3] * 13)),
    ),
    (
        "An explicit clique expansion or binary skeleton",
        "300 million entries",
        lambda: hs.Hypergraph([range(17_322)]).clique_expansion().adjacency(),
    ),
    (
        "A line graph",
        "150 million links",
        lambda: hs.analysis.line_graph(hs.Hypergraph([[0]] * 17_322)),
    ),
    (
        "Comparisons for a line graph",
        "10¹¹",
        lambda: hs.analysis.line_graph(hs.Hypergraph([[0, 1]] * 317_000), s=2),
    ),
    (
        "Links followed by s_closeness, s_harmonic, s_eccentricity, s_betweenness",
        "10¹¹",
        lambda: hs.analysis.s_closeness(hs.Hypergraph(np.arange(224_000)[:, None] + [0, 1])),
    ),
    (
        "A table of s-distances",
        "300 million entries",
        lambda: hs.analysis.s_distances(hs.Hypergraph(nodes=range(17_321))),
    ),
    (
        "The transition matrix",
        "300 million entries",
        lambda: hs.analysis.transition_matrix(hs.Hypergraph([range(17_321)])),
    ),
    (
        "Random walks",
        "300 million steps in all",
        lambda: hs.analysis.random_walks(hs.Hypergraph([[0, 1]]), steps=150_000_001),
    ),
    (
        "The largest hyperedge, for H- and Z-eigenvectors",
        "500 nodes",
        lambda: hs.analysis.eigenvector_centrality(hs.Hypergraph([range(501)]), kind="H"),
    ),
    (
        "One product with their tensor",
        "2 × 10¹⁰ steps",
        lambda: hs.analysis.eigenvector_centrality(
            hs.Hypergraph([range(500), *[[0, 1]] * 40_161]), kind="H"
        ),
    ),
    (
        "A downward closure, before repeats are merged",
        "100 million members",
        lambda: hs.analysis.downward_closure(hs.Hypergraph([range(10_001)]), max_size=2),
    ),
    (
        "A flag complex",
        "300 million members",
        lambda: hs.analysis.flag_complex(hs.Graph(np.ones((845, 845)))),
    ),
    (
        "A generated hypergraph",
        "300 million memberships",
        lambda: hs.analysis.random_hypergraph(1_000, 3_000_001, size=100),
    ),
    (
        "A picture",
        "2,000 nodes; 20,000 hyperedges",
        lambda: hs.plot.hypergraph(hs.Hypergraph([range(2_001)])),
    ),
    (
        "Linear constraints",
        "5,000",
        lambda: hs.minimize(
            hs.CliqueEnergy(hs.Hypergraph([[0, 1]])),
            constraints=(np.ones((5_001, 2)), np.ones(5_001)),
        ),
    ),
    (
        "Constraints times the components that only they determine",
        "300 million",
        lambda: hs.minimize(
            hs.CliqueEnergy(hs.Hypergraph(nodes=range(65_000))),
            constraints=(sp.kron(sp.eye_array(5_000), np.ones((1, 13)), "csr"), np.ones(5_000)),
        ),
    ),
    (
        "An explicit matrix power",
        "300 million entries",
        lambda: (hs.CliqueEnergy(hs.Hypergraph([[0, i] for i in range(1, 17_322)])) ** 2).matrix(),
    ),
    (
        "The matrix of a function or a real power",
        "300 million entries",
        lambda: hs.Energy(lambda v: v - v.mean(axis=0), nodes=range(17_321)).matrix(),
    ),
    (
        "Eigenvectors, with about 1.3 working vectors for each",
        "300 million entries",
        lambda: hs.spectral_embedding(hs.Hypergraph([range(100_000)]), 2_310),
    ),
    (
        "A table of neighbours",
        "300 million entries",
        lambda: hs.knn_graph(np.arange(20_000.0)[:, None], k=15_001),
    ),
    (
        "An ε-graph (estimated from a sample)",
        "300 million entries",
        lambda: hs.epsilon_graph(np.linspace(0, 1, 17_322)[:, None], eps=2),
    ),
    (
        "A geometric hypergraph",
        "300 million members",
        lambda: hs.geometric_hypergraph(np.linspace(0, 1, 845)[:, None], eps=2, max_size=3),
    ),
    (
        "A geometric skeleton, or the weights of equation 7",
        "2 × 10¹¹ steps",
        lambda: hs.geometric_skeletons(
            np.linspace(0, 1, 500)[:, None], eps=2, max_size=6, weights="sum"
        ),
    ),
    ("Pairs in a p-energy", "50 million", lambda: hs.PEnergy(hs.Hypergraph([range(10_001)]), p=3)),
    ("The largest coordinate", "10⁻¹⁰⁰ to 10¹⁰⁰", lambda: hs.knn_graph([[0], [2e100]])),
    ("The theory's factor", "e^±500", lambda: hs.PEnergy(np.eye(2, 110), p=3, eps=100)),
    (
        "Pairs in sparse label propagation",
        "20 million",
        lambda: hs.label(
            hs.Hypergraph([range(6_400)]), {0: 0, 1: 1}, method="sparse_label_propagation"
        ),
    ),
]


def refusals():
    resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
    rows = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for what, limit, beyond in LIMITS:
            start = time.perf_counter()
            try:
                beyond()
            except ValueError:
                rows.append(Row(f"{what}: {limit}", time.perf_counter() - start))
            else:
                raise AssertionError(f"Not refused: {what}")
    return rows


def run():
    yield from isolated(refusals)
