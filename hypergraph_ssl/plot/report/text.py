"""Values as the page shows them. Escaping them is left to the template and to Bokeh."""

import re
from urllib.parse import quote

_MAX_CHARACTERS = 300  # a title is seldom half as long
_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi: ?)?(10\.\d{4,9}/\S+)", re.IGNORECASE)


def shortened(text: str, limit: int = _MAX_CHARACTERS) -> str:
    """Text on one line, cut to so many characters."""
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def percent(share: float) -> str:
    """A whole percentage, which is not rounded to none or all.

    >>> [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)]
    ['0%', '<1%', '50%', '>99%', '100%']
    """
    text = f"{share:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 0 < share < 1 else text


def doi_link(text: str) -> str | None:
    """The address for a text that is a DOI, in lower case as DOIs ignore case; else None."""
    match = _DOI.fullmatch(text.strip())
    return f"https://doi.org/{quote(match[1].lower(), errors='replace')}" if match else None
