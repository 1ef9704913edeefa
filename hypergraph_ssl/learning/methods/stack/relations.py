"""Learning a weight for each kind of hyperedge."""

import numpy as np

from hypergraph_ssl.learning.task import Data, Known


def learn_weights(data: Data, known: Known) -> np.ndarray:
    assert data.kinds is not None
    return np.ones(len(data.kinds.names))
