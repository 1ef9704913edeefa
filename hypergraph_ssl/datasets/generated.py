"""A generated bibliography, of any size, in which neither authors nor words settle the topic.

Each topic has several fields. A paper belongs to a research group, which gives it its authors and
usually its field, and the field gives it its jargon.
"""

import math
from itertools import product

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.types import RandomState

# Each topic, with the real words that are typical of it.
_TOPICS = {
    "Biology": "cell gene protein tissue enzyme species membrane genome receptor mutation",
    "Computing": "algorithm compiler network program query cache protocol parser kernel graph",
    "Physics": "quantum photon lattice plasma spin laser particle magnet boson vortex",
    "Economics": "market price trade wage auction credit tariff firm inflation demand",
    "Geology": "rock fault mantle basin sediment magma erosion glacier mineral crust",
    "Psychology": "memory attention emotion habit recall anxiety bias reward sleep perception",
}
_TOPIC_SHARES = [0.27, 0.22, 0.17, 0.14, 0.11, 0.09]
_COMMONEST_WORDS = (
    "model analysis method data effect study structure system evidence theory dynamics response "
    "estimate design pattern process measure change control scale growth field signal survey"
)
_FIELDS_PER_TOPIC = 5
_STRAY_SHARE = 0.12  # of papers, whose field is not their group's
_YEARS = range(2000, 2026)

# Authors
_PAPERS_PER_GROUP = 25
_PEOPLE_PER_GROUP = 24
_MEAN_COAUTHORS = 1.8  # beside the first author
_GUEST_SHARE = 0.08  # of authorships, which go to a member of any group
_NEWCOMER_SHARE = 0.2  # of authorships, which go to someone who appears only once
_UNSIGNED_SHARE = 0.01  # of papers
_INITIALS = "ABCDEFGHJKLMNPRSTVW"

# Words, which are numbered from the commonest
_SYLLABLES = np.array(list(map("".join, product("bdfgklmnprstvz", "aeiou"))), object)
_SCRAMBLER = 1_000_003  # It has no factor in common with the number of syllables.
_N_WORDS = 30_000
_JARGON_RANKS = range(200, 3_200)  # The words that fields adopt are neither common nor very rare.
_JARGON_PER_FIELD = 80
_REAL_WORD_RANKS = [0, 3, 6, 9]  # In a field's jargon, these are real words of its topic.
_ZIPF_OFFSET = 3

# Texts
_TITLE_WORDS = 8
_MIN_WORDS = 80  # in a title and its abstract together
_MAX_WORDS = 138
_TITLE_JARGON_SHARE = 0.4
_ABSTRACT_JARGON_SHARE = 0.13
_NO_ABSTRACT_SHARE = 0.08
_PAPERS_PER_BATCH = 5_000  # This bounds the memory of the arrays of words.


