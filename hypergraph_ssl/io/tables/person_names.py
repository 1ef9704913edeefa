"""Lists of people, in which a comma may stand inside a name or between two."""

import re

from hypergraph_ssl.io.tables.columns import fold

PEOPLE = re.compile(r"author|editor|inventor|creator|^a[uf]$")
NOT_NAMES = re.compile(r"keyword|affiliation|address|institution|countr|mail|orcid|\bids?\b|_id")
AND = re.compile(r"(?<=\s)(?:and|AND|&)(?=\s)")
ET_AL = re.compile(r"\bet\.? al\.?\s*$")
INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?)+[^\W\d_]?|[A-Z]{1,3}|[JS]r\.?")
LAST_INITIAL = re.compile(r"(?:^|[ .-])[^\W\d_]\.$")
JUNIOR = frozenset(["Jr", "Jr.", "Sr", "Sr."])
SUFFIXES = JUNIOR | {"II", "III"}


def names_people(column: str) -> bool:
    """Whether a column's name, in lower case, says that it holds people's names."""
    return bool(PEOPLE.search(column)) and not NOT_NAMES.search(column)


def name_key(text: str) -> str:
    """The same for "Smith, J.C.", "SMITH J. C." and "Smith,J C"."""
    return fold(text.replace(".", " ").replace(",", " ").replace("’", "'"))


def without_et_al(cell: str) -> str:
    return ET_AL.sub("", cell) if "al" in cell[-5:] else cell


def has_initials(piece: str) -> bool:
    """Whether a piece ends like "J.", "Smith J.C." or "Wu S.-J."."""
    return bool(LAST_INITIAL.search(piece[-3:]))


def comma_pieces(text: str) -> list[str]:
    return [piece for piece in map(str.strip, text.split(",")) if piece]


def name_pieces(text: str) -> list[str]:
    """The pieces between commas, but for a "Jr.", which is neither a surname nor a given name."""
    return [piece for piece in comma_pieces(text) if piece not in JUNIOR]


def split_names(text: str, inverted: bool) -> list[str]:
    """The names between "and" and commas. An ``inverted`` name, "Smith, John", is two pieces.

    >>> split_names("Smith, J., Ann Ho and Bo Chen", inverted=False)
    ['Smith, J.', 'Ann Ho', 'Bo Chen']
    """
    names: list[str] = []
    for part in AND.split(text):
        started = surname_only = False
        for piece in comma_pieces(part):
            if started and piece in SUFFIXES:
                names[-1] += f", {piece}"
            elif surname_only and (inverted or ("." in piece and INITIALS.fullmatch(piece))):
                names[-1] += f", {piece}"
                surname_only = False
            else:
                names.append(piece)
                started = surname_only = True
    return names
