"""Columns that were read together, and how such blocks are weighed against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.geometry.points import as_dense

Matrix: TypeAlias = np.ndarray | sp.csr_array

# Beside measurements, up to this many sparse columns are made dense. The rows are then compared
# by distance, which keeps the measurements' sizes, and not by angle.
_MAX_DENSIFIED = 64


@dataclass(frozen=True, eq=False)
class Block:
    """Some of the features, as float32 rows about 1 long."""

    rows: Matrix
    names: pd.Index  # one for each column of the rows
    sources: np.ndarray  # for each column, the number from 0 of the text or measurement behind it
    present: np.ndarray  # whether each row has a value here
    weight: float  # the block's share of a row's squared length, where one measurement has 1
    reading: str  # what the block was read as, in words


def joint_weight(n_columns: float) -> float:
    """The weight of columns that describe one thing together, such as the words of a text.

    At 1, one number beside them would drown them, and at ``n_columns`` they would drown it.
    """
    return n_columns**0.5


def as_one_thing(blocks: Sequence[Block]) -> list[Block]:
    """Blocks of joint weights, weighed as if all their columns were in one block."""
    total = joint_weight(sum(block.weight**2 for block in blocks))
    return [replace(block, weight=block.weight**2 / total) for block in blocks]


def side_by_side(blocks: Sequence[Block]) -> Block:
    """One block of them all, in which each has its share of the rows' length."""
    blocks = [block for block in blocks if block.weight > 0] or blocks[:1]
    if len(blocks) == 1:
        return blocks[0]
    total = sum(block.weight for block in blocks)
    parts = [block.rows * np.float32((block.weight / total) ** 0.5) for block in blocks]
    sparse_widths = [part.shape[1] for part in parts if sp.issparse(part)]
    if len(sparse_widths) < len(parts) and sum(sparse_widths) <= _MAX_DENSIFIED:
        rows = np.hstack([as_dense(part) for part in parts])
    else:
        rows = sp.hstack([sp.csr_array(part) for part in parts], format="csr")
    names = pd.Index(np.concatenate([block.names.to_numpy(object) for block in blocks]), object)
    present = np.any([block.present for block in blocks], axis=0)
    firsts = np.cumsum([0] + [block.sources.max(initial=-1) + 1 for block in blocks[:-1]])
    sources = np.concatenate([b.sources + first for b, first in zip(blocks, firsts, strict=True)])
    reading = " and ".join(block.reading for block in blocks)
    return Block(rows, names, sources, present, total, reading)
