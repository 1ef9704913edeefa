"""Screening for one rare class

A screening starts from 2 members and 10 others, and reads 2% of the nodes at a time. Its recall is
the mean, over the first 20 batches, of the share of the other members found. The peer has the
settings of ASReview 3.0.8's default. `remaining` is asked at 10, 20, 40, 60 and 80% read.
"""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import hypergraph_ssl as hs
from tests.benchmarks._tasks import Task
from tests.benchmarks.harness import Row, timed

REVIEWS = ["adhd", "estrogens", "kitchenham", "nsaids", "triptans"]


class Search:
    """Nodes 0, 1, ... of which some are wanted."""

    def __init__(self, subject, texts, is_wanted):
        self.subject, self.texts, self.is_wanted = subject, texts, is_wanted
        self.features = hs.methods.Data(subject, texts).features

    def labels(self, read):
        return pd.Series(self.is_wanted[read], read)

    def ours(self, read, count):
        return hs.suggest(self.subject, self.labels(read), count, self.features, find=True).index

    def peer(self):
        vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95)
        words = vectorizer.fit_transform(self.texts)

        def choose(read, count):
            wanted = self.is_wanted[read]
            weights = np.where(wanted, 1, wanted.sum() / (9.8 * (~wanted).sum()))
            svm = LinearSVC(C=0.11, random_state=0)
            scores = svm.fit(words[read], wanted, weights / weights.mean()).decision_function(words)
            scores[read] = -np.inf
            return np.argsort(-scores)[:count]

        return choose

    def screen(self, choose, seed, n_batches):
        """The nodes that have been read, after each batch."""
        rng = np.random.default_rng(seed)
        members, others = np.flatnonzero(self.is_wanted), np.flatnonzero(~self.is_wanted)
        read = np.r_[rng.choice(members, 2, replace=False), rng.choice(others, 10, replace=False)]
        stages = []
        for _ in range(n_batches):
            read = np.r_[read, choose(read, len(self.is_wanted) // 50)]
            stages.append(read)
        return stages

    def recall(self, stages):
        found = np.array([self.is_wanted[read].sum() for read in stages[:20]])
        return 100 * np.mean(found - 2) / (self.is_wanted.sum() - 2)

    def estimates(self, stages):
        for read in (stages[percent // 2 - 1] for percent in (10, 20, 40, 60, 80)):
            left = hs.remaining(self.subject, self.labels(read), self.features, find=True)
            low, high = left.interval or (np.nan, np.nan)
            truth = self.is_wanted.sum() - left.found
            yield {"truth": truth, "estimate": left.estimate, "low": low, "high": high}


def review(name):
    task = Task("features", f"review-{name}")
    return [Search(task.subject, task.features, task.classes == 1)] * 5


def keywords():
    """The papers with one of the six commonest keywords, while all keywords are hidden."""
    task = Task("features", "vis-papers")
    is_keyword = (task.subject.edge_attributes["column"] == "hyperedges-keyword").to_numpy()
    tagged = task.subject.restrict(edges=is_keyword).incidence()
    H = task.subject.restrict(edges=~is_keyword)
    for column in np.argsort(-tagged.sum(axis=0), kind="stable")[:6]:
        yield Search(H, task.features, tagged[:, [column]].toarray().ravel() > 0)


def thinned_classes():
    """Points, among which one class keeps only 60 members."""
    for name in ["salinas-a", "mnist-5k"]:
        task, rng = Task("points", name), np.random.default_rng(0)
        for wanted in range(2):
            members = rng.choice(np.flatnonzero(task.classes == wanted), 60, replace=False)
            others = rng.choice(np.flatnonzero(task.classes != wanted), 940, replace=False)
            kept = np.r_[members, others]
            yield Search(task.subject[kept], None, task.classes[kept] == wanted)


def no_signal():
    """Members drawn at random, which no ranking can find."""
    task = Task("features", "review-adhd")
    for seed in range(5):
        draws = np.random.default_rng(100 + seed).random(len(task.classes))
        yield Search(task.subject, task.features, draws < 0.08)


def accuracy(name, searches):
    ours, theirs, estimates = [], [], []
    for seed, search in enumerate(searches):
        stages = search.screen(search.ours, seed, 40)
        ours.append(search.recall(stages))
        estimates += search.estimates(stages)
        if search.texts is not None:
            theirs.append(search.recall(search.screen(search.peer(), seed, 20)))
    note = f"ASReview's settings: {np.mean(theirs):.1f}" if theirs else ""
    yield Row(f"Recall, {name}", np.mean(ours), unit="%", note=note)

    given = pd.DataFrame(estimates).dropna()
    errors = given.estimate - given.truth
    note = (
        f"{len(given)} of {len(estimates)} given; truth above {sum(given.truth > given.high)}, "
        f"below {sum(given.truth < given.low)}; means: truth {given.truth.mean():.1f}, estimate "
        f"{given.estimate.mean():.1f}, upper end {given.high.mean():.1f}"
    )
    yield Row(f"Mean absolute error of remaining, {name}", errors.abs().mean(), unit="", note=note)


def speed(n_papers):
    papers = hs.datasets.bibliography(n_papers)
    H, texts = hs.from_table(papers, ["Authors"]), papers[["Title", "Abstract"]]
    known = papers["Topic"].dropna()
    parsed = hs.methods.Data(H, texts).features
    for call in hs.suggest, hs.remaining:
        for features, note in (texts, "from texts"), (parsed, "parsed before"):
            seconds, _ = timed(partial(call, H, known, features=features, find="Geology"), 3)
            yield Row(f"{call.__name__}, {n_papers:,} generated papers", seconds, note=note)


def run():
    for name in REVIEWS:
        yield from accuracy(name, review(name))
    yield from accuracy("keywords of vis-papers", keywords())
    yield from accuracy("points", thinned_classes())
    yield from accuracy("members at random", no_signal())
    for n_papers in 2_000, 20_000:
        yield from speed(n_papers)
