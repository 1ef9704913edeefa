"""The data sets of xgi-data (https://github.com/xgi-org/xgi-data), each downloaded once."""

import hashlib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, urljoin

import msgspec

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.datasets.dataset import Dataset
from hypergraph_ssl.datasets.downloads import cache_folder, download
from hypergraph_ssl.io.formats.hif.decoding import Decoded, decode, decode_as
from hypergraph_ssl.io.formats.hif.reading import hypergraph_in
from hypergraph_ssl.io.formats.hif.xgi_json import Collection
from hypergraph_ssl.io.text import read_text

URL = "https://raw.githubusercontent.com/xgi-org/xgi-data/main/index.json"
CREDIT = "xgi-data (https://github.com/xgi-org/xgi-data), which names the source of each data set"

Value = TypeVar("Value")


class _Entry(msgspec.Struct):
    """What the index says of one data set."""

    url: str


@paused_collector()
def xgi_data(name: str, cache: PathLike | None = None, *, url: str = URL) -> Dataset:
    """A data set of the xgi-data collection.

    The first call for a name downloads it, and needs the ``datasets`` extra. Later calls need no
    network.

    Parameters
    ----------
    name : str
        One of `xgi_data_names`, in any letter case. Where a name stands for several hypergraphs,
        add one after a slash, as in "hyperbard/macbeth".
    cache : str or path, optional
        The folder that keeps the files. By default it is in the user's cache directory.
    url : str, optional
        A mirror of the collection's index.

    Returns
    -------
    Dataset
        Its hypergraph has the published ids and attributes.

    Raises
    ------
    ValueError
        If there is no such data set. The message lists those that there are.
    OSError
        If a file is not in the cache and cannot be downloaded.

    See Also
    --------
    xgi_data_names : What there is to load.

    Examples
    --------
    >>> xgi_data("email-enron").hypergraph.n_nodes  # doctest: +SKIP
    148
    """
    if not isinstance(name, str):
        raise TypeError(f"Expected the name of a data set, not {name!r}. See xgi_data_names().")
    mirror = hashlib.sha256(url.encode()).hexdigest()[:8]  # Another may have other contents.
    path = cache_folder(cache) / f"xgi-data-{mirror}" / f"{quote(name.lower(), safe='')}.json"
    file = _read_cached(path) if path.exists() else download(_address(name, url), decode, path)
    if isinstance(file, Collection):
        parts = ", ".join(f"{name}/{part}" for part in file.datasets)
        raise ValueError(f"{name!r} holds several hypergraphs. Name one of them: {parts}.")
    return Dataset(hypergraph_in(file), CREDIT)


def xgi_data_names(*, url: str = URL) -> list[str]:
    """The names that `xgi_data` takes. This needs the network and the ``datasets`` extra.

    Parameters
    ----------
    url : str, optional
        A mirror of the collection's index.

    Returns
    -------
    list of str
        In alphabetical order.
    """
    return sorted(download(url, _parse_index))


def _read_cached(path: Path) -> Decoded:
    try:
        return decode(read_text(path))
    except ValueError as error:
        raise ValueError(f"The cached file {path} is damaged; delete it. {error}") from None


def _address(name: str, url: str) -> str:
    """Where a data set, or a part of one, is published."""
    set_name, is_part, _ = name.partition("/")
    address = urljoin(url, _look_up(download(url, _parse_index), set_name, "xgi-data").url)
    if not is_part:
        return address
    file = download(address, decode)
    if not isinstance(file, Collection):
        raise ValueError(f"{set_name!r} is a single hypergraph, so there is no {name!r}.")
    parts = {f"{set_name}/{key}": part for key, part in file.datasets.items()}
    return urljoin(address, _look_up(parts, name, set_name).relative_path)


def _parse_index(text: str) -> dict[str, _Entry]:
    return decode_as(dict[str, _Entry], text, "as the index of xgi-data")


def _look_up(entries: Mapping[str, Value], name: str, holder: str) -> Value:
    """The entry of this name, in any letter case."""
    by_lower_case = {key.lower(): entry for key, entry in entries.items()}
    if name.lower() in by_lower_case:
        return by_lower_case[name.lower()]
    similar = get_close_matches(name.lower(), by_lower_case, n=1)
    hint = f" Did you mean {similar[0]!r}?" if similar else ""
    raise ValueError(f"{holder} has no data set {name!r}.{hint} It has {', '.join(entries)}.")
