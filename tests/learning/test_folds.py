"""The loop over held-out folds."""

import numpy as np

from hypergraph_ssl.learning.folds import held_out

ROWS = np.arange(0, 100, 10)
ORDER = np.arange(10)[::-1]


def listed(folds):
    return [(fold.hidden.tolist(), fold.tested.tolist()) for fold in folds]


def test_each_label_is_hidden_once_and_no_fold_is_empty():
    hidden = [fold.hidden.tolist() for fold in held_out(ROWS, ORDER, 3)]
    assert hidden == [[9, 6, 3, 0], [8, 5, 2], [7, 4, 1]]
    assert listed(held_out(ROWS, ORDER[:2], 5)) == [([9], [9]), ([8], [8])]


def test_only_labels_that_the_shown_ones_reach_are_tested():
    def reached_from(shown):
        """Only node 90 reaches anything: the nodes below 50."""
        return (np.arange(100) < 50) & (90 in shown)

    folds = held_out(ROWS, ORDER, 3, reached_from=reached_from)
    assert listed(folds) == [([8, 5, 2], [2]), ([7, 4, 1], [4, 1])]


def test_folds_are_thinned_and_end_once_enough_is_tested():
    folds = held_out(ROWS, ORDER, 3, max_size=2, enough=3)
    assert listed(folds) == [([9, 3], [9, 3]), ([8, 5], [8, 5])]
