"""Values as colours: numbers on a colour bar, categories in a legend, colours as they are."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import IdKey
from hypergraph_ssl.core import ids
from hypergraph_ssl.plot import canvas
from hypergraph_ssl.plot.styles import Items, Style, are_numbers, is_number

if TYPE_CHECKING:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Colormap
    from matplotlib.typing import ColorType

# This is a string, so that it does not import matplotlib.
Palette: TypeAlias = (
    "str | Colormap | ScalarMappable | Sequence[ColorType] | Mapping[IdKey, ColorType]"
)

NEUTRAL_COLOR = (0.45, 0.5, 0.58, 1.0)
MISSING_COLOR = (0.76, 0.76, 0.76, 1.0)
_MAX_QUALITATIVE_COLORS = 20  # A colour map of so few is a list of colours, not a gradient.
_GRADIENT_SPAN = (0.1, 0.9)  # The ends of a gradient are often white or black.


@dataclass(frozen=True)
class Coloring:
    """The colour of each item, and what explains it."""

    rgba: np.ndarray
    has_value: np.ndarray
    title: Hashable = None
    categories: list[tuple[Hashable, np.ndarray]] = field(default_factory=list)  # with colours
    codes: np.ndarray | None = None  # each item's position among the categories, or -1
    numbers: np.ndarray | None = None
    scale: ScalarMappable | None = None  # from the numbers to colours

    @classmethod
    def plain(cls, rgba: np.ndarray) -> Coloring:
        """Default colours, which stand for no value."""
        return cls(rgba, np.zeros(len(rgba), bool))


def coloring(
    items: Items, style: Style, palette: Palette | None, argument: str, taken: int = 0
) -> Coloring:
    """The colours for a style argument. An attribute's name goes before a colour's.

    The first ``taken`` default colours already stand for other categories.
    """
    from matplotlib.colors import is_color_like

    is_rgb = isinstance(style, tuple) and all(map(is_number, style)) and is_color_like(style)
    if is_rgb or (isinstance(style, str) and not items.has_attribute(style)):
        if not is_color_like(style):
            raise ValueError(f"{argument}={style!r} is no colour and no {items.attribute_hint()}")
        rgba = np.tile(_as_rgba([style]), (len(items), 1))  # type: ignore[list-item]
        return Coloring(rgba, np.ones(len(items), bool))
    if is_number(style):
        raise TypeError(f"{argument}={style!r} is one number, which is no colour.")
    values = items.values(style, argument)
    if are_numbers(values) and not isinstance(palette, Mapping):
        return by_number(items.numbers(values.set_axis(items.index), argument), palette)
    if palette is None and _are_colors(items, values, argument):
        has_value = values.notna().to_numpy()
        rgba = np.tile(MISSING_COLOR, (len(items), 1))
        rgba[has_value] = _as_rgba(values[has_value].tolist())
        return Coloring(rgba, has_value)
    return by_category(values, palette, taken)


def by_number(numbers: pd.Series, palette: Palette | None) -> Coloring:
    """Colours along a gradient. Gaps and infinities are grey."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize

    finite = np.ma.masked_invalid(numbers.to_numpy())
    has_value = ~np.ma.getmaskarray(finite)
    if not has_value.any():
        return Coloring.plain(np.tile(MISSING_COLOR, (len(numbers), 1)))
    norm = deepcopy(palette.norm) if isinstance(palette, ScalarMappable) else Normalize()
    if not norm.scaled() and finite.min() == finite.max() and type(norm) is Normalize:
        margin = abs(finite.min()) / 10 or 1  # A colour bar needs a range.
        norm.autoscale_None([finite.min() - margin, finite.min() + margin])
    norm.autoscale_None(finite)
    scale = ScalarMappable(norm, _colormap(palette).with_extremes(bad=MISSING_COLOR))
    return Coloring(
        scale.to_rgba(finite), has_value, numbers.name, numbers=numbers.to_numpy(), scale=scale
    )


