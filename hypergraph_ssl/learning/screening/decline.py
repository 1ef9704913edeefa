"""How many members hide among the unlabelled nodes of a ranking.

The ranking is cut into bands of growing length, each with its own share of members. From one band
to the next, the log-odds of that share fall by an unknown amount, which may be nothing. That is a
hidden Markov chain, and the labels in each band are its observations. So the labels may crowd at
the top of the ranking: they need only be typical of their own bands.
"""

import numpy as np
from scipy.special import expit, log_expit, softmax

_BANDS_PER_DOUBLING = 2  # of the rank
_CHANCE_OF_NO_FALL = 0.3  # from one band to the next
_MEAN_FALL = 1.0  # of the log-odds otherwise; it is exponentially distributed
# A label counts for half an observation, since nodes are read for their likeness to earlier ones.
_LABEL_WEIGHT = 0.5
_LOG_ODDS = np.linspace(-16, 5, 211)  # the states of the chain
_N_DRAWS = 2_000


def draw_remaining(
    is_labelled: np.ndarray, is_member: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Posterior draws of the number of unlabelled members. Both masks go down the ranking."""
    ranks = np.arange(1, len(is_labelled) + 1)
    bands = (_BANDS_PER_DOUBLING * np.log2(len(ranks) / ranks)).astype(int)
    bands = bands.max() - bands  # they are cut from the bottom, so that the longest is whole
    members = np.bincount(bands, is_member)
    others = np.bincount(bands, is_labelled & ~is_member)
    unlabelled = np.bincount(bands, ~is_labelled).astype(int)
    shares = _draw_shares(members, others, rng)
    return rng.binomial(unlabelled, shares).sum(axis=1)


def _draw_shares(members: np.ndarray, others: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each band's share in each draw, by forward filtering and backward sampling."""
    transitions = _transitions()
    filtered = []
    belief = expit(_LOG_ODDS) * expit(-_LOG_ODDS)  # at the top, every share is as likely
    for n_members, n_others in zip(members, others, strict=True):
        log_likelihood = n_members * log_expit(_LOG_ODDS) + n_others * log_expit(-_LOG_ODDS)
        log_prior = np.log(belief + np.finfo(float).tiny)
        filtered.append(softmax(log_prior + _LABEL_WEIGHT * log_likelihood))
        belief = filtered[-1] @ transitions

    states = [rng.choice(len(_LOG_ODDS), _N_DRAWS, p=filtered.pop())]
    for belief in reversed(filtered):
        cumulative = np.cumsum(transitions.T * belief, axis=1)[states[-1]]
        thresholds = rng.random((_N_DRAWS, 1)) * cumulative[:, -1:]
        states.append((cumulative < thresholds).sum(axis=1))
    return expit(_LOG_ODDS[np.column_stack(states[::-1])])


def _transitions() -> np.ndarray:
    """The chance to go from the state of each row to the state of each column."""
    falls = _LOG_ODDS[:, None] - _LOG_ODDS
    falling = np.tril(np.exp(-falls / _MEAN_FALL))
    falling /= falling.sum(axis=1, keepdims=True)
    return _CHANCE_OF_NO_FALL * np.eye(len(falls)) + (1 - _CHANCE_OF_NO_FALL) * falling
