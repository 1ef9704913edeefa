"""Print the comparison table: python -m tests.benchmarks [NAME ...]"""

import contextlib
import importlib
import os
import pkgutil
import platform
import sys
from importlib import metadata
from pathlib import Path

PACKAGES = "numpy scipy pandas numba scikit-learn faiss-cpu networkx xgi hypergraphx graphlearning"


def amount(value, unit):
    if value is None:
        return ""
    if unit == "s" and value < 1:
        value, unit = value * 1e3, "ms"
    return f"{value:,.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}".strip()


def cells(row):
    ratio = None if row.theirs is None else row.theirs / row.ours
    goal, met = "", True
    if row.target is not None:
        goal, met = f"{row.target:g}x", ratio is not None and ratio >= row.target
    elif row.at_most is not None:
        goal, met = f"≤ {amount(row.at_most, row.unit)}", row.ours <= row.at_most
    elif row.at_least is not None:
        goal, met = f"≥ {amount(row.at_least, row.unit)}", row.ours >= row.at_least
    return [
        row.work + (f" ({row.note})" if row.note else ""),
        amount(row.ours, row.unit),
        row.peer,
        amount(row.theirs, row.unit),
        "" if ratio is None else f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.1f}x",
        goal + ("" if met else ", **missed**"),
    ]


def table(rows):
    """Markdown, without the columns that no row uses."""
    lines = [
        ["Work", "Ours", "Peer", "Peer's", "Ratio", "Target"],
        ["---", "--:", "---", "--:", "--:", "---"],
    ]
    columns = [column for column in zip(*lines, *map(cells, rows), strict=True) if any(column[2:])]
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def machine():
    processor = platform.processor() or platform.machine()
    with contextlib.suppress(OSError, IndexError):
        processor = Path("/proc/cpuinfo").read_text().split("model name")[1].splitlines()[0]
    versions = []
    for package in PACKAGES.split():
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions.append(f"{package} {metadata.version(package)}")
    return (
        f"{processor.strip(': ' + chr(9))}, {os.cpu_count()} cores, {platform.system()}; "
        f"Python {platform.python_version()}, {', '.join(versions)}."
    )


def main(names):
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    print(machine())
    for name in names or [name for name in found if not name.startswith("_")]:
        module = importlib.import_module(f"tests.benchmarks.{name}")
        if hasattr(module, "run"):
            heading, _, method = module.__doc__.partition("\n")
            print(f"\n### {heading.rstrip('.')}\n{method}")
            print(table(list(module.run())), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
