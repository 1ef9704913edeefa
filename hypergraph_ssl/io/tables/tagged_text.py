"""Telling a table from a bibliography that gives each field a line of its own, after a tag."""

import re

HEAD_LENGTH = 20_000  # characters; the first record starts among them

_FIRST_LINES = {
    "RIS": re.compile(r"^TY {1,2}-", re.MULTILINE),
    "MEDLINE": re.compile(r"^PMID- ", re.MULTILINE),
    "Web of Science plain text": re.compile(
        r"^(?:FN .*\s+VR \d|PT [A-Z][ \t]*\s+^[A-Z][A-Z0-9] )", re.MULTILINE
    ),
}


def tagged_format(text: str) -> str | None:
    """The name of the tagged format that a text starts in, if any.

    >>> tagged_format("1.\\nTY  - JOUR\\n"), tagged_format('id,record\\n1,"\\nTY  - JOUR"')
    ('RIS', None)
    """
    head = text[:HEAD_LENGTH].replace("\r", "\n").replace("\xa0", " ")
    for name, pattern in _FIRST_LINES.items():
        if starts_outside_quotes(pattern, head):
            return name
    return None


def starts_outside_quotes(pattern: re.Pattern[str], text: str) -> bool:
    """Whether a pattern is found, and not within what would be a table's quoted cell."""
    match = pattern.search(text)
    return match is not None and text.count('"', 0, match.start()) % 2 == 0
