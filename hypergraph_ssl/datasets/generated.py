"""A generated bibliography, of any size, in which neither authors nor words settle the topic."""

from itertools import product

import numpy as np
import pandas as pd

TOPICS = {
    "Biology": "cell gene protein tissue enzyme species membrane genome receptor mutation",
    "Computing": "algorithm compiler network program query cache protocol parser kernel graph",
    "Physics": "quantum photon lattice plasma spin laser particle magnet boson vortex",
    "Economics": "market price trade wage auction credit tariff firm inflation demand",
    "Geology": "rock fault mantle basin sediment magma erosion glacier mineral crust",
    "Psychology": "memory attention emotion habit recall anxiety bias reward sleep perception",
}
SHARES = [0.27, 0.22, 0.17, 0.14, 0.11, 0.09]
GENERAL = (
    "model analysis method data effect study structure system evidence theory dynamics response "
    "estimate design pattern process measure change control scale growth field signal survey"
)
SYLLABLES = np.array(list(map("".join, product("bdfgklmnprstvz", "aeiou"))), object)
VOCABULARY, TECHNICAL, FIELDS, FIELD_WORDS = 30_000, 3_000, 5, 80  # FIELDS in each topic
GROUP_PAPERS, GROUP_SIZE = 25, 24  # of a research group, on average
TITLE_WORDS, ABSTRACT_WORDS = 8, 130


def bibliography(
    n_papers: int = 2_000, *, labelled: float = 0.05, random_state: int | None = 0
) -> pd.DataFrame:
    """A generated table of papers, like an export with the topic filled in for a few rows.

    Authors work in groups that mostly keep to one field, but borrow outsiders and stray into
    other topics. A text is mostly common words, with some from its own field and some from
    another. Some papers share no author, and some have no abstract. All names and most words are
    made up.

    Parameters
    ----------
    n_papers
        The number of rows. Time and memory grow in proportion.
    labelled
        The share of rows whose ``Topic`` is filled in.
    random_state
        The seed.

    Returns
    -------
    pandas.DataFrame
        With the columns ``Title``, ``Authors``, ``Year``, ``Abstract``, ``Topic`` and, for
        checking predictions, ``True topic``.

    Examples
    --------
    >>> papers = bibliography(200)
    >>> len(papers), int(papers["Topic"].count()), papers["True topic"].nunique()
    (200, 10, 6)
    """
    if not isinstance(n_papers, int | np.integer) or n_papers < 1:
        raise ValueError(f"n_papers must be a positive whole number, not {n_papers!r}.")
    if not 0 <= labelled <= 1:
        raise ValueError(f"labelled must be a share between 0 and 1, not {labelled!r}.")
    rng = np.random.default_rng(random_state)
    n_groups = -(-n_papers // GROUP_PAPERS)
    groups = rng.integers(n_groups, size=n_papers)
    strays = rng.random(n_papers) < 0.12
    fields = np.where(strays, _fields(n_papers, rng), _fields(n_groups, rng)[groups])
    topics = np.array(list(TOPICS), object)[fields // FIELDS]
    titles, abstracts = _texts(fields, rng)
    known = rng.permutation(n_papers) < round(labelled * n_papers)
    columns = {
        "Title": titles,
        "Authors": _authors(groups, n_groups, rng),
        "Year": rng.integers(2000, 2026, n_papers).astype(str),
        "Abstract": abstracts,
        "Topic": np.where(known, topics, np.array(None)),
        "True topic": topics,
    }
    return pd.DataFrame(columns, dtype=object)


def _fields(count: int, rng: np.random.Generator) -> np.ndarray:
    """Fields in random order, with each topic close to its share."""
    bounds = np.cumsum(np.repeat(SHARES, FIELDS))[:-1] / FIELDS
    return bounds.searchsorted((rng.permutation(count) + 0.5) / count)


def _zipf(count: int, shape: int | tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Ranks below ``count``, each about as likely as 1 / (rank + 3)."""
    return (3 * (count / 3 + 1) ** rng.random(shape) - 3).astype(np.int64).clip(0, count - 1)


def _words(numbers: np.ndarray, syllables: int) -> np.ndarray:
    """A different word for each number below 70 ** syllables."""
    scattered = numbers * 1_000_003 % len(SYLLABLES) ** syllables
    digits = np.unravel_index(scattered, (len(SYLLABLES),) * syllables)
    return SYLLABLES[np.array(digits)].sum(axis=0)


def _authors(groups: np.ndarray, n_groups: int, rng: np.random.Generator) -> list[str]:
    sizes = 1 + rng.poisson(1.8, len(groups))
    homes = np.repeat(groups, sizes)
    guests = rng.random(len(homes)) < 0.08
    homes[guests] = rng.integers(n_groups, size=guests.sum())
    people = homes * GROUP_SIZE + _zipf(GROUP_SIZE, len(homes), rng)
    newcomers = rng.random(len(people)) < 0.2
    people[newcomers] = n_groups * GROUP_SIZE + np.arange(newcomers.sum())
    initials = np.array([f", {letter}." for letter in "ABCDEFGHJKLMNPRSTVW"], object)
    numbers = people + 1
    surnames = np.array([word.title() for word in _words(numbers, 4)], object)
    names = (surnames + initials[numbers % len(initials)]).tolist()
    ends, unsigned = np.cumsum(sizes), rng.random(len(groups)) < 0.01
    return [
        "[No author name available]" if absent else "; ".join(dict.fromkeys(names[start:end]))
        for start, end, absent in zip(ends - sizes, ends, unsigned, strict=True)
    ]


def _texts(fields: np.ndarray, rng: np.random.Generator) -> tuple[list[str], list[str | None]]:
    general, terms = GENERAL.split(), " ".join(TOPICS.values()).split()
    words = np.concatenate([general, _words(np.arange(1, VOCABULARY), 3), terms], dtype=object)
    jargon = 200 + rng.integers(TECHNICAL, size=(len(TOPICS) * FIELDS, FIELD_WORDS))
    by_topic = np.arange(len(words) - len(terms), len(words)).reshape(len(TOPICS), -1)
    jargon[:, :12:3] = rng.permuted(np.repeat(by_topic, FIELDS, axis=0), axis=1)[:, :4]
    titles: list[str] = []
    abstracts: list[str | None] = []
    for own in np.array_split(fields, len(fields) // 5_000 + 1):
        shape = len(own), TITLE_WORDS + ABSTRACT_WORDS
        other = rng.integers(len(jargon), size=len(own))
        borrowed = rng.random(shape) < rng.beta(1, 3, (len(own), 1))
        sources = np.where(borrowed, other[:, None], own[:, None])
        technical = rng.random(shape) < np.where(np.arange(shape[1]) < TITLE_WORDS, 0.4, 0.13)
        special = jargon[sources, _zipf(FIELD_WORDS, shape, rng)]
        rows = words[np.where(technical, special, _zipf(VOCABULARY, shape, rng))].tolist()
        lengths = rng.integers(80, shape[1] + 1, len(own)) * (rng.random(len(own)) > 0.08)
        for row, length in zip(rows, lengths, strict=True):
            titles.append(" ".join(row[:TITLE_WORDS]).capitalize())
            abstracts.append(
                " ".join(row[TITLE_WORDS:length]).capitalize() + "." if length else None
            )
    return titles, abstracts
