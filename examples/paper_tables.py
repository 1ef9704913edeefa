"""Reproduce the q- and j-experiments of Weihs, Bertozzi and Thorpe, beside their figures.

    python examples/paper_tables.py iris digits path/to/salinas-a --cache figures
    python examples/paper_tables.py my-points.csv --label species --k 30 20 10

These are Tables 9 to 14 of "Analysis of Semi-Supervised Learning on Hypergraphs". Its MNIST
tables (15 and 16) need graphlearning's VAE embedding of the images, which we do not have.
"""

import argparse
import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, load_iris
from tqdm import tqdm

import hypergraph_ssl as hs
from hypergraph_ssl.io.atomic import atomic_write

RATES = 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8
SETTINGS = {
    "iris": {"eps": (4, 2, 1, 0.5, 0.25)},
    "digits": {"eps": (100, 50, 25, 12.5, 6.25)},  # the paper's 100^(2−ℓ) is a misprint
    "salinas-a": {"k": (50, 30, 20, 10), "metric": "angular", "rates": (1, 2, 5, 10, 20, 50, 100)},
}
BASELINES = {
    "Laplace": "laplace",
    "Poisson": "poisson",
    "FL(2)": hs.methods.FractionalLaplace(2),
    "FL(3)": hs.methods.FractionalLaplace(3),
    "WNLL": "wnll",
    "Properly": "properly_weighted",
    "p-Lap": "p_laplace",
    "RW": "random_walk",
    "CK": "centered_kernel",
    "SLP": "sparse_label_propagation",
}
PAPER = pd.read_csv(Path(__file__).with_name("paper_figures.csv"), comment="#")
PAPER_TRIALS = 100


def multiscale_models(n_scales):
    """The HOHL columns by name, each as its pairs (coefficient, power) from the coarsest scale."""
    models = {}
    for q in range(2, n_scales + 1):
        for coefficients, growth in ("QC", 2), ("SC", 1), ("CC", 0):
            for powers, rise in ("IP", 1), ("CP", 0):
                terms = tuple((level**growth, level**rise) for level in range(1, q + 1))
                models[f"{powers}-{coefficients} q={q}"] = terms
    for j in range(1, 5):
        for q in range(2, min(n_scales, 3) + 1):
            models[f"IP-VQC({q}) j={j}"] = ((1, 1), (j**2, 2), ((j + 1) ** 2, 3))[:q]
    return models


@dataclass
class Experiment:
    """One labelled point cloud, with its graphs. One seed gives all columns the same draws."""

    points: np.ndarray
    classes: np.ndarray
    trials: int
    eps: tuple = ()
    k: tuple = (30, 20, 10)
    metric: str = "euclidean"
    rates: tuple = RATES
    seed: int = 0

    @cached_property
    def graphs(self):
        build = hs.epsilon_graphs if self.eps else hs.knn_graphs
        return build(self.points, self.eps or self.k, metric=self.metric)

    def method(self, model):
        if isinstance(model, tuple):
            coefficients, powers = zip(*model, strict=True)
            model = hs.HOHLEnergy(self.graphs[: len(model)], powers, coefficients)
        elif model == "properly_weighted":
            model = hs.methods.ProperlyWeighted(points=self.points)  # raw, whatever the metric
        return model

    def accuracies(self, model):
        """The percentage of unlabelled points labelled rightly: a row a rate, a column a trial."""
        rates = [int(rate) if rate >= 1 else rate for rate in self.rates]  # counts, or shares
        table = hs.evaluate(
            self.graphs[0],
            pd.Series(self.classes),
            methods=self.method(model),
            rates=rates,
            trials=self.trials,
            random_state=self.seed,
        )
        return (
            100
            * table.pivot(index="rate", columns="trial", values="accuracy").loc[rates].to_numpy()
        )

    def cached(self, model, folder):
        if folder is None:
            return self.accuracies(model)
        settings = self.trials, self.eps or self.k, self.metric, self.rates, self.seed
        text = repr((model, bool(self.eps), settings, self.classes.tolist()))
        path = folder / f"{hashlib.sha256(text.encode() + self.points.tobytes()).hexdigest()}.npy"
        if not path.exists():
            accuracies = self.accuracies(model)
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                np.save(file, accuracies)
        return np.load(path)


def load(source, label):
    """The name, points and classes of a data set."""
    if source in ("iris", "digits"):
        return source, *{"iris": load_iris, "digits": load_digits}[source](return_X_y=True)
    path = Path(source)
    if not path.exists() and "HYPERGRAPH_SSL_DATA" in os.environ:
        path = Path(os.environ["HYPERGRAPH_SSL_DATA"], "data", source)
    if not path.exists():
        raise ValueError(f"Cannot find {source}: give its path, or set HYPERGRAPH_SSL_DATA.")
    if path.is_dir():
        points = np.load(path / "points.npy")
        classes = np.array((path / "labels.txt").read_text().splitlines())
    else:
        table = hs.read_table(path)
        if label not in table or table[label].replace("", None).isna().any():
            raise ValueError(f"--label must name a column of {source} with a class in every row.")
        classes, points = table.pop(label).to_numpy(str), table.to_numpy(float)
    if len(classes) != len(points):
        raise ValueError(f"{source} has {len(points):,} points but {len(classes):,} labels.")
    return path.resolve().name, points, classes


