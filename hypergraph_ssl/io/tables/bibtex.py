"""BibTeX files, as tables with one row an entry."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.tables.columns import tidy
from hypergraph_ssl.io.tables.grid import check_size
from hypergraph_ssl.io.text import unix_lines

if TYPE_CHECKING:
    from bibtexparser.model import Block, Entry

_PEOPLE_FIELDS = ("author", "editor")
_MAX_EXPANSION = 10_000  # characters; @string names that use one another can double at each step

_ESCAPED_CHARACTER = re.compile(r"\\([&%$#_])|\{([][*])\}")
_LATEX_MARKUP = re.compile(r"[\\{~]")
_BARE_LATEX_SPECIAL = re.compile(r"(?<!\\)([&%])")
_FIELD_LINE = re.compile(r'^[ \t]*[\w-]+[ \t]*=[ \t]*[{"]', re.MULTILINE)
_VALUE_DELIMITER = re.compile(r'(?<!\\)[{}"#]')
_BRACE = re.compile(r"(?<!\\)[{}]")

_WRAPPED_ESCAPE = re.compile(r"\\(?<!\\\\)(\n[ \t]*)([{}&%$#_])")
_KEY_WITH_COMMAS = re.compile(r"^(@\w+\{[^\n={},]*+)(,[^\n={}]*)(?=,[ \t]*$)", re.MULTILINE)
_COMMA_IN_KEY = "\0"  # stands in for one, since no text that is read holds a NUL
_COMMENT_LINES = re.compile(r"(?:\n[ \t]*%.*)+")
_FIELD_OR_END = re.compile(r"\s*(?:[\w-]+\s*=|\}[ \t]*(?:\n|$))")

# Without a handler, these libraries would print failures that are dealt with here.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def parse_bibtex(text: str, file_name: str) -> pd.DataFrame:
    """The columns "citation key" and "entry type", then each field under its lower-case name."""
    reader = _EntryReader(file_name)
    rows = list(reader.rows(_mended(unix_lines(text))))
    if not rows:
        raise ValueError(f"{file_name} holds no BibTeX entries.")
    columns = list(dict.fromkeys(name for row in rows for name in row))
    check_size(len(rows) * len(columns))
    cells = [list(map(row.get, columns)) for row in rows]
    table = pd.DataFrame(cells, columns=columns, dtype=object)
    table.attrs["notes"] = []
    return table


def decode_latex(text: str) -> str:
    """Text without its LaTeX accents, commands and braces. Broken LaTeX stays as it is."""
    if _LATEX_MARKUP.search(text):
        decode = _latex_decoder()
        # A bare % would start a comment, and a bare & a table's cell.
        escaped = _BARE_LATEX_SPECIAL.sub(r"\\\1", text)
        with suppress(Exception):  # broken LaTeX may raise anything
            return decode(escaped)
    return text


@cache
def _latex_decoder() -> Callable[[str], str]:
    return require("pylatexenc.latex2text", "bibtex").LatexNodes2Text().latex_to_text


def _mended(text: str) -> str:
    """The text without what exports and people write but BibTeX forbids. Lines keep their number.

    That is a line wrapped inside an escape, a comma in a key, and a comment among the fields.
    """
    text = _WRAPPED_ESCAPE.sub(r"\\\2\1", text)
    text = _KEY_WITH_COMMAS.sub(lambda key: key[1] + key[2].replace(",", _COMMA_IN_KEY), text)
    return _COMMENT_LINES.sub(_blank_if_comment, text)


def _blank_if_comment(match: re.Match[str]) -> str:
    """Lines that start with % are part of a wrapped value, unless they stand between fields."""
    lines = match[0]
    closes_a_value = lines.count("}") > lines.count("{") or lines.count('"') % 2
    is_comment = not closes_a_value and _FIELD_OR_END.match(match.string, match.end())
    return "\n" * lines.count("\n") if is_comment else lines


class _EntryReader:
    """Turns the blocks of one file into rows, and remembers its @string definitions."""

    def __init__(self, file_name: str) -> None:
        self.parser = require("bibtexparser", "bibtex")
        if not hasattr(self.parser, "parse_string"):
            raise ImportError("This needs bibtexparser 2: run 'pip install -U bibtexparser'.")
        self.model = require("bibtexparser.model")
        self.split_people = require("bibtexparser.middlewares.names").split_multiple_persons_names
        self.file_name = file_name
        self.strings: dict[str, str] = {}

    def rows(self, text: str) -> Iterator[dict[str, str]]:
        """The cells of each entry, by column."""
        # The empty stack leaves every value as it was written.
        for block in self.parser.parse_string(text, parse_stack=[]).blocks:
            place = f"line {block.start_line + 1:,} of {self.file_name}"
            block = self._checked(block, place)
            if isinstance(block, self.model.String):
                self.strings[block.key.lower()] = self._expand(block.value, place)
            elif isinstance(block, self.model.Entry):
                yield self._row(block, place)

    def _checked(self, block: Block, place: str) -> Block:
        """The block, unless it shows that an entry would be lost."""
        model = self.model
        while isinstance(block, model.DuplicateBlockKeyBlock | model.DuplicateFieldKeyBlock):
            block = block.ignore_error_block  # exports do repeat keys and fields
        if isinstance(block, model.ParsingFailedBlock):
            reason = getattr(block.error, "abort_reason", block.error)
            raise ValueError(f"The entry at {place} is not valid BibTeX. {reason}")
        if isinstance(block, model.ImplicitComment) and _FIELD_LINE.search(block.comment):
            raise ValueError(
                f"The fields from {place} stand outside any entry: look for a missing @ or a "
                "brace that closes too soon."
            )
        return block

    def _row(self, entry: Entry, place: str) -> dict[str, str]:
        row = {
            "citation key": entry.key.replace(_COMMA_IN_KEY, ","),
            "entry type": entry.entry_type,
        }
        for field in entry.fields:
            name = field.key.lower()
            text = self._cell(name, self._expand(field.value, place))
            if text:
                row[name] = f"{row[name]}; {text}" if name in row else text
        return row

    def _expand(self, value: str, place: str) -> str:
        """A value's parts joined: each is in braces, in quotes, or a name defined by @string."""
        texts = []
        for part in _concatenated_parts(value):
            is_enclosed = part[:1] + part[-1:] in ("{}", '""')
            texts.append(part[1:-1] if is_enclosed else self.strings.get(part.lower(), part))
        if sum(map(len, texts)) > len(value) + _MAX_EXPANSION:
            raise ValueError(
                f"The @string names at {place} add over {_MAX_EXPANSION:,} characters, the limit."
            )
        return "".join(texts)

    def _cell(self, field: str, text: str) -> str:
        if field in _PEOPLE_FIELDS:
            text = "; ".join(map(decode_latex, self.split_people(tidy(text))))
        elif _is_one_group(text):  # Web of Science has put each value in two pairs of braces
            text = text[1:-1]
        text = _ESCAPED_CHARACTER.sub(lambda match: match[1] or match[2], text)
        # Web of Science gives each reference a line. Elsewhere a line break is only wrapping.
        if field == "cited-references":
            return "\n".join(map(tidy, text.split("\n")))
        return tidy(text)


def _is_one_group(text: str) -> bool:
    """Whether the text opens with a brace that only its last character closes."""
    if not text.startswith("{"):
        return False
    depth = 0
    for brace in _BRACE.finditer(text):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.end() == len(text)
    return False


def _concatenated_parts(value: str) -> list[str]:
    """The parts between the # signs that stand outside all braces and quotes."""
    parts = []
    start = 0
    depth = 0
    is_quoted = False
    for match in _VALUE_DELIMITER.finditer(value):
        if match[0] == "{":
            depth += 1
        elif match[0] == "}":
            depth -= 1
        elif depth == 0 and match[0] == '"':
            is_quoted = not is_quoted
        elif depth == 0 and not is_quoted:
            parts.append(value[start : match.start()].strip())
            start = match.end()
    parts.append(value[start:].strip())
    return parts
