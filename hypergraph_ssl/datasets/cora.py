"""The two Cora hypergraphs, downloaded once from the HyperGCN repository.

That repository's Apache-2.0 licence is not a licence of the data, which others collected.
"""

import hashlib
import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.datasets.dataset import Dataset
from hypergraph_ssl.io.text import PathLike

URL = (
    "https://raw.githubusercontent.com/malllabiisc/HyperGCN/"
    "de049387d8d8c9fe6ebab83cb4b49cacfd4ed534/"
)
CREDIT = "Yadati et al., NeurIPS 2019, from McCallum et al., 2000, and Sen et al., 2008"
# SHA-256 digests. The two data sets differ only in their hypergraphs.
HYPERGRAPHS = {
    "coauthorship": "777d661210bdd122a4ce25284e07c6368e875a28122e75dca912c631db0935f6",
    "cocitation": "49abc7fff72a07de24e50d9d740d5cc63a32a40b2508995c16816fcb2729de80",
}
COMMON = {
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

    It comes with 1,433 word features and ten splits of 140 labelled papers. The first call
    downloads about 1 MB, and needs the ``datasets`` extra.

    The hyperedge ids are the names of real authors. To share results without them, use
    ``hypergraph.relabel(edges=range(hypergraph.n_edges))``. This library grants no licence to
    the data: see the manual's page on data sets.

    Parameters
    ----------
    cache
        The folder that keeps the files. By default it is in the user's cache directory.
    url
        A mirror of the HyperGCN repository. Every file must match its pinned SHA-256.

    Examples
    --------
    >>> cora = cora_coauthorship()  # doctest: +SKIP
    >>> known = cora.labels[cora.splits[0]]  # doctest: +SKIP
    """
    return _load("coauthorship", cache, url)


def cora_cocitation(cache: PathLike | None = None, *, url: str = URL) -> Dataset:
    """The papers of `cora_coauthorship`, with a hyperedge of those that each paper cites."""
    return _load("cocitation", cache, url)


def _load(kind: str, cache: PathLike | None, url: str) -> Dataset:
    pooch = require("pooch", "datasets")
    digests = {"hypergraph": HYPERGRAPHS[kind], **COMMON}
    paths = {name: f"data/{kind}/cora/{name}.pickle" for name in digests}
    store = pooch.create(
        pooch.os_cache("hypergraph_ssl") if cache is None else Path(cache).expanduser(),
        url.rstrip("/") + "/",
        registry={paths[name]: f"sha256:{digest}" for name, digest in digests.items()},
    )

    def fetch(name: str) -> Any:
        try:
            data = Path(store.fetch(paths[name])).read_bytes()
        except OSError as error:
            raise OSError(
                f"Cannot fetch {store.get_url(paths[name])} into {store.abspath}: {error}. "
                "Offline, datasets.bibliography() needs no download."
            ) from error
        # The bytes in hand are checked, since the file could have changed after pooch read it.
        if hashlib.sha256(data).hexdigest() != digests[name]:
            raise ValueError(f"{paths[name]} does not match its SHA-256.")
        return _PlainUnpickler(io.BytesIO(data)).load()

    pooch.get_logger().addFilter(quiet := lambda record: False)
    try:
        files = {name: fetch(name) for name in digests}
    finally:
        pooch.get_logger().removeFilter(quiet)
    labels, words = pd.Series(files["labels"]), files["features"]
    hyperedges = {_plain(edge): sorted(nodes) for edge, nodes in files["hypergraph"].items()}
    return Dataset(
        Hypergraph(hyperedges, nodes=range(len(labels))),
        CREDIT,
        labels,
        sp.csr_array((words.data, words.indices, words.indptr), words._shape),
        tuple(np.array(files[f"splits/{i}"]["train"]) for i in range(1, 11)),
    )


def _plain(id: Any) -> Any:
    return id.item() if isinstance(id, np.generic) else id


class _Fields:
    """Stands in for a pickled sparse matrix, and only keeps its arrays."""


class _PlainUnpickler(pickle.Unpickler):
    """Builds containers, numbers and arrays, and imports nothing that a file names."""

    def find_class(self, module: str, name: str) -> Any:
        allowed = {
            ("scipy.sparse.csr", "csr_matrix"): _Fields,
            ("numpy", "dtype"): np.dtype,
            ("numpy", "ndarray"): np.ndarray,
            ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
            ("numpy.core.multiarray", "scalar"): np.int64(0).__reduce__()[0],
        }
        if (module, name) not in allowed:
            raise pickle.UnpicklingError(f"{module}.{name} is not plain data.")
        return allowed[module, name]
