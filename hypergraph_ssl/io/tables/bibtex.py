"""BibTeX files, as tables with one row an entry."""

import contextlib
import logging
import re
from pathlib import Path
from typing import Any

import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.tables.columns import tidy
from hypergraph_ssl.io.tables.grid import check_size
from hypergraph_ssl.io.text import read_text, unix_lines

for library in "bibtexparser", "pylatexenc":  # they would print failures that are handled here
    logging.getLogger(library).addHandler(logging.NullHandler())

ESCAPED = re.compile(r"\\([&%$#_])|\{([][*])\}")


def read_bibtex(path: Path, encoding: str) -> pd.DataFrame:
    """The columns "citation key" and "entry type", then each field under its lower-case name."""
    parser = require("bibtexparser", "bibtex")
    if not hasattr(parser, "parse_string"):
        raise ImportError("This needs bibtexparser 2: run 'pip install -U bibtexparser'.")
    model, names = require("bibtexparser.model"), require("bibtexparser.middlewares.names")
    latex = require("pylatexenc.latex2text", "bibtex").LatexNodes2Text()

    def person(name: str) -> str:
        if re.search(r"[\\{~]", name):
            with contextlib.suppress(Exception):  # broken LaTeX raises anything; it stays as it is
                return latex.latex_to_text(re.sub(r"(?<!\\)([&%])", r"\\\1", name))
        return name

    def cell(field: str, value: str) -> str:
        if field in ("author", "editor"):
            value = "; ".join(map(person, names.split_multiple_persons_names(tidy(value))))
        value = ESCAPED.sub(lambda match: match[1] or match[2], value)
        # Web of Science gives each reference a line. Elsewhere a line break is only wrapping.
        lines = value.split("\n") if field == "cited-references" else [value]
        return "\n".join(map(tidy, lines))

    strings: dict[str, str] = {}
    rows = []
    for block in parser.parse_string(unix_lines(read_text(path, encoding)), parse_stack=[]).blocks:
        place = f"line {block.start_line + 1:,} of {path.name}"
        while isinstance(block, model.DuplicateBlockKeyBlock | model.DuplicateFieldKeyBlock):
            block = block.ignore_error_block  # exports do repeat keys and fields
        if isinstance(block, model.ParsingFailedBlock):
            reason = getattr(block.error, "abort_reason", block.error)
            raise ValueError(f"The entry at {place} is not valid BibTeX. {reason}")
        if isinstance(block, model.ImplicitComment) and _holds_fields(block.comment):
            raise ValueError(
                f"The fields from {place} stand outside any entry: look for a missing @ or a "
                "brace that closes too soon."
            )
        if isinstance(block, model.String):
            strings[block.key.lower()] = _value(block.value, strings, place)
        elif isinstance(block, model.Entry):
            row: dict[str, Any] = {"citation key": block.key, "entry type": block.entry_type}
            for field in block.fields:
                name = field.key.lower()
                if text := cell(name, _value(field.value, strings, place)):
                    row[name] = f"{row[name]}; {text}" if name in row else text
            rows.append(row)
    if not rows:
        raise ValueError(f"{path.name} holds no BibTeX entries.")
    columns = list(dict.fromkeys(name for row in rows for name in row))
    check_size(len(rows) * len(columns))
    table = pd.DataFrame([list(map(row.get, columns)) for row in rows], None, columns, object)
    table.attrs["notes"] = []
    return table


def _holds_fields(comment: str) -> bool:
    return bool(re.search(r'^[ \t]*[\w-]+[ \t]*=[ \t]*[{"]', comment, re.MULTILINE))


def _value(written: str, strings: dict[str, str], place: str) -> str:
    """A value's parts joined: each is in braces, in quotes, or a name defined by @string."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(r'(?<!\\)[{}"#]', written):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= depth == 0 and mark[0] == '"'
        if mark[0] == "#" and depth == 0 and not quoted:
            parts.append(written[start : mark.start()].strip())
            start = mark.end()
    parts.append(written[start:].strip())
    texts = [
        part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else strings.get(part.lower(), part)
        for part in parts
    ]
    if sum(map(len, texts)) > len(written) + 10_000:
        raise ValueError(f"The @string names at {place} add over 10,000 characters, the limit.")
    return "".join(texts)