def by_category(values: pd.Series, palette: Palette | None, taken: int = 0) -> Coloring:
    """A colour for each distinct value. Gaps are grey."""
    codes, categories = _sorted_categories(values)
    if len(categories) == 0:
        return Coloring.plain(np.tile(NEUTRAL_COLOR, (len(values), 1)))
    if palette is None:
        colors = canvas.palette(taken + len(categories))[taken:]
    else:
        colors = _category_colors(categories, palette)
    rgba = np.vstack([colors, MISSING_COLOR])[codes]
    listed = list(zip(categories, colors, strict=True))
    return Coloring(rgba, codes >= 0, values.name, listed, codes)


def _are_colors(items: Items, values: pd.Series, argument: str) -> bool:
    """Whether the values spell out colours. If most of them do, the others are mistakes."""
    present = values.dropna()
    is_color = present.map(_spells_color).astype(bool)
    is_first = ~present.astype(str).duplicated()
    if not is_color[is_first].mean() > 0.5:
        return False
    if not is_color.all():
        is_bad = values.index.isin(is_color.index[~is_color])
        raise ValueError(
            f"{argument} holds colours, but {items.describe(values, is_bad)}, which is none. "
            "If these are categories, give a palette."
        )
    return True


def _spells_color(value: object) -> bool:
    """matplotlib also takes "b", "C1", "0" and "none", but those are likelier to be categories."""
    from matplotlib.colors import get_named_colors_mapping, is_color_like

    if isinstance(value, str) and not value.startswith("#"):
        return len(value) > 1 and value.lower() in get_named_colors_mapping()
    return is_color_like(value)


def _sorted_categories(values: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each value's code, and the categories, sorted so that colours hold between pictures."""
    if isinstance(values.dtype, pd.CategoricalDtype) and values.cat.ordered:
        return values.cat.codes.to_numpy(int), values.cat.categories
    present = values.dropna()
    try:
        found, categories = ids.factorize(ids.as_array(present))
    except TypeError:
        bad = next(value for value in present if not pd.api.types.is_hashable(value))
        raise TypeError(f"A colour stands for one value, not for {bad!r}.") from None
    order = (categories if are_numbers(categories) else categories.map(str)).argsort()
    codes = np.full(len(values), -1)
    codes[present.index] = np.argsort(order)[found]
    return codes, categories[order]


def _category_colors(categories: pd.Index, palette: Palette) -> np.ndarray:
    count = len(categories)
    if isinstance(palette, Mapping):
        for category in categories:
            if category not in palette:
                raise ValueError(f"The palette has no colour for {ids.show(category)}.")
        return _as_rgba([palette[category] for category in categories])
    if _is_list(palette):
        colors = _as_rgba(palette)
    else:
        colormap = _colormap(palette)
        is_gradient = colormap.N > _MAX_QUALITATIVE_COLORS
        colors = colormap(np.linspace(*_GRADIENT_SPAN, count) if is_gradient else range(colormap.N))
    if len(colors) < count:
        raise ValueError(f"The palette has {len(colors):,} colours for {count:,} categories.")
    return colors[:count]


def _colormap(palette: Palette | None) -> Colormap:
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Colormap, LinearSegmentedColormap

    if palette is None:
        return colormaps["viridis"]
    if isinstance(palette, ScalarMappable):
        return palette.get_cmap()
    if isinstance(palette, Colormap):
        return palette
    if isinstance(palette, str):
        if palette not in colormaps:
            raise ValueError(
                f"The palette {palette!r} is none of matplotlib's colour maps, such as 'viridis', "
                "'coolwarm' or 'Set2'."
            )
        return colormaps[palette]
    if not _is_list(palette) or len(palette) < 2:
        raise TypeError(
            f"Expected a colour map or at least two colours as the palette, not {palette!r}."
        )
    return LinearSegmentedColormap.from_list("palette", _as_rgba(palette))


def _is_list(palette: object) -> TypeGuard[Sequence[ColorType]]:
    return isinstance(palette, list | tuple | np.ndarray)


def _as_rgba(colors: Sequence[ColorType]) -> np.ndarray:
    from matplotlib.colors import is_color_like, to_rgba

    for color in colors:
        if not is_color_like(color):
            raise ValueError(f"The palette holds {color!r}, which is no colour.")
    return np.array([to_rgba(color) for color in colors]).reshape(-1, 4)
