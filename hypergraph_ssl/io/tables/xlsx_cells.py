"""Cells as a workbook stores them: escaped characters, and codes padded by a number format."""

import re
from functools import lru_cache

# Office Open XML writes a character that XML cannot hold as _xHHHH_, and an underscore that
# would start such a sequence as _x005F_. An XML parser would turn a carriage return to a line feed.
ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

FORMAT_TOKEN = re.compile(r'"[^"]*"|\\.|\[\$-\w+\]|.')
BARE_LITERALS = "-+/(): "


def escape(text: str) -> str:
    """Text as a workbook stores it.

    >>> escape("a\\r\\nb_x0020_")
    'a_x000D_\\nb_x005F_x0020_'
    """
    return NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescape(text: str) -> str:
    units = ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


@lru_cache(maxsize=256)
def code_pattern(number_format: str) -> tuple[str, ...]:
    """The tokens of a format that pads whole numbers with zeros; none for any other format."""
    tokens = FORMAT_TOKEN.findall(number_format.partition(";")[0])
    tokens = [token for token in tokens if not token.startswith("[$-")]  # the locale
    plain = all(len(token) > 1 or token in "0#" + BARE_LITERALS for token in tokens)
    digits = "".join(token for token in tokens if token in ("0", "#"))
    pads = "0" in digits[:-1]
    return tuple(tokens) if plain and pads and tokens[-1] in ("0", "#") else ()


def as_shown(value: object, number_format: str | None) -> object:
    """A zero-padded code as the text that a spreadsheet shows, and any other value as it is.

    >>> as_shown(501, "00000"), as_shown(5011234, "00000-0000"), as_shown(501, "0.00")
    ('00501', '00501-1234', 501)
    """
    tokens = code_pattern(number_format or "")
    if not tokens or isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if value < 0 or value % 1:
        return value
    places = [token for token in tokens if token in ("0", "#")]
    digits = str(int(value)).zfill(len(places) - places.index("0"))
    # The first place takes all the digits that the later ones have no room for.
    later = len(places) - 1
    fillers = iter([digits[:-later], *digits[-later:].rjust(later)])
    return "".join(
        next(fillers).strip() if token in places else _literal(token) for token in tokens
    )


def _literal(token: str) -> str:
    return token[1:-1] if token.startswith('"') else token[-1]
