"""Read-only compressed sparse rows, the storage under every graph and hypergraph."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

MAX_ENTRIES = 300_000_000  # of any explicit matrix that we form: about 4 GB


def index_type(*sizes: int) -> type[np.signedinteger]:
    """The narrowest index type that holds all these sizes."""
    return np.int32 if max(sizes) < 2**31 else np.int64


def check_entries(entries: float, what: str, instead: str) -> None:
    """Refuse to form a matrix that is too large, before any memory is spent on it."""
    if entries > MAX_ENTRIES:
        raise ValueError(
            f"{what} could have {entries:,.0f} entries, and the limit is {MAX_ENTRIES:,}. {instead}"
        )


@dataclass(frozen=True, eq=False)
class Rows:
    """A CSR matrix whose ``values`` are None where all are 1.

    Row ``i`` is ``indices[offsets[i]:offsets[i + 1]]``. Kernels trust these arrays: check
    whatever comes from a user before it gets here. They are frozen, not copied.
    """

    offsets: np.ndarray
    indices: np.ndarray
    values: np.ndarray | None
    n_columns: int

    def __post_init__(self) -> None:
        index = index_type(len(self.offsets), len(self.indices), self.n_columns)
        for name, dtype in ("offsets", index), ("indices", index), ("values", np.float64):
            if (array := getattr(self, name)) is not None:
                array = np.ascontiguousarray(array, dtype)
                array.flags.writeable = False
                object.__setattr__(self, name, array)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, (self.offsets, self.indices, self.values, self.n_columns)

    @classmethod
    def from_csr(cls, matrix: sp.csr_array) -> Rows:
        """Take over a matrix's arrays. A Boolean matrix gives only its pattern."""
        values = None if matrix.dtype == bool else matrix.data
        return cls(matrix.indptr, matrix.indices, values, matrix.shape[1])

    @classmethod
    def from_lengths(
        cls, lengths: np.ndarray, indices: np.ndarray, values: np.ndarray | None, n_columns: int
    ) -> Rows:
        offsets = np.zeros(len(lengths) + 1, index_type(len(indices)))
        np.cumsum(lengths, out=offsets[1:])
        return cls(offsets, indices, values, n_columns)

    @classmethod
    def grouping(cls, groups: np.ndarray, n_groups: int) -> Rows:
        """One row for each group, listing the positions that belong to it."""
        return cls(np.arange(len(groups) + 1), groups.copy(), None, n_groups).transposed()

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.indices[self.offsets[row] : self.offsets[row + 1]]

    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets).astype(np.int64, copy=False)

    def owners(self) -> np.ndarray:
        """The row of each entry."""
        return np.repeat(np.arange(len(self), dtype=self.indices.dtype), self.lengths())

    def sums(self) -> np.ndarray:
        """The sum of each row."""
        if self.values is None:
            return self.lengths().astype(float)
        return self.csr() @ np.ones(self.n_columns)

    def csr(self, fill: type = float) -> sp.csr_array:
        """A scipy matrix on the same read-only arrays; missing values are ones of type ``fill``."""
        values = np.ones(len(self.indices), fill) if self.values is None else self.values
        return sp.csr_array((values, self.indices, self.offsets), (len(self), self.n_columns))

    def with_values(self, values: np.ndarray | None) -> Rows:
        return Rows(self.offsets, self.indices, values, self.n_columns)

    def transposed(self) -> Rows:
        return Rows.from_csr(self.csr(bool).T.tocsr())

    def take(self, rows: np.ndarray) -> Rows:
        """The rows at these positions, or under this mask."""
        if rows.dtype == bool and rows.all():
            return self
        return Rows.from_csr(self.csr(bool)[rows])

    def where(self, keep: np.ndarray) -> Rows:
        """The same rows, with only the entries under this mask."""
        offsets = np.concatenate([[0], np.cumsum(keep)])[self.offsets]
        values = None if self.values is None else self.values[keep]
        return Rows(offsets, self.indices[keep], values, self.n_columns)

    @cached_property
    def schedule(self) -> np.ndarray:
        """An order of the rows in which neighbours are equally long, so that a processor
        predicts where each ends. Rows move only within a window, to stay near in memory."""
        keys = np.arange(len(self)) // 4096 * 32 + np.minimum(self.lengths(), 31)
        keys = keys.astype(np.min_scalar_type(keys.max(initial=0)))
        return keys.argsort(kind="stable").astype(self.indices.dtype)

    @cached_property
    def single(self) -> np.ndarray | None:
        """The values in single precision."""
        return None if self.values is None else self.values.astype(np.float32)

    @cached_property
    def plain(self) -> sp.csr_array:
        """`csr`, kept for repeated small products."""
        return self.csr()
