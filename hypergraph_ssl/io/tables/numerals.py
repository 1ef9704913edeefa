"""Numbers as text, with a decimal point or a decimal comma, and with marks between thousands.

Most cells can be read in one way only. A doubtful cell, such as "1.200" or "1,200", is read by the
decimal mark that the other cells show. Whole numbers show none.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.votes import is_stray

DOUBTFUL = r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}"
SEVERAL_MARKS = re.compile(r"[.,][0-9]{3}[.,]")
SPACERS = " \xa0\u202f\u2009'’"  # between thousands, beside either decimal mark


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{thousands}{SPACERS}][0-9]{{3}})+"
    return re.compile(rf"[-+−]?(?:{grouped}|[0-9]*)(?:[{decimal}][0-9]*)?(?:[eE][-+]?[0-9]+)?")


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
TO_PLAIN = {
    ".": str.maketrans("−", "-", "," + SPACERS),
    ",": str.maketrans(",−", ".-", "." + SPACERS),
}


class Numerals:
    """A column of numbers as text."""

    def __init__(self, texts: np.ndarray) -> None:
        self.texts = texts
        self._lines = "\n" + "\n".join(texts.tolist()) + "\n"
        self.doubtful: list[str] = re.findall(rf"\n *({DOUBTFUL})[ \t]*(?=\n)", self._lines)

    @cached_property
    def votes(self) -> Counter[str]:
        """For each decimal mark, the number of cells that can be read only with it."""
        if not SEVERAL_MARKS.search(self._lines):  # then each mark not in doubt is a decimal one
            in_doubt = "".join(self.doubtful)
            return +Counter({x: self._lines.count(x) - in_doubt.count(x) for x in GRAMMARS})
        votes: Counter[str] = Counter()
        for text, count in Counter(map(str.strip, self.texts)).items():
            marks = [mark for mark, grammar in GRAMMARS.items() if grammar.fullmatch(text)]
            if len(marks) == 1:
                votes[marks[0]] += count
        return votes

    def decimal_mark(
        self, others: Sequence["Numerals"] = (), usual: str | None = "."
    ) -> str | None:
        """The mark by which to read the doubtful cells, or None if nothing settles it.

        The column's own cells decide, or else they and ``others`` in the same table. Failing
        both, it is the ``usual`` mark of such a file, unless the column speaks against that.
        """
        if not self.doubtful:
            return "," if "," in self._lines else "."
        if mark := self._agreed_mark(self.votes):
            return mark
        votes = sum((column.votes for column in others if column is not self), self.votes)
        if mark := self._agreed_mark(votes):
            return mark
        if votes[","] or "," in "".join(self.doubtful) or self._looks_grouped():
            return None
        return usual

    def plain(self, decimal: str) -> np.ndarray:
        """The cells as Python writes numbers. What is no number is left as it is."""
        if decimal == "." and not re.search(f"[,−{SPACERS}]|{SEVERAL_MARKS.pattern}", self._lines):
            return self.texts
        marks = [decimal, *(mark for mark in GRAMMARS if mark != decimal)]

        def rewrite(text: str) -> str:
            for mark in marks:
                if GRAMMARS[mark].fullmatch(text):
                    return text.translate(TO_PLAIN[mark])
            return text

        return np.fromiter(map(rewrite, map(str.strip, self.texts)), object, len(self.texts))

    def values(self, decimal: str) -> np.ndarray:
        """The cells as floats, and NaN for what is no number."""
        with suppress(ValueError):  # most columns have no marks between thousands
            if decimal == ".":
                return pd.to_numeric(self.texts).astype(float)
            if "." not in self._lines:
                pointed = [text.replace(",", ".") for text in self.texts.tolist()]
                return pd.to_numeric(np.array(pointed, object)).astype(float)
        return pd.to_numeric(self.plain(decimal), errors="coerce").astype(float)

    def _agreed_mark(self, votes: Counter[str]) -> str | None:
        """The mark that nearly all votes are for, if they are enough for the doubtful cells."""
        if not votes:
            return None
        mark, count = votes.most_common(1)[0]
        if not is_stray(votes.total() - count, votes.total()):
            return None
        if count >= len(self.doubtful):
            return mark
        # Of numbers rounded to three decimals, only one in ten is short enough to show its mark.
        enough = count > 1 and 20 * count > len(self.doubtful)
        return mark if enough and not self._looks_grouped() else None

    def _looks_grouped(self) -> bool:
        """Whether "1.200" stands beside "50", which a writer of decimals would make "50.000"."""
        if "0\n" not in "\n".join([*self.doubtful, ""]):
            return False
        whole = len(re.findall(r"\n *[-+−]?[1-9][0-9]{0,2} *(?=\n)", self._lines))
        return not is_stray(whole, whole + len(self.doubtful))
