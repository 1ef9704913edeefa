"""Damaged files give a hypergraph or a ValueError. HYPERGRAPH_SSL_FUZZ sets the rounds."""

import gzip
import os
import random

import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.io.formats.errors import TableError
from tests.io.formats.test_formats import rich

ROUNDS = int(os.environ.get("HYPERGRAPH_SSL_FUZZ", 60))
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#%',-.0129:;=[\\]{|}e\x0b\x1c\xff"),
    *b"null true NaN 1e999 -1 1.5 weight attrs direction edge node sep= hif_repeats".split(),
    *(text.encode() for text in ["\u2028", "\xa0", "٣", "\\ud800", "9" * 12, "9" * 19, "9" * 5000]),
]
SAMPLES = {
    "numbers.txt": b"# note\n1,2,3\n\n2,40\n",
    "names.txt": b'source;target\nAnn Lee;"b;o"\ncy;Ann Lee\n',
    "lists.txt": b"['a', 'b']\n['b']\n",
    "pairs.csv": b"edge,node\n0,1\n0,2\n1,2\n",
    "h.hgr": b"% note\n2 3 11\n2 1 2\n3 2 3\n1\n2\n3\n",
    "sparse.mtx": b"%%MatrixMarket matrix coordinate real symmetric\n%\n3 3 2\n1 1 0.5\n3 2 2\n",
    "dense.mtx": b"%%MatrixMarket matrix array integer general\n2 2\n1\n0\n2\n3\n",
    "repeats.json": b'{"nodes":[{"node":1,"attrs":{"weight":2}},{"node":1,"weight":-1}],'
    b'"incidences":[{"edge":0,"node":1,"direction":"head"},{"edge":0,"node":1,"direction":"tail"}]}',
    "older.json": b'{"node-data":{"1":{"weight":2}},"edge-data":{"0":{}},'
    b'"edge-dict":{"0":["1",2]}}',
    "directed.csv": b"edge,node,direction,weight,hif_repeats\nr,a,tail,2,{'direction': 'head'}\n"
    b"r,b,head,,\ns,b,tail,,\ns,b,head,3,\n",
    "h.txt.gz": gzip.compress(b"1,2\n2,3\n", mtime=0),
}
FOLDERS = [
    {"x-nverts.txt": b"2\n1\n", "x-simplices.txt": b"1\n2\n2\n", "x-times.txt": b"5\n6\n"}
    | {"x-node-labels.txt": b"1 a\n2 b\n"},
    {"hyperedges-x.txt": b"1,2\n2\n", "node-labels-x.txt": b"1\n2\n"}
    | {"label-names-x.txt": b"a\nb\n", "node-names-x.txt": b"c\nd\n"},
    {"hyperedges.txt": b"1\t2\n2\n", "hyperedge-labels.txt": b"1\n2\n"}
    | {"hyperedge-label-identities.txt": b"a\nb\n", "node-labels.txt": b"1 c\n2 d\n"},
]


def damage(data, rng):
    for _ in range(rng.randint(1, 3)):
        at, source = rng.randint(0, len(data)), rng.randint(0, len(data))
        piece = rng.choice(
            [b"", data[source : source + rng.randint(1, 30)], *rng.sample(PIECES, 3)]
        )
        data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 1, 2, 8, 1000]) :]
    return data


def check(path, copy):
    """Whatever is read must also come back from HIF, or be refused by it."""
    try:
        hypergraph = hs.read(path)
        hs.write(hypergraph, copy)
    except ValueError as error:
        assert type(error) in (ValueError, TableError)
        assert len(str(error)) < 1000
    else:
        assert hs.read(copy) == hypergraph


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*SAMPLES, "rich.json", "rich.csv", "rich.parquet"])
def test_damaged_files(tmp_path, name):
    path, rng = tmp_path / name, random.Random(name)
    if name.endswith(".parquet"):
        pytest.importorskip("pyarrow")
    if name not in SAMPLES:
        hs.write(rich(), path)
    data = SAMPLES.get(name) or path.read_bytes()
    for _ in range(ROUNDS):
        path.write_bytes(damage(data, rng))
        check(path, tmp_path / "copy.json")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("files", FOLDERS)
def test_damaged_folders(tmp_path, files):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        chosen = rng.choice(list(files))
        for name, data in files.items():
            (tmp_path / name).write_bytes(damage(data, rng) if name == chosen else data)
        check(tmp_path, tmp_path / "copy.json")
