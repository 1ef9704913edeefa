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
# The paper's names for the coefficient and the power at each level.
COEFFICIENTS = {"QC": lambda level: level**2, "SC": lambda level: level, "CC": lambda level: 1}
POWERS = {"IP": lambda level: level, "CP": lambda level: 1}
PAPER = pd.read_csv(Path(__file__).with_name("paper_figures.csv"), comment="#")
PAPER_TRIALS = 100


def multiscale_models(n_scales):
    """The HOHL columns by name, each as its pairs (coefficient, power) from the coarsest scale."""
    models = {}
    for q in range(2, n_scales + 1):
        levels = range(1, q + 1)
        for coefficients, coefficient_of in COEFFICIENTS.items():
            for powers, power_of in POWERS.items():
                terms = tuple((coefficient_of(level), power_of(level)) for level in levels)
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
        by_rate = table.pivot(index="rate", columns="trial", values="accuracy")
        return 100 * by_rate.loc[rates].to_numpy()

    def cached(self, model, folder):
        """The `accuracies`, kept in the folder under a digest of all that they depend on."""
        if folder is None:
            return self.accuracies(model)
        settings = self.trials, self.eps or self.k, self.metric, self.rates, self.seed
        text = repr((model, bool(self.eps), settings, self.classes.tolist()))
        digest = hashlib.sha256(text.encode() + self.points.tobytes()).hexdigest()
        path = folder / f"{digest}.npy"
        if not path.exists():
            accuracies = self.accuracies(model)
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                np.save(file, accuracies)
        return np.load(path)


def load(source, label):
    """The name, points and classes of a data set."""
    loaders = {"iris": load_iris, "digits": load_digits}
    if source in loaders:
        points, classes = loaders[source](return_X_y=True)
        return source, points, classes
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
        classes = table.pop(label).to_numpy(str)
        points = table.to_numpy(float)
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
    rows = []
    for column in columns:
        accuracies = results[models[column["column"]]]
        for number, (rate, trials) in enumerate(zip(experiment.rates, accuracies, strict=True), 1):
            rows.append(
                {
                    "table": column["table"],
                    "column": column["column"],
                    "rate": rate,
                    "ours": trials.mean(),
                    "sd": trials.std(),
                    "paper": column.get(f"mean{number}", np.nan),
                    "paper_sd": column.get(f"sd{number}", np.nan),
                }
            )
    cells = pd.DataFrame(rows)
    standard_error = np.sqrt(cells.sd**2 / experiment.trials + cells.paper_sd**2 / PAPER_TRIALS)
    allowed = np.maximum(3 * standard_error, 1.5)
    return cells.assign(apart=(cells.ours - cells.paper).abs() > allowed)


def cell_text(cell):
    ours = f"{cell.ours:.1f} ({cell.sd:4.1f})"
    if np.isnan(cell.paper):
        return ours
    star = "*" if cell.apart else " "
    return f"{ours} | {cell.paper:4.1f}{star}"


def show(name, cells, trials):
    """Print each table. Number 0 stands for a table that is not in the paper."""
    cells = cells.assign(text=[cell_text(cell) for cell in cells.itertuples()])
    measure = f"mean accuracy (sd) in {trials} trials"
    for table, part in cells.groupby("table"):
        if table:
            print(f"\n{name}, Table {table}: {measure} | the paper's mean")
        else:
            print(f"\n{name}: {measure}")
        wide = part.pivot_table("text", "column", "rate", aggfunc="first", sort=False)
        print(wide.rename_axis(index=None).to_string())
        if table:
            print(f"* over 3 standard errors and 1.5 points apart: {part.apart.sum()} cells")


def make_parser():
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
    return parser


def changed_settings(options):
    """The settings that the user gave in place of the paper's."""
    changed = {}
    if options.eps:
        changed["eps"] = tuple(options.eps)
    if options.k:
        changed["k"] = tuple(options.k)
        changed["eps"] = ()  # or the paper's ε-graphs would take precedence
    if options.rates:
        changed["rates"] = tuple(options.rates)
    if options.metric:
        changed["metric"] = options.metric
    return changed


def main(arguments=None):
    parser = make_parser()
    options = parser.parse_args(arguments)
    if options.quick:
        options.data = options.data or ["iris"]
        options.columns = options.columns or ["Laplace", "Poisson", "FL", "IP-QC q=3"]
        options.trials = 30
    if options.trials < 1 or min(options.rates or [1]) <= 0:
        parser.error("--trials and --rates must be positive")
    changed = changed_settings(options)
    tables = {}
    try:
        # All are loaded first, so that a wrong path is reported before the long work.
        data_sets = [load(source, options.label) for source in options.data or SETTINGS]
        for name, points, classes in data_sets:
            settings = SETTINGS.get(name, {}) | changed
            experiment = Experiment(points, classes, options.trials, seed=options.seed, **settings)
            # The paper's figures are comparable only under its own settings.
            paper = PAPER.head(0) if changed else PAPER[PAPER.data == name]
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
