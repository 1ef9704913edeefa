"""xgi-data, as a server on the loopback address mirrors it."""

import json
import socket

import pytest

import hypergraph_ssl as hs

OLDER = {"hypergraph-data": {"name": "mail"}, "edge-dict": {"0": ["1", "2"], "1": ["2"]}}
PLAY = hs.DiHypergraph({"scene": (["witch"], ["king"])}, weights=3)


@pytest.fixture
def mirror(serve, tmp_path):
    """The folder that is served, the options that load from it, and the requests so far."""
    (site := tmp_path / "site" / "files").mkdir(parents=True)
    url, requests = serve(site.parent)
    files = {
        "../index.json": {
            "plays": {"url": "files/plays.json"},
            "email-x": {"url": f"{url}/files/email-X.json", "num-nodes": "2"},
            "gone": {"url": "files/gone.json"},
        },
        "email-X.json": OLDER,
        "plays.json": {"type": "collection", "datasets": {"Macbeth": {"relative-path": "m.json"}}},
    }
    for name, contents in files.items():
        (site / name).write_text(json.dumps(contents))
    hs.write(PLAY, site / "m.json")
    return site, {"cache": tmp_path / "cache", "url": f"{url}/index.json"}, requests


def test_a_set_is_downloaded_once(mirror, capfd):
    _, options, requests = mirror
    for name in "email-x", "Email-X":
        mail = hs.datasets.xgi_data(name, **options).hypergraph
        assert (mail, mail.metadata) == (hs.Hypergraph(OLDER["edge-dict"]), {"name": "mail"})
    assert requests == ["/index.json", "/files/email-X.json"]
    assert hs.datasets.xgi_data_names(url=options["url"]) == ["email-x", "gone", "plays"]
    assert capfd.readouterr() == ("", "")


def test_a_part_of_a_collection_is_downloaded_once(mirror):
    _, options, requests = mirror
    for _ in range(2):
        assert hs.datasets.xgi_data("plays/macbeth", **options).hypergraph == PLAY
    assert requests == ["/index.json", "/files/plays.json", "/files/m.json"]


@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("emial-x", ValueError, r"Did you mean 'email-x'\? It has plays, email-x, gone"),
        ("../index", ValueError, "no data set '..'"),
        ("plays", ValueError, "Name one of them: plays/Macbeth"),
        ("plays/lear", ValueError, "no data set 'plays/lear'"),
        ("email-x/a", ValueError, "single hypergraph"),
        ("gone", OSError, r"Cannot fetch .*gone\.json: 404"),
        (None, TypeError, "xgi_data_names"),
    ],
)
def test_what_cannot_be_loaded_says_why(mirror, name, error, message):
    with pytest.raises(error, match=message):
        hs.datasets.xgi_data(name, **mirror[1])


def test_an_error_page_is_not_cached_and_a_damaged_cache_is_named(mirror):
    site, options, _ = mirror
    (site / "gone.json").write_text("<html>Please log in</html>")
    with pytest.raises(ValueError, match=r"gone\.json does not hold what was expected"):
        hs.datasets.xgi_data("gone", **options)
    hs.write(PLAY, site / "gone.json")
    assert hs.datasets.xgi_data("gone", **options).hypergraph == PLAY
    (cached,) = options["cache"].rglob("*.json")
    cached.write_text("{")
    with pytest.raises(ValueError, match=r"gone\.json is damaged; delete it"):
        hs.datasets.xgi_data("gone", **options)


def test_without_a_network_the_error_names_the_address(serve, tmp_path):
    with socket.socket() as deaf:  # It holds a port on which nothing listens.
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/index.json"
        with pytest.raises(OSError, match=f"Cannot fetch {url}.*Offline"):
            hs.datasets.xgi_data("email-x", tmp_path, url=url)
    assert not list(tmp_path.iterdir())
