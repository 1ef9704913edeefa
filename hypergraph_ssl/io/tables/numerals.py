"""Numbers as text, with a decimal point or a decimal comma, and with marks between thousands.

Most cells can be read in one way only. An ambiguous cell, such as "1.200" or "1,200", is read by
the decimal mark that the other cells vote for. Whole numbers have no vote.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.votes import is_stray

DECIMAL_MARKS = (".", ",")

_OTHER_MARK = {".": ",", ",": "."}
_SPACES = " \xa0\u202f\u2009'’"  # these stand between thousands, beside either decimal mark
_SIGN = "[-+−]?"
_LEADING_GROUP = "[1-9][0-9]{0,2}"


def _number_pattern(decimal: str) -> re.Pattern[str]:
    grouped = rf"{_LEADING_GROUP}(?:[{_OTHER_MARK[decimal]}{_SPACES}][0-9]{{3}})+"
    fraction = rf"(?:[{decimal}][0-9]*)?"
    exponent = r"(?:[eE][-+]?[0-9]+)?"
    return re.compile(rf"{_SIGN}(?:{grouped}|[0-9]*){fraction}{exponent}")


# Both are by decimal mark.
_NUMBER = {mark: _number_pattern(mark) for mark in DECIMAL_MARKS}
_TO_PYTHON = {
    mark: str.maketrans(mark + "−", ".-", _OTHER_MARK[mark] + _SPACES) for mark in DECIMAL_MARKS
}

# These search a whole column at once, with each cell on a line of its own.
_AMBIGUOUS_LINE = re.compile(rf"\n *({_SIGN}{_LEADING_GROUP}[.,][0-9]{{3}})[ \t]*(?=\n)")
_BELOW_THOUSAND_LINE = re.compile(rf"\n *{_SIGN}{_LEADING_GROUP} *(?=\n)")
_UNLIKE_PYTHON = re.compile(rf"[,−{_SPACES}]|\.[0-9]{{3}}\.")


def is_number(text: str) -> bool:
    """Whether text is a number with either decimal mark."""
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


class Numerals:
    """A column of numbers as text.

    Attributes
    ----------
    ambiguous : list of str
        The cells whose one mark may stand before decimals or between thousands.
    """

    def __init__(self, texts: np.ndarray) -> None:
        self.texts = texts
        self._lines = "\n" + "\n".join(texts.tolist()) + "\n"
        self.ambiguous: list[str] = _AMBIGUOUS_LINE.findall(self._lines)

    @cached_property
    def votes(self) -> Counter[str]:
        """For each decimal mark, the number of cells that can be read only with it."""
        votes: Counter[str] = Counter()
        for text, count in Counter(map(str.strip, self.texts)).items():
            marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(text)]
            if len(marks) == 1:
                votes[marks[0]] += count
        return votes

    def decimal_mark(
        self, others: Sequence["Numerals"] = (), default: str | None = "."
    ) -> str | None:
        """The mark by which to read the ambiguous cells, or None if nothing settles it.

        The column's own cells decide, or else they and the ``others`` in the same table. Failing
        both, it is the ``default`` of such a file, unless the columns speak against a point.
        """
        if not self.ambiguous:  # then either mark gives the same numbers
            return "," if "," in self._lines else "."
        if mark := self._elected_mark(self.votes):
            return mark
        table_votes = sum((other.votes for other in others if other is not self), self.votes)
        if mark := self._elected_mark(table_votes):
            return mark
        has_commas = table_votes[","] > 0 or any("," in text for text in self.ambiguous)
        return None if has_commas or self._looks_grouped() else default

    def normalized(self, decimal: str) -> np.ndarray:
        """The cells as Python writes numbers. What is no number is left as it is.

        A cell that can be read only with the other decimal mark is read with that.
        """
        if decimal == "." and not _UNLIKE_PYTHON.search(self._lines):
            return self.texts
        marks = decimal, _OTHER_MARK[decimal]

        def normalize(text: str) -> str:
            for mark in marks:
                if _NUMBER[mark].fullmatch(text):
                    return text.translate(_TO_PYTHON[mark])
            return text

        return np.fromiter(map(normalize, map(str.strip, self.texts)), object, len(self.texts))

    def values(self, decimal: str) -> np.ndarray:
        """The cells as floats, and NaN for what is no number."""
        # Most columns have no marks between thousands, and need no pattern matched to each cell.
        if _OTHER_MARK[decimal] not in self._lines:
            texts = self.texts
            if decimal == ",":
                texts = np.array([text.replace(",", ".") for text in texts.tolist()], object)
            with suppress(ValueError):
                return pd.to_numeric(texts).astype(float)
        return pd.to_numeric(self.normalized(decimal), errors="coerce").astype(float)

    def _elected_mark(self, votes: Counter[str]) -> str | None:
        """The mark that nearly all votes are for, if they are enough for the ambiguous cells."""
        if not votes:
            return None
        [(mark, n_votes)] = votes.most_common(1)
        if not is_stray(votes.total() - n_votes, votes.total()):
            return None
        if n_votes >= len(self.ambiguous):
            return mark
        # Of numbers rounded to three decimals, only one in ten is short enough to show its mark.
        # Half of that share is enough.
        is_enough = n_votes > 1 and 20 * n_votes > len(self.ambiguous)
        return mark if is_enough and not self._looks_grouped() else None

    def _looks_grouped(self) -> bool:
        """Whether "1.200" stands beside "50", which a writer of decimals would make "50.000"."""
        if not any(text.endswith("0") for text in self.ambiguous):
            return False
        n_whole = len(_BELOW_THOUSAND_LINE.findall(self._lines))
        return not is_stray(n_whole, n_whole + len(self.ambiguous))
