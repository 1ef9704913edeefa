"""The report, and the page that it fills in."""

from __future__ import annotations

import html
from importlib.resources import files

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl._utils.types import PathLike, RandomState
from hypergraph_ssl.io.atomic import atomic_write
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.learning.randomness import sklearn_seed
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.learning.types import DataLike, FeaturesLike
from hypergraph_ssl.plot.report.embedding import embed, sample_rows
from hypergraph_ssl.plot.report.grouping import Grouping, from_clusters, from_labelling
from hypergraph_ssl.plot.report.records import Records, find_records
from hypergraph_ssl.plot.report.tables import list_groups, review
from hypergraph_ssl.plot.report.text import percent

MAX_MAP_NODES = 50_000


class Report:
    """One self-contained web page about a labelling or a clustering. It needs the extra ``report``.

    The page has a map to zoom and search, each group's size and telling words and hyperedges, and
    the counts by year. A labelling's also has the estimated accuracy, and the least certain and
    most novel rows. A notebook shows it inline.

    Parameters
    ----------
    result : Labelling or Series
        What `label` returned, or the clusters by node id. A node that the Series leaves out, has
        as missing, or that `cluster` set aside, is in no cluster.
    data : Hypergraph, Graph, networkx graph or array of shape (n_nodes, n_dimensions), optional
        What was clustered. A labelling knows its own.
    features : array of shape (n_nodes, n_features), texts, DataFrame or mapping, optional
        As for `label`, to describe and place the clusters. A labelling knows its own.
    table : DataFrame, optional
        By node id, any of the columns ``title``, ``year``, ``authors`` and ``doi``, in any letter
        case. Those that it lacks are sought among the nodes' attributes.
    heading : str, optional
        The page's title. By default it counts the nodes and the groups.
    random_state : int, numpy Generator or None, default=0
        The seed of the map, and of its sample if there are more than 50,000 nodes.

    Attributes
    ----------
    html : str
        The page.

    Raises
    ------
    ValueError
        If the clusters have an id that is no node, or the table has no row for any node.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["ann", "bo"], ["bo", "cy"], ["cy", "di"]])
    >>> Report(hs.label(H, {"ann": "biology", "di": "physics"}))
    <Report: 4 nodes in 2 classes>
    >>> Report(hs.cluster(H, 2), H)
    <Report: 4 nodes in 2 clusters>
    """

    def __init__(
        self,
        result: Labelling | pd.Series,
        data: DataLike | None = None,
        features: FeaturesLike | None = None,
        *,
        table: pd.DataFrame | None = None,
        heading: str | None = None,
        random_state: RandomState = 0,
    ) -> None:
        check_installed()
        seed = sklearn_seed(random_state)
        grouping = _as_grouping(result, data, features, seed)
        records = find_records(grouping.data, table)
        n_nodes, n_groups = len(records.nodes), len(grouping.groups)
        nodes = records.plural.removesuffix("s") if n_nodes == 1 else records.plural
        groups = grouping.noun if n_groups == 1 else grouping.plural
        self._summary = f"{n_nodes:,} {nodes} in {n_groups:,} {groups}"
        page = _render(grouping, records, heading, self._summary, seed)
        self.html = page.encode(errors="replace").decode()  # a lone surrogate fits in no file

    def save(self, path: PathLike) -> None:
        """Write the page, so that the file is either whole or untouched.

        Parameters
        ----------
        path : str or path-like
            Usually a name that ends in ``.html``.
        """
        with atomic_write(path) as file:
            file.write(self.html.encode())

    def __repr__(self) -> str:
        return f"<Report: {self._summary}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe title="Report" style="width: 100%; height: 900px; border: 0" '
            'sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


def check_installed() -> None:
    """Say how to install the extra, if it is missing. It is quick, so call it before long work."""
    require("bokeh", "report")
    require("jinja2", "report")


def _as_grouping(
    result: Labelling | pd.Series, data: DataLike | None, features: FeaturesLike | None, seed: int
) -> Grouping:
    if isinstance(result, Labelling):
        if data is not None or features is not None:
            raise TypeError("A Labelling knows its data and features. Give titles as table=.")
        return from_labelling(result)
    if not isinstance(result, pd.Series):
        raise TypeError(
            f"Expected a Labelling or a Series by node id, not a {type(result).__name__}."
        )
    if data is None:
        raise TypeError("Give what was clustered too, as in Report(clusters, H).")
    return from_clusters(result, Data(data, features, random_state=seed))


def _render(
    grouping: Grouping, records: Records, heading: str | None, summary: str, seed: int
) -> str:
    import jinja2
    from bokeh.embed import json_item
    from bokeh.resources import Resources

    from hypergraph_ssl.plot.report.figures import draw_map, draw_years

    result = grouping.labelling
    groups = list_groups(grouping, records)
    hints = [group.hint if grouping.is_numbered else "" for group in groups[: grouping.n_colored]]
    captions = [hint or group.name for hint, group in zip(hints, groups, strict=False)]
    rows = sample_rows(records.nodes, MAX_MAP_NODES, seed)
    plots = {
        "map": draw_map(grouping, records, rows, embed(grouping, rows, seed), captions),
        "years": draw_years(grouping, records),
    }

    assets = files(__package__) / "assets"
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    # Jinja would sort the keys, but Bokeh must meet each model before a reference to it.
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(count="{:,}".format, percent=percent)
    return environment.from_string((assets / "page.html").read_text("utf-8")).render(
        heading=heading,
        summary=summary,
        grouping=grouping,
        things=records.plural,
        n_nodes=len(records.nodes),
        n_mapped=len(rows),
        n_undated=int(np.isnan(records.years).sum()),
        legend=grouping.legend[grouping.legend["count"] > 0].to_dict("index"),
        hints=hints,
        groups=groups,
        result=result,
        review=None if result is None else review(result, grouping, records),
        plots={name: json_item(plot) for name, plot in plots.items() if plot is not None},
        style=(assets / "page.css").read_text("utf-8"),
        libraries=Resources("inline", components=["bokeh", "bokeh-gl"], log_level="warn").js_raw,
        script=(assets / "page.js").read_text("utf-8"),
    )