def compare(experiment, paper, patterns=(), cache=None):
    """A row for each cell. With the ``paper``'s figures, its columns; without them, all."""
    models = BASELINES | multiscale_models(len(experiment.eps or experiment.k))
    columns = paper.to_dict("records") or [{"table": 0, "column": name} for name in models]
    columns = [c for c in columns if not patterns or c["column"].startswith(tuple(patterns))]
    if not columns:
        raise ValueError(f"No column starts with {' or '.join(patterns)}.")
    distinct = dict.fromkeys(models[column["column"]] for column in columns)
    results = {m: experiment.cached(m, cache) for m in tqdm(distinct, leave=False, disable=None)}
    cells = pd.DataFrame(
        (c["table"], c["column"], rate, row.mean(), row.std(), c.get(f"mean{i}"), c.get(f"sd{i}"))
        for c in columns
        for i, (rate, row) in enumerate(
            zip(experiment.rates, results[models[c["column"]]], strict=True), 1
        )
    )
    cells.columns = "table", "column", "rate", "ours", "sd", "paper", "paper_sd"
    cells = cells.astype({"paper": float, "paper_sd": float})
    error = np.sqrt(cells.sd**2 / experiment.trials + cells.paper_sd**2 / PAPER_TRIALS)
    return cells.assign(apart=(cells.ours - cells.paper).abs() > np.maximum(3 * error, 1.5))


def show(name, cells, trials):
    def text(cell):
        paper = "" if np.isnan(cell.paper) else f" | {cell.paper:4.1f}{'*' if cell.apart else ' '}"
        return f"{cell.ours:.1f} ({cell.sd:4.1f}){paper}"

    cells = cells.assign(text=[text(cell) for cell in cells.itertuples()])
    for table, part in cells.groupby("table"):
        print(
            f"\n{name}{f', Table {table}' if table else ''}: mean accuracy (sd) in {trials} trials",
            end="",
        )
        print(" | the paper's mean" if table else "")
        wide = part.pivot_table("text", "column", "rate", aggfunc="first", sort=False)
        print(wide.rename_axis(index=None).to_string())
        if table:
            print(f"* over 3 standard errors and 1.5 points apart: {part.apart.sum()} cells")


def main(arguments=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("data", nargs="*", help="iris, digits, a table, or a folder with points.npy and labels.txt")
    add("--label", default="label", help="a table's column of classes")
    scales = parser.add_mutually_exclusive_group().add_argument
    scales("--eps", type=float, nargs="+", help="ε-graphs at these scales, the largest first")
    scales("--k", type=int, nargs="+", help="kNN graphs (default: the paper's, or 30 20 10)")
    add("--metric", choices=["euclidean", "angular"])
    add("--rates", type=float, nargs="+", help="shares of each class, or from 1 up counts")
    add("--trials", type=int, default=PAPER_TRIALS)
    add("--seed", type=int, default=0)
    add("--columns", nargs="+", default=(), help="only those that start so, such as Laplace IP-QC")
    add("--cache", type=Path, help="a folder that keeps each finished column")
    add("--output", type=Path, help="a CSV file for all the cells")
    add("--quick", action="store_true", help="a few columns of iris, in 30 trials")
    options = parser.parse_args(arguments)
    if options.quick:
        options.data, options.trials = options.data or ["iris"], 30
        options.columns = options.columns or ["Laplace", "Poisson", "FL", "IP-QC q=3"]
    if options.trials < 1 or min(options.rates or [1]) <= 0:
        parser.error("--trials and --rates must be positive")
    own = {key: tuple(value) for key in ("eps", "k", "rates") if (value := getattr(options, key))}
    own |= {"eps": ()} if options.k else {}
    own |= {"metric": options.metric} if options.metric else {}
    tables = {}
    try:
        for name, points, classes in [
            load(each, options.label) for each in options.data or SETTINGS
        ]:
            settings = SETTINGS.get(name, {}) | own
            experiment = Experiment(points, classes, options.trials, seed=options.seed, **settings)
            paper = PAPER[(PAPER.data == name) & (not own)]
            tables[name] = compare(experiment, paper, options.columns, options.cache)
            show(name, tables[name], options.trials)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if options.output:
        with atomic_write(options.output) as file:
            pd.concat(tables, names=["data", None]).droplevel(1).to_csv(file)
    print("\nThe paper's MNIST tables need an embedding that we do not have.")


if __name__ == "__main__":
    main()
