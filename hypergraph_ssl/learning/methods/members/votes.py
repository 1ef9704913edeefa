"""The labels around each node, as inputs for a model that learns what they mean."""

import numpy as np
import pandas as pd

from hypergraph_ssl.learning.folds import held_out, shuffled_by_class
from hypergraph_ssl.learning.methods.members.base import Rows, centered_one_hot
from hypergraph_ssl.learning.smoothing import neighbor_means
from hypergraph_ssl.learning.task import Known
from hypergraph_ssl.solvers.operators import Operator


def walk_votes(laplacian: Operator, known: Known, steps: int, rows: Rows) -> np.ndarray:
    """By step, row and class: the mean centred label where a walk of so many steps ends."""
    votes = np.zeros((laplacian.size, len(known.classes)), np.float32)
    votes[known.rows] = centered_one_hot(known)
    by_step = []
    for _ in range(steps):
        votes = neighbor_means(laplacian, votes)
        by_step.append(votes[rows])
    return np.array(by_step)


def out_of_fold_votes(
    laplacian: Operator, known: Known, nodes: pd.Index, steps: int, n_folds: int
) -> np.ndarray:
    """The `walk_votes` of the labelled nodes, of which none hears its own label."""
    votes = np.zeros((steps, len(known.rows), len(known.classes)), np.float32)
    if len(known.rows) < 2:
        return votes
    for hidden, _ in held_out(known.rows, shuffled_by_class(known, nodes, seed=0), n_folds):
        shown = known.without(hidden)
        heard = walk_votes(laplacian, shown, steps, known.rows[hidden])
        votes[:, hidden] = heard * len(known.rows) / len(shown.rows)  # as if all had voted
    return votes
