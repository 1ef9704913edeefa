"""What makes a graph or a hypergraph a container of its nodes."""

from collections.abc import Hashable, Iterator

import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap


class NodeContainer:
    """``len``, ``in`` and iteration, all about the nodes, as in networkx.

    There is no ``__getitem__``, so numpy does not take such an object for a sequence. Code that
    accepts any iterable must refuse it, with `foreign.refuse_container`.
    """

    @property
    def nodes(self) -> pd.Index:
        """The node ids."""
        raise NotImplementedError

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return len(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.nodes)

    def __contains__(self, node: object) -> bool:
        try:
            self.nodes.get_loc(unwrap(node))
        except (KeyError, TypeError, pd.errors.InvalidIndexError):
            return False
        return True
