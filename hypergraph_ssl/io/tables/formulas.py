"""Keeping text from running as a formula when a spreadsheet opens a CSV file."""

import re

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[+-]\.?\d[\d.,]*(?:[eE][+-]?\d+)?%?|[+-]?")


def escape(text: str) -> str:
    """An apostrophe before a formula. Text that has one already, as a result's may, stays."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text.strip()) else text


def protect(text: str) -> str:
    """Like `escape`, but such text gets another, so that `restore` gives it back exactly."""
    bare = text.lstrip("'")
    return text if escape(bare) == bare else f"'{text}"


def restore(text: str) -> str:
    return text[1:] if text[:1] == "'" and protect(text) != text else text
