"""Ridge regression on the coordinates of points."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.learning.features import scaled, standardized
from hypergraph_ssl.learning.methods.members import regressions
from hypergraph_ssl.learning.methods.members.base import Logits, Member, Rows, centered_one_hot
from hypergraph_ssl.learning.methods.members.diffusion import Diffusion
from hypergraph_ssl.learning.task import Data, Known


@dataclass(frozen=True, kw_only=True)
class PointRidge(Member):
    """Ridge regression on a point's standardised coordinates.

    It finds a telling coordinate that distances miss because its unit is small.

    Parameters
    ----------
    weight : float, default=0.5
        Its weight in a `Stack`, until held-out labels show better.
    min_labels_per_class : int, default=0
        A `Stack` leaves it out if the classes have fewer labels than this on average.
    penalty : float, default=0.1
        For rows of length 1, this is a tenth of the weight of one label.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> points = np.array([[0.0], [1], [5], [6]])
    >>> hs.label(points, {0: "a", 3: "b"}, method=PointRidge()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    penalty: float = 0.1
    weight: float = 0.5
    name = "point_ridge"
    needs = "points"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_positive(self.penalty, "penalty")

    def applies_to(self, data: Data) -> bool:
        return data.points is not None

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        points = data.points
        matrix = standardized(points) if isinstance(points, np.ndarray) else scaled(points)
        regress = regressions.on_matrix(matrix, self.penalty)
        diffusion = Diffusion.of(data, solves)

        def logits(known: Known, rows: Rows) -> np.ndarray:
            predictions = regress(known.rows, centered_one_hot(known))
            return diffusion(known).normalizer.regressed(predictions)[rows]

        return logits
