"""Gathering the records, names or references that stand for one thing."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import pairwise
from typing import Generic, Protocol, TypeVar

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.texts import differ

# More distinct candidates than this are not compared, which keeps the time linear. So many
# namesakes could hardly be told apart anyway.
MAX_CANDIDATES = 40


class Description(Hashable, Protocol):
    """What is known of an item."""

    def identity(self) -> Mapping[str, Hashable]:
        """Its ids, by their database. Items with different ids in one are never gathered."""


Item = TypeVar("Item", bound=Description)


class Groups(Generic[Item]):
    """A partition of numbered items, which are described only when they have a candidate."""

    def __init__(self, n_items: int, describe: Callable[[int], Item]) -> None:
        self._describe = describe
        self._groups = np.arange(n_items)  # each is named after its first item
        self._identities: dict[int, dict[str, Hashable]] = {}  # of the groups of several

    def codes(self) -> np.ndarray:
        """Each item's group, numbered in the order of their first items."""
        return pd.factorize(self._groups)[0]

    def join(self, keys: np.ndarray) -> None:
        """Gather all items with the same key. An empty or zero key is none."""
        renamed = np.arange(len(self._groups))
        for block in self._blocks(keys):
            self._gather(block, renamed)
        self._rename(renamed)

    def match(self, keys: np.ndarray, are_same: Callable[[Item, Item], bool]) -> None:
        """Gather items with the same key that pass the test, unless that is ambiguous.

        Items are gathered only if they match the very same candidates. So "J. Ito" joins
        "Jun Ito", but not if there is a "Jiro Ito" too, and no chain of matches joins those two.
        """
        renamed = np.arange(len(self._groups))
        for block in self._blocks(keys):
            for items in self._twins(block, are_same, renamed):
                self._gather(items, renamed)
        self._rename(renamed)

    def _blocks(self, keys: np.ndarray) -> Iterator[list[int]]:
        """The items that share each key, unless they are one group already."""
        items = np.flatnonzero(keys.astype(bool))
        codes = pd.factorize(keys[items])[0]
        any_group = np.empty(len(items), np.int64)
        any_group[codes] = self._groups[items]
        is_open = np.zeros(len(items), bool)
        is_open[codes[self._groups[items] != any_group[codes]]] = True
        items, codes = items[is_open[codes]], codes[is_open[codes]]
        order = np.argsort(codes, kind="stable")
        bounds = np.flatnonzero(np.diff(codes[order], prepend=-1, append=-1))
        for start, stop in pairwise(bounds):
            yield items[order[start:stop]].tolist()

    def _twins(
        self, block: list[int], are_same: Callable[[Item, Item], bool], renamed: np.ndarray
    ) -> list[list[int]]:
        """The sets of items that match one another, and the same other items."""
        alike: dict[tuple[Item, frozenset], list[int]] = {}
        for item in block:
            description = self._describe(item)
            identity = self._identities.get(self._root(item, renamed), description.identity())
            alike.setdefault((description, frozenset(identity.items())), []).append(item)
        candidates = [(description, dict(identity)) for description, identity in alike]
        is_compared = len(candidates) <= MAX_CANDIDATES

        matches: list[list[int]] = [[] for _ in candidates]
        for i, (first, first_ids) in enumerate(candidates):
            for j in range(0 if is_compared else i, i + 1):
                second, second_ids = candidates[j]
                is_other = any(differ(id, second_ids.get(name)) for name, id in first_ids.items())
                if not is_other and are_same(first, second):
                    matches[i].append(j)
                    matches[j].append(i)
        twins: dict[frozenset[int], list[int]] = {}
        for i, items in enumerate(alike.values()):
            if i in matches[i]:  # what is too vague to match its own copy matches nothing
                twins.setdefault(frozenset(matches[i]), []).extend(items)
        return [items for items in twins.values() if len(items) > 1]

    def _root(self, item: int, renamed: np.ndarray) -> int:
        group = self._groups[item]
        while renamed[group] != group:
            renamed[group] = renamed[renamed[group]]
            group = renamed[group]
        return int(group)

    def _gather(self, items: list[int], renamed: np.ndarray) -> None:
        roots = {self._root(item, renamed) for item in items}
        identity: dict[str, Hashable] = {}
        for root in sorted(roots):
            is_known = root in self._identities
            identity |= self._identities.pop(root) if is_known else self._describe(root).identity()
        renamed[list(roots)] = min(roots)
        self._identities[min(roots)] = identity

    def _rename(self, renamed: np.ndarray) -> None:
        while not np.array_equal(further := renamed[renamed], renamed):
            renamed = further
        self._groups = renamed[self._groups]
