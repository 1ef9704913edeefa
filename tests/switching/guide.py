"""Reading the guide to switching, and running both sides of its rows."""

import contextlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

import hypergraph_ssl as hs

TEXT = (Path(__file__).parents[2] / "docs" / "switching.md").read_text(encoding="utf-8")
CODE = re.compile(r"`(.*?)`")


class Check(NamedTuple):
    """How to compare two answers, and on which examples."""

    compare: Callable  # It takes the peer's answer, ours and our names, and asserts.
    examples: tuple[str, ...] = ("guide", "weighted", "ragged")
    ignores_weights: bool = False  # The peer does, so ours runs on H.reweight(1).


class Unchecked(NamedTuple):
    reason: str
    examples: tuple[str, ...] = ()


def calls(library):
    """Each call in a library's section, with the one that stands for it here."""
    section = TEXT.split(f"## From {library}\n")[1].split("\n## ")[0]
    pairs = []
    for line in section.splitlines():
        if line.startswith("|") and not line.endswith(("| Here |", "---|")):
            theirs, ours = map(CODE.findall, line.split(" | "))
            assert theirs, f"No call in {line}"
            pairs += zip(theirs, ours, strict=True)
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def cases(checks):
    """A test's parameters: each call of the peer's, on each of its examples."""
    pairs = [(call, example) for call, check in checks.items() for example in check.examples]
    return pytest.mark.parametrize(("call", "example"), pairs)


def our_names(example):
    """The guide's variables, or those of a harder example."""
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", TEXT, re.DOTALL)), names)
    if example == "guide":
        return names

    edges = ["cab", "bcd", "ac", "de", "efg", "fg", "abc", "fghi", "ehi"]
    reactions = {"p": ("ab", "c"), "q": ("cd", "de"), "r": ("e", "a")}
    nodes, weights = "ihgfedcba", None
    if example == "weighted":
        weights = [2, 3, 1, 1, 4, 2, 5, 3, 1]
    if example == "uniform":
        edges = [edge for edge in edges if len(edge) == 3] + ["def", "bde", "ghi"]
    if example == "ragged":  # A lone member, a second component, no members and no hyperedges.
        edges += ["a", "jk", ""]
        reactions |= {"s": ("", "b"), "t": ("b", "")}
        nodes += "jkz"
    edges = [list(edge) for edge in edges]
    reactions = {edge: (list(tail), list(head)) for edge, (tail, head) in reactions.items()}
    by_id = dict(zip("pqrstuvwxyPQ", edges, strict=False))
    colors = {"color": {"a": "red", "e": "blue"}}
    return names | {
        "edges": edges,
        "reactions": list(reactions.values()),
        "H": hs.Hypergraph(by_id, weights, list(nodes), node_attributes=colors),
        "D": hs.DiHypergraph(reactions, nodes=list(nodes)),
        "other": hs.Hypergraph({"p": edges[0]}, weights and weights[0]),
        "node": "b",
        "target": "f",
        "edge": "q",
        "nodes": list("abc"),
        "ids": ["p", "q"],
        "parts": [set("abcd"), set(nodes) - set("abcd")],
    }


def answer(call, names, folder):
    """The value of a call that is made in this folder."""
    with contextlib.chdir(folder):
        return eval(call, names)


def our_answer(call, check, names, folder):
    if check.ignores_weights:
        names = names | {"H": names["H"].reweight(1)}
    return answer(call, names, folder)
