"""Cells as a workbook stores them: escaped characters, and codes padded by a number format."""

import re
from functools import lru_cache

# Office Open XML writes a character that XML cannot hold as its UTF-16 code, _xHHHH_, and an
# underscore that would start such a sequence as _x005F_. A carriage return is escaped too, because
# an XML parser would turn it into a line feed.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_RUN_OF_ESCAPES = re.compile(r"_x[0-9A-Fa-f]{4}_(?:_x[0-9A-Fa-f]{4}_)*")

# A number format is made of quoted text, escaped characters, a locale and single characters.
_FORMAT_TOKEN = re.compile(r'"[^"]*"|\\.|\[\$-\w+\]|.')
_DIGIT_PLACES = ("0", "#")  # where a number has no digit, the first shows 0 and the second nothing
_UNQUOTED_LITERALS = "-+/(): "


def escape(text: str) -> str:
    """Text as a workbook stores it.

    >>> escape("a\\r\\nb_x0020_")
    'a_x000D_\\nb_x005F_x0020_'
    """
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescape(text: str) -> str:
    """The inverse of `escape`."""
    return _RUN_OF_ESCAPES.sub(_decode_run, text)


def _decode_run(run: re.Match[str]) -> str:
    """Escapes are decoded together, since a character such as an emoji takes two."""
    hex_digits = run[0].replace("_x", "").replace("_", "")
    return bytes.fromhex(hex_digits).decode("utf-16-be", "replace")


def as_shown(value: object, number_format: str | None) -> object:
    """A zero-padded code as the text that a spreadsheet shows, and any other value as it is.

    >>> as_shown(501, "00000"), as_shown(5011234, "00000-0000"), as_shown(501, "0.00")
    ('00501', '00501-1234', 501)
    """
    tokens = _padding_tokens(number_format or "")
    if not tokens or isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if value < 0 or value % 1 != 0:
        return value

    places = [token for token in tokens if token in _DIGIT_PLACES]
    min_digits = len(places) - places.index("0")
    digits = list(str(int(value)).zfill(min_digits))
    # The places are filled from the right, and the first takes all the digits that are left.
    filled_from_right = [digits.pop() if digits else "" for _ in places[1:]]
    filled_from_right.append("".join(digits))
    return "".join(
        filled_from_right.pop() if token in _DIGIT_PLACES else _literal(token) for token in tokens
    )


@lru_cache(maxsize=256)
def _padding_tokens(number_format: str) -> tuple[str, ...]:
    """The tokens of a format that pads whole numbers with zeros; none for any other format."""
    positive_format, _, _ = number_format.partition(";")
    all_tokens = _FORMAT_TOKEN.findall(positive_format)
    tokens = tuple(token for token in all_tokens if not token.startswith("[$-"))  # not the locale
    places = [token for token in tokens if token in _DIGIT_PLACES]
    others = [token for token in tokens if token not in _DIGIT_PLACES]
    pads = "0" in places[:-1]
    are_literals = all(len(token) > 1 or token in _UNQUOTED_LITERALS for token in others)
    return tokens if pads and are_literals and tokens[-1] in _DIGIT_PLACES else ()


def _literal(token: str) -> str:
    """What a token shows: the text between its quotes, or its character after any backslash."""
    return token[1:-1] if token.startswith('"') else token[-1]