def bibliography(
    n_papers: int = 2_000, *, labelled: float = 0.05, random_state: RandomState = 0
) -> pd.DataFrame:
    """A generated table of papers, like an export with the topic filled in for a few rows.

    Authors work in groups that mostly keep to one field, but borrow outsiders and stray into
    other topics. A text is mostly common words, with some from its own field and some from
    another. Some papers share no author, and some have no abstract. All names and most words are
    made up.

    Parameters
    ----------
    n_papers : int, default=2000
        The number of rows. Time and memory grow in proportion.
    labelled : float, default=0.05
        The share of rows whose ``Topic`` is filled in.
    random_state : int, numpy.random.Generator or None, default=0
        The seed.

    Returns
    -------
    DataFrame of shape (n_papers, 6)
        With the columns ``Title``, ``Authors``, ``Year``, ``Abstract``, ``Topic`` and, for
        checking predictions, ``True topic``.

    Examples
    --------
    >>> papers = bibliography(200)
    >>> len(papers), int(papers["Topic"].count()), papers["True topic"].nunique()
    (200, 10, 6)
    """
    n_papers = check_count(n_papers, "n_papers")
    if not 0 <= labelled <= 1:
        raise ValueError(f"labelled must be a share between 0 and 1, not {labelled!r}.")
    rng = np.random.default_rng(random_state)
    n_groups = math.ceil(n_papers / _PAPERS_PER_GROUP)
    groups = rng.integers(n_groups, size=n_papers)
    is_stray = rng.random(n_papers) < _STRAY_SHARE
    stray_fields = _draw_fields(n_papers, rng)
    group_fields = _draw_fields(n_groups, rng)
    fields = np.where(is_stray, stray_fields, group_fields[groups])
    topics = np.array(list(_TOPICS), object)[fields // _FIELDS_PER_TOPIC]
    titles, abstracts = _draw_texts(fields, rng)
    is_labelled = rng.permutation(n_papers) < round(labelled * n_papers)
    columns = {
        "Title": titles,
        "Authors": _draw_authors(groups, n_groups, rng),
        "Year": rng.integers(_YEARS.start, _YEARS.stop, n_papers).astype(str),
        "Abstract": abstracts,
        "Topic": np.where(is_labelled, topics, np.array(None)),
        "True topic": topics,
    }
    return pd.DataFrame(columns, dtype=object)


def _draw_fields(count: int, rng: np.random.Generator) -> np.ndarray:
    """Fields in random order, with each topic close to its share."""
    cumulative_shares = np.cumsum(np.repeat(_TOPIC_SHARES, _FIELDS_PER_TOPIC)) / _FIELDS_PER_TOPIC
    quantiles = (rng.permutation(count) + 0.5) / count
    return cumulative_shares[:-1].searchsorted(quantiles)


def _draw_zipf(count: int, shape: int | tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Ranks below ``count``, each about as likely as 1 / (rank + `_ZIPF_OFFSET`)."""
    # This inverts the distribution function of that density, taken as continuous.
    ranks = _ZIPF_OFFSET * (count / _ZIPF_OFFSET + 1) ** rng.random(shape) - _ZIPF_OFFSET
    return ranks.astype(np.int64).clip(0, count - 1)


def _made_up_words(numbers: np.ndarray, n_syllables: int) -> np.ndarray:
    """A different word for each number, as long as there are enough words of that length."""
    base = len(_SYLLABLES)
    scrambled = numbers * _SCRAMBLER % base**n_syllables  # So near numbers give unlike words.
    digits = np.unravel_index(scrambled, (base,) * n_syllables)
    return _SYLLABLES[np.array(digits)].sum(axis=0)


def _draw_authors(groups: np.ndarray, n_groups: int, rng: np.random.Generator) -> list[str]:
    """The cell of authors for a paper of each of these groups."""
    n_authors = 1 + rng.poisson(_MEAN_COAUTHORS, len(groups))
    author_groups = np.repeat(groups, n_authors)
    n_authorships = len(author_groups)
    is_guest = rng.random(n_authorships) < _GUEST_SHARE
    author_groups[is_guest] = rng.integers(n_groups, size=is_guest.sum())
    people = author_groups * _PEOPLE_PER_GROUP + _draw_zipf(_PEOPLE_PER_GROUP, n_authorships, rng)
    is_newcomer = rng.random(n_authorships) < _NEWCOMER_SHARE
    people[is_newcomer] = n_groups * _PEOPLE_PER_GROUP + np.arange(is_newcomer.sum())

    names = _names(people + 1)
    stops = np.cumsum(n_authors)
    starts = stops - n_authors
    is_unsigned = rng.random(len(groups)) < _UNSIGNED_SHARE
    return [
        "[No author name available]" if unsigned else "; ".join(dict.fromkeys(names[start:stop]))
        for start, stop, unsigned in zip(starts, stops, is_unsigned, strict=True)
    ]


def _names(people: np.ndarray) -> list[str]:
    """A surname and an initial for each person's number."""
    surnames = np.array([word.title() for word in _made_up_words(people, 4)], object)
    initials = np.array([f", {letter}." for letter in _INITIALS], object)
    return (surnames + initials[people % len(initials)]).tolist()


def _draw_vocabulary(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """All words, and for each field a row with the numbers of its jargon."""
    made_up = _made_up_words(np.arange(1, _N_WORDS), 3)
    topic_words = " ".join(_TOPICS.values()).split()
    words = np.concatenate([_COMMONEST_WORDS.split(), made_up, topic_words], dtype=object)

    shape = len(_TOPICS) * _FIELDS_PER_TOPIC, _JARGON_PER_FIELD
    jargon = _JARGON_RANKS.start + rng.integers(len(_JARGON_RANKS), size=shape)
    by_topic = np.arange(len(words) - len(topic_words), len(words)).reshape(len(_TOPICS), -1)
    by_field = rng.permuted(np.repeat(by_topic, _FIELDS_PER_TOPIC, axis=0), axis=1)
    jargon[:, _REAL_WORD_RANKS] = by_field[:, : len(_REAL_WORD_RANKS)]
    return words, jargon


def _draw_words(fields: np.ndarray, jargon: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The numbers of the words in the longest text, for a paper in each of these fields."""
    n_papers = len(fields)
    shape = n_papers, _MAX_WORDS
    # Each paper borrows some of its jargon, a quarter on average, from one other field.
    second_fields = rng.integers(len(jargon), size=n_papers)
    is_borrowed = rng.random(shape) < rng.beta(1, 3, (n_papers, 1))
    source_fields = np.where(is_borrowed, second_fields[:, None], fields[:, None])
    is_title = np.arange(_MAX_WORDS) < _TITLE_WORDS
    is_jargon = rng.random(shape) < np.where(is_title, _TITLE_JARGON_SHARE, _ABSTRACT_JARGON_SHARE)
    jargon_words = jargon[source_fields, _draw_zipf(_JARGON_PER_FIELD, shape, rng)]
    common_words = _draw_zipf(_N_WORDS, shape, rng)
    return np.where(is_jargon, jargon_words, common_words)


def _draw_texts(fields: np.ndarray, rng: np.random.Generator) -> tuple[list[str], list[str | None]]:
    """A title and an abstract for a paper in each of these fields."""
    words, jargon = _draw_vocabulary(rng)
    titles = []
    abstracts = []
    for batch in np.array_split(fields, len(fields) // _PAPERS_PER_BATCH + 1):
        texts = words[_draw_words(batch, jargon, rng)].tolist()
        lengths = rng.integers(_MIN_WORDS, _MAX_WORDS + 1, len(batch))
        has_abstracts = rng.random(len(batch)) > _NO_ABSTRACT_SHARE
        for text, length, has_abstract in zip(texts, lengths, has_abstracts, strict=True):
            titles.append(" ".join(text[:_TITLE_WORDS]).capitalize())
            abstract = " ".join(text[_TITLE_WORDS:length]).capitalize() + "."
            abstracts.append(abstract if has_abstract else None)
    return titles, abstracts
