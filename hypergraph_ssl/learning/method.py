"""The contract that every labelling method meets."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from hypergraph_ssl.learning.task import Data, Known

TOLERANCE = 1e-6  # of the solves behind a labelling


@dataclass
class Scores:
    """A row for each node and a column for each class; the largest entry wins.

    A row of NaN or of zeros gets no label. Without ``probabilities``, the scores' positive
    parts are scaled to sum to 1.
    """

    values: np.ndarray
    probabilities: np.ndarray | None = None
    blend: dict[str, float] | None = None  # the share of each model, if the method has several
    estimated_accuracy: float | None = None


Scorer = Callable[[Known], Scores]


class Method(ABC):
    """A way to label. Subclass it, and pass an instance as ``method=``."""

    name: ClassVar[str]
    uses_features: ClassVar[bool] = False

    @abstractmethod
    def prepare(self, data: Data, solves: int = 1) -> Scorer:
        """Do all that needs no labels, for about ``solves`` sets of them."""
