"""Approximate nearest neighbours."""

import numpy as np

from hypergraph_ssl.geometry import scan
from hypergraph_ssl.geometry.points import Points


def nearest(points: Points, k: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return scan.nearest(points, None, k)
