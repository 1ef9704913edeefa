"""The map and the chart of years, drawn with Bokeh.

Users' text goes only into data columns. Bokeh would read ``$$`` in a title, legend or axis as a
formula, and a tooltip's template as HTML. The page's script finds models by their ``name``.
"""

import numpy as np
import pandas as pd
from bokeh import models
from bokeh.plotting import figure
from bokeh.transform import linear_cmap

from hypergraph_ssl.plot.report.grouping import Grouping
from hypergraph_ssl.plot.report.records import Records
from hypergraph_ssl.plot.report.text import percent, shortened

_FONT = "system-ui, sans-serif"
_INK, _MUTED, _RULE = "#1c2430", "#5d6877", "#e3e6eb"
_MAP_ASPECT = 4 / 3  # as in page.css
_MAP_MARGIN = 1.08
_MAX_CAPTION_CHARACTERS = 32
_MIN_CAPTIONED_SHARE = 0.005  # of the map's nodes
_N_CAPTION_CANDIDATES = 200

_NODE_TOOLTIP = f"""
<div style="max-width: 340px; padding: 3px; font: 13px/1.35 {_FONT}; color: {_INK};
            overflow-wrap: anywhere">
  <div style="font-weight: 600">@title</div>
  <div style="color: {_MUTED}">@byline</div>
  <div>@verdict</div>
</div>"""
_BAR_TOOLTIP = f'<div style="font: 13px {_FONT}">@name, @year: <b>@count{{0,0}}</b></div>'


def draw_map(
    grouping: Grouping,
    records: Records,
    rows: np.ndarray,
    positions: np.ndarray,
    captions: list[str],
) -> figure:
    """A dot for each of these rows, and a caption on each large group."""
    colors = grouping.color_codes[rows]
    columns = {
        "x": positions.real.astype(np.float32),
        "y": positions.imag.astype(np.float32),
        "color": colors.astype(np.uint8),
        "title": records.shown_titles(rows),
        "byline": records.bylines(rows),
        "verdict": _verdicts(grouping, rows),
    }
    nodes = models.ColumnDataSource(columns, name="nodes")
    plot = _figure(name="map", output_backend="webgl", min_border=0, **_map_ranges(positions))
    plot.axis.visible = plot.grid.visible = False

    palette = grouping.legend["color"].tolist()
    size = float(np.clip(270 / len(rows) ** 0.5, 2, 11))  # pixels
    style = {"source": nodes, "size": size, "line_color": None}
    plot.scatter("x", "y", fill_color=_RULE, name="backdrop", visible=False, **style)
    dots = plot.scatter(
        "x",
        "y",
        fill_color=linear_cmap("color", palette, -0.5, len(palette) - 0.5),
        fill_alpha=0.85,
        view=models.CDSView(filter=models.IndexFilter(None)),
        name="dots",
        **style,
    )
    plot.scatter([], [], size=22, fill_color=None, line_color=_INK, line_width=2, name="ring")
    _add_captions(plot, positions, colors, captions)

    zoom = models.WheelZoomTool()
    hover = models.HoverTool(
        renderers=[dots], tooltips=_NODE_TOOLTIP, limit=2, attachment="vertical"
    )
    plot.add_tools(models.PanTool(), zoom, hover)
    plot.toolbar.active_scroll = zoom
    return plot


def draw_years(grouping: Grouping, records: Records) -> figure | None:
    """Each year's nodes as a bar, stacked by group. None without two different years."""
    nodes = pd.DataFrame({"year": records.years, "code": grouping.color_codes})
    bars = nodes.groupby(["year", "code"]).size().reset_index(name="count")
    if bars["year"].nunique() < 2:
        return None
    tops = bars.groupby("year")["count"].cumsum().to_numpy(float)
    counts = bars["count"].to_numpy(float)
    legend = grouping.legend.loc[bars["code"]]
    columns = {
        "year": bars["year"].to_numpy(np.int32),
        "count": counts,
        "top": tops,
        "bottom": tops - counts,
        "name": list(map(shortened, legend["name"])),
        "color": legend["color"].tolist(),
    }
    plot = _figure(name="years")
    source = models.ColumnDataSource(columns, name="bars")
    plot.vbar("year", 0.8, "top", "bottom", source=source, fill_color="color", line_color=None)
    plot.add_tools(models.HoverTool(tooltips=_BAR_TOOLTIP))
    plot.x_range.range_padding = 0.02
    plot.y_range.start = 0
    plot.xgrid.visible = False
    plot.ygrid.grid_line_color = _RULE
    plot.yaxis.formatter = models.NumeralTickFormatter(format="0,0")
    for axis in plot.axis:
        axis.ticker = models.BasicTicker(min_interval=1, num_minor_ticks=0)
        axis.update(axis_line_color=None, major_tick_line_color=None)
        axis.update(major_label_text_font=_FONT, major_label_text_font_size="12px")
        axis.major_label_text_color = _MUTED
    return plot


def _figure(**options: object) -> figure:
    """A bare figure that fills its place on the page."""
    return figure(
        tools=[],
        toolbar_location=None,
        sizing_mode="stretch_both",
        outline_line_color=None,
        **options,
    )


def _map_ranges(positions: np.ndarray) -> dict[str, tuple[float, float]]:
    """Ranges that hold all positions, at one scale for both axes."""
    x, y = positions.real, positions.imag
    height = _MAP_MARGIN * max(np.ptp(y), np.ptp(x) / _MAP_ASPECT, 1)

    def around(values: np.ndarray, span: float) -> tuple[float, float]:
        middle = (values.min() + values.max()) / 2
        return float(middle - span / 2), float(middle + span / 2)

    return {"x_range": around(x, _MAP_ASPECT * height), "y_range": around(y, height)}


def _verdicts(grouping: Grouping, rows: np.ndarray) -> list[str]:
    """Such as "Physics (given)", "Physics (93%)" or "Cluster 4"."""
    names = list(map(shortened, grouping.names[grouping.codes[rows]]))
    if grouping.labelling is None:
        return names
    table = grouping.labelling.to_frame().iloc[rows]
    formats = {"given": "{} (given)", "predicted": "{} ({})", "unreachable": "{}"}
    cells = zip(table["source"], names, map(percent, table["confidence"]), strict=True)
    return [formats[source].format(name, confidence) for source, name, confidence in cells]


def _add_captions(
    plot: figure, positions: np.ndarray, colors: np.ndarray, captions: list[str]
) -> None:
    """Name each large group at its medoid, which lies among its dots whatever their shape."""
    places, texts = [], []
    for code, caption in enumerate(captions):
        own = positions[colors == code]
        if len(own) >= _MIN_CAPTIONED_SHARE * len(positions):
            own = own[:_N_CAPTION_CANDIDATES]  # the rows are in random order
            places.append(own[np.abs(own - own[:, None]).sum(axis=1).argmin()])
            texts.append(shortened(caption, _MAX_CAPTION_CHARACTERS))
    plot.text(
        source=models.ColumnDataSource({"x": np.real(places), "y": np.imag(places), "text": texts}),
        view=models.CDSView(filter=models.IndexFilter(None)),
        name="captions",
        anchor="center",
        padding=(3, 1),
        border_radius=4,
        background_fill_color="white",
        background_fill_alpha=0.65,
        text_color=_INK,
        text_font={"value": _FONT},
        text_font_size="12px",
        text_font_style="bold",
    )
