"""The default method: a blend of a few models, weighed on held-out labels."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.learning import folds
from hypergraph_ssl.learning.methods.auto import blend
from hypergraph_ssl.learning.methods.auto.candidates import Candidates
from hypergraph_ssl.learning.methods.auto.links import Links
from hypergraph_ssl.learning.methods.base import Method, Scorer
from hypergraph_ssl.learning.randomness import degree_keys
from hypergraph_ssl.learning.scores import Scores
from hypergraph_ssl.learning.task import Data, Known

_FOLDS = 4
_ENOUGH = 1_000  # held-out labels, after which no further fold is scored
_FEWEST = 10  # held-out labels that give an estimate of the accuracy
_SAMPLE = 2_000  # labels in one fold, and unlabelled nodes that stand for the rest


@dataclass(frozen=True)
class Auto(Method):
    """Blend a few models by how well they predict held-out labels, into calibrated probabilities.

    This is the default of `label`, and the only built-in method that uses features. The manual's
    page on the default method explains each step.

    Parameters
    ----------
    random_state : int, numpy Generator or None, default=0
        The seed for the principal components and for the approximate search for neighbours.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=Auto(random_state=1)).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    random_state: RandomState = 0
    name = "auto"
    uses_features = True

    def prepare(self, data: Data, solves: int = 1) -> Scorer:
        return AutoScorer(Links(data, self.random_state), solves)


class AutoScorer:
    """`Auto`, set up for one data set."""

    def __init__(self, links: Links, solves: int = 1) -> None:
        self.links, self.candidates = links, Candidates(links, solves * (_FOLDS + 1))
        self.keys = degree_keys(links.data.nodes, links.operator.diagonal())

    def __call__(self, known: Known) -> Scores:
        reached = self.links.reached(known.rows)
        logits = np.zeros((len(reached), len(known.classes)), np.float32)
        shares, accuracy = {}, None
        if len(known.classes) > 1:
            prior = self.candidates.prior
            model, accuracy = self._validate(known, reached, prior)
            weights = dict(zip(prior, model.weights.tolist(), strict=True))
            for name, scores in self.candidates(known):
                scores *= weights[name]
                logits += scores
            logits += model.offsets
            shares = {name: w / sum(weights.values()) for name, w in weights.items() if w > 0}
        self._restrict(logits, known)
        probabilities = blend.softmax(logits)
        # Scores are scaled to their own spread, so on a few nodes even a near tie looks certain.
        doubt = 2 / (np.count_nonzero(reached) + 2)
        probabilities *= 1 - doubt
        probabilities += doubt / len(known.classes)
        probabilities[~reached] = np.nan
        return Scores(probabilities, probabilities, shares, accuracy)

    def _validate(
        self, known: Known, reached: np.ndarray, prior: dict[str, float]
    ) -> tuple[blend.Blend, float | None]:
        """The blend that suits held-out labels, and its accuracy on them if they are typical."""
        start = np.array(list(prior.values()))
        order = folds.without_lone_labels(np.lexsort((self.keys[known.rows], known.codes)), known)
        n_folds = min(_FOLDS, len(order))
        others = np.flatnonzero(reached & ~known.mask(len(reached)))
        if n_folds:
            others = folds.thinned(others[np.argsort(self.keys[others])], _SAMPLE)
        held: list[np.ndarray] = []
        unlabelled, asked = [], []
        for hidden, tested in folds.held_out(
            known.rows,
            order,
            n_folds,
            reached_from=self.links.reached,
            max_size=_SAMPLE,
            enough=_ENOUGH,
        ):
            rows = np.r_[known.rows[tested], others[len(held) :: n_folds]]
            found = {name: values[rows] for name, values in self.candidates(known.without(hidden))}
            scores = np.array([found[name] for name in prior])
            held.append(scores[:, : len(tested)])
            unlabelled.append(scores[:, len(tested) :])
            asked.append(tested)
        if not held:
            start *= 1 + 0.2 * np.log(len(known.classes) - 1)  # more rivals need a larger lead
            return blend.Blend(start, np.zeros(len(known.classes))), None
        scores, codes = np.hstack(held), known.codes[np.concatenate(asked)]
        model, importance = blend.fit(start, scores, codes, np.hstack(unlabelled))
        if len(codes) < _FEWEST or np.sum(known.counts() == 1) > len(known.rows) / 4:
            return model, None
        right = model.probabilities(scores).argmax(axis=1) == codes
        return model, float(np.average(right, weights=importance))

    def _restrict(self, logits: np.ndarray, known: Known) -> None:
        """Without features, a class wins only in components where it has a way to spread."""
        if self.links.data.features is not None:
            return
        laplacian = self.links.original
        null, unlabelled = laplacian.null_space, ~known.mask(len(logits))
        borders = laplacian.adjacency_product(unlabelled.astype(float))[known.rows] > 0
        allowed = np.zeros((null.n_components, logits.shape[1]), bool)
        allowed[null.components[known.rows[borders]], known.codes[borders]] = True
        counts = allowed.sum(axis=1)[null.components]
        rows = np.flatnonzero((counts > 0) & (counts < logits.shape[1]))
        allowed, part = allowed[null.components[rows]], logits[rows]
        best = part.max(axis=1, where=allowed, initial=-np.inf, keepdims=True)
        logits[rows] = np.where(allowed, part, np.minimum(part, best - 1))
