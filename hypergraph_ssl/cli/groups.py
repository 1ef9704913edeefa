"""What the summary says about clusters and communities."""

import numpy as np
import pandas as pd

from hypergraph_ssl.cli.summary import Summary
from hypergraph_ssl.learning.inspection.description import describe_groups
from hypergraph_ssl.learning.task import Data

_MAX_SHOWN = 20  # groups, in the text; --json has all of them
_N_TRAITS = 6  # of each kind
_TRAIT_LENGTH = 40  # characters


def tell_groups(data: Data, groups: pd.Series, noun: str, summary: Summary) -> None:
    """Count the groups, which are numbered from the largest, and say what marks each."""
    description = describe_groups(data, groups[groups >= 0], _N_TRAITS)
    sizes = description.sizes.sort_index().tolist()
    traits: list[dict[str, list[str]]] = [{} for _ in sizes]
    for group, kind, name in description.traits[["group", "kind", "name"]].to_numpy():
        traits[group].setdefault(str(kind), []).append(name)
    # Numbers, such as those of a table's rows, tell a reader as little as no trait does.
    for group, members in _best_connected(data, groups).items():
        if all(name.isdigit() for names in traits[group].values() for name in names):
            traits[group]["best connected"] = members

    n_set_aside = int((groups < 0).sum())
    listed = [{"cluster": i, "size": size, "traits": traits[i]} for i, size in enumerate(sizes)]
    summary.say(
        f"{noun.capitalize()}: {len(sizes):,}.", sizes=sizes, aside=n_set_aside, groups=listed
    )
    for group, size in enumerate(sizes[:_MAX_SHOWN]):
        summary.say(f"  {group}: size {size:,}")
        for kind, names in traits[group].items():
            summary.say(f"      {_printable(kind)}: {'; '.join(map(_printable, names))}")
    if rest := sizes[_MAX_SHOWN:]:
        summary.say(f"  and {len(rest):,} more, of size {rest[0]:,} or less ({sum(rest):,} in all)")
    if n_set_aside:
        summary.say(f"In small components, so set aside as -1: {n_set_aside:,}.")


def _best_connected(data: Data, groups: pd.Series) -> dict[int, list[str]]:
    """Each group's members of the highest degree, if the nodes have names."""
    if data.hypergraph is None or pd.api.types.is_numeric_dtype(data.nodes):
        return {}
    ranked = groups.iloc[np.argsort(-data.hypergraph.degrees(), kind="stable")]
    ranked = ranked[ranked >= 0]
    members: dict[int, list[str]] = {}
    for node, group in ranked.groupby(ranked.to_numpy()).head(_N_TRAITS).items():
        members.setdefault(group, []).append(str(node))
    return members


def _printable(text: str) -> str:
    """The start of a text, without line ends or control characters to disturb a terminal."""
    shortened = text if len(text) <= _TRAIT_LENGTH else text[: _TRAIT_LENGTH - 3] + "..."
    return "".join(char if char.isprintable() else " " for char in shortened)
