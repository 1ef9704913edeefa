"""Lists of people, in which a comma may stand inside a name or between two."""

import re

from hypergraph_ssl.io.tables.columns import fold

AND = re.compile(r"(?<=\s)(?:and|AND|&)(?=\s)")

# Web of Science calls its columns of authors AU and AF.
_PEOPLE_COLUMN = re.compile(r"author|editor|inventor|creator|^a[uf]$")
_ABOUT_PEOPLE_COLUMN = re.compile(
    r"keyword|affiliation|address|institution|countr|mail|orcid|\bids?\b|_id"
)

_LETTER = r"[^\W\d_]"
_INITIALS = re.compile(rf"(?:{_LETTER}\.[ -]?)+{_LETTER}?")
_LAST_INITIAL = re.compile(rf"(?:^|[ .-]){_LETTER}\.$")
# The word boundary is checked afterwards, as a pattern that starts with plain text is found faster.
_ET_AL = re.compile(r"et(?<!\wet)\.? al\.?\s*$")
_JUNIOR_OR_SENIOR = frozenset(["Jr", "Jr.", "Sr", "Sr."])
_NAME_SUFFIXES = _JUNIOR_OR_SENIOR | {"II", "III"}


def is_people_column(folded_name: str) -> bool:
    """Whether a column's name says that it holds people's names, and not facts about them."""
    return bool(_PEOPLE_COLUMN.search(folded_name)) and not _ABOUT_PEOPLE_COLUMN.search(folded_name)


def name_key(name: str) -> str:
    """The same for "Smith, J.C.", "SMITH J. C." and "Smith,J C"."""
    return fold(name.replace(".", " ").replace(",", " ").replace("’", "'"))


def without_et_al(cell: str) -> str:
    """A list of names without the "et al." at its end."""
    return _ET_AL.sub("", cell)


def ends_in_initial(piece: str) -> bool:
    """Whether a piece ends like "J.", "Smith J.C." or "Wu S.-J."."""
    last_characters = piece[-3:]  # they are all that the pattern needs, however long the piece
    return bool(_LAST_INITIAL.search(last_characters))


def comma_pieces(text: str) -> list[str]:
    """The pieces between commas, without blank ones."""
    return [piece for piece in map(str.strip, text.split(",")) if piece]


def name_pieces(text: str) -> list[str]:
    """The pieces between commas, but for a "Jr.", which is neither a surname nor a given name."""
    return [piece for piece in comma_pieces(text) if piece not in _JUNIOR_OR_SENIOR]


def split_names(text: str, inverted: bool) -> list[str]:
    """The names between "and" and commas.

    Initials belong to the surname before them. If names are ``inverted``, as "Smith, John" is,
    any piece after a surname does.

    >>> split_names("Smith, J., Ann Ho and Bo Chen", inverted=False)
    ['Smith, J.', 'Ann Ho', 'Bo Chen']
    """
    names: list[str] = []
    for part in AND.split(text):
        follows_surname = False
        for place, piece in enumerate(comma_pieces(part)):
            if place > 0 and piece in _NAME_SUFFIXES:
                names[-1] += f", {piece}"
            elif follows_surname and (inverted or _INITIALS.fullmatch(piece)):
                names[-1] += f", {piece}"
                follows_surname = False
            else:
                names.append(piece)
                follows_surname = True
    return names
