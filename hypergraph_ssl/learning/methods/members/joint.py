"""x"""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl.learning.methods.members.base import Logits, Member, Rows, only_where
from hypergraph_ssl.learning.methods.members.diffusion import Diffusion
from hypergraph_ssl.learning.task import Data, Known


@dataclass(frozen=True, kw_only=True)
class Joint(Member):
    weight: float = 0.5
    name = "joint"
    uses_features = True

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        diffusion = Diffusion.of(data, solves, with_features=True)

        def logits(known: Known, rows: Rows) -> np.ndarray:
            diffused = diffusion(known)
            scores = diffused.normalizer.diffused(diffused.harmonic.copy())
            return only_where(diffused.normalizer.reached, scores, rows)

        return logits
