"""The two Cora hypergraphs, downloaded once from the HyperGCN repository.

That repository's Apache-2.0 licence is not a licence of the data, which others collected.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.datasets.dataset import Dataset
from hypergraph_ssl.datasets.downloads import fetch, load_plain_pickle

URL = (
    "https://raw.githubusercontent.com/malllabiisc/HyperGCN/"
    "de049387d8d8c9fe6ebab83cb4b49cacfd4ed534/"
)
CREDIT = "Yadati et al., NeurIPS 2019, from McCallum et al., 2000, and Sen et al., 2008"
N_SPLITS = 10

# The SHA-256 of each file. The two data sets differ only in their hypergraphs.
HYPERGRAPH_DIGESTS = {
    "coauthorship": "777d661210bdd122a4ce25284e07c6368e875a28122e75dca912c631db0935f6",
    "cocitation": "49abc7fff72a07de24e50d9d740d5cc63a32a40b2508995c16816fcb2729de80",
}
COMMON_DIGESTS = {
    "features": "a20ab3c4903d6cf97d277f5ce8d26735e31d08c888cdd11e3f0a5bb78d7c0602",
    "labels": "0e6edd0d971dde22c1116fa662362262163a7a6d557eafd60ac6857de4569527",
    "splits/1": "858c01eb7840ccde5658cf6dbd390306d7207e761dd5a7de3144ec5fcf7c1c50",
    "splits/2": "653cab3ccc01e47a88316a43623798fe7a60ea09810f07876ec335dbba4453c8",
    "splits/3": "5b59c16558e62a75ab57f8a344c563a860c104bd098506a04c356d0e98f7fd21",
    "splits/4": "cc7be482e7ecfe3f0a2ac464c9df971327fe4e1170f146e26e87bf9dcaaaa79d",
    "splits/5": "b2046f5a3421ebd91fc14fc676756dfae46493a5b6896d4b1d5dbf372e9e5f4e",
    "splits/6": "b555c4f43bf8789cb6f0c356f3ea472c22e889ab52029730c470d420e6787470",
    "splits/7": "06eca0840479684d1b61f96d86cc02b70e7afedda24d478dec7007b367c4460e",
    "splits/8": "6e0b4b5b8ed3d78c7d50804f05099ab611d2a949c811751e60b296fbabc405d5",
    "splits/9": "83065eeb78458770e371f4db6840511abb9daf03881424dff6735346e33ea749",
    "splits/10": "81671577cded62c8b9c0cb3d2fdec3207432bf30b129d4f4cef430ef9bd8412c",
}


def cora_coauthorship(cache: PathLike | None = None, *, url: str = URL) -> Dataset:
    """2,708 papers in 7 classes, with a hyperedge of each author's papers.

    The first call downloads about 1 MB, and needs the ``datasets`` extra.

    The hyperedge ids are the names of real authors. To share results without them, use
    ``hypergraph.relabel(edges=range(hypergraph.n_edges))``. This library grants no licence to
    the data: see the manual's page on data sets.

    Parameters
    ----------
    cache : str or path, optional
        The folder that keeps the files. By default it is in the user's cache directory.
    url : str, optional
        A mirror of the HyperGCN repository. Every file must match its pinned SHA-256.

    Returns
    -------
    Dataset
        With labels, 1,433 word features, and ten splits of 140 labelled papers.

    Examples
    --------
    >>> cora = cora_coauthorship()  # doctest: +SKIP
    >>> known = cora.labels[cora.splits[0]]  # doctest: +SKIP
    """
    return _load("coauthorship", cache, url)


def cora_cocitation(cache: PathLike | None = None, *, url: str = URL) -> Dataset:
    """The papers of `cora_coauthorship`, with a hyperedge of those that each paper cites.

    Parameters
    ----------
    cache : str or path, optional
        The folder that keeps the files. By default it is in the user's cache directory.
    url : str, optional
        A mirror of the HyperGCN repository. Every file must match its pinned SHA-256.

    Returns
    -------
    Dataset
        With labels, 1,433 word features, and ten splits of 140 labelled papers.
    """
    return _load("cocitation", cache, url)


def _load(kind: str, cache: PathLike | None, url: str) -> Dataset:
    digests = {"hypergraph": HYPERGRAPH_DIGESTS[kind], **COMMON_DIGESTS}
    paths = {name: f"data/{kind}/cora/{name}.pickle" for name in digests}
    contents = fetch(url, {paths[name]: digest for name, digest in digests.items()}, cache)
    files = {name: load_plain_pickle(contents[path]) for name, path in paths.items()}

    labels = pd.Series(files["labels"])
    hyperedges = {
        edge.item() if isinstance(edge, np.generic) else edge: sorted(papers)
        for edge, papers in files["hypergraph"].items()
    }
    matrix = vars(files["features"])
    features = sp.csr_array((matrix["data"], matrix["indices"], matrix["indptr"]), matrix["_shape"])
    splits = tuple(np.array(files[f"splits/{i + 1}"]["train"]) for i in range(N_SPLITS))
    hypergraph = Hypergraph(hyperedges, nodes=range(len(labels)))
    return Dataset(hypergraph, CREDIT, labels, features, splits)
