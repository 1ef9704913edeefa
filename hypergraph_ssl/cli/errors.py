"""The library's errors, reworded for someone who has options in place of Python arguments."""

import re

# The remedies that the library's messages name, and the option for each.
_OPTIONS = {
    "decimal='.'": "--decimal point",
    "decimal=','": "--decimal comma",
    "encoding=": "--encoding",
    "format=": "--format",
    "from_table": "--link",
    "lossy=True": "--lossy",
    "separator=": "--separator",
}

# A remedy stands between words, unlike the same letters in a path or in a quoted cell.
_REMEDY = re.compile(rf"(?<= )(?:{'|'.join(map(re.escape, _OPTIONS))})(?=[.,:;]?(?: |$))")


def in_terms_of_options(message: str, format: str = _OPTIONS["format="]) -> str:
    """The message with each Python remedy replaced by its option.

    ``format`` is the option that names the format of the file which the message is about.

    >>> in_terms_of_options("Cannot read format=csv/a.txt. Name its format with format=.")
    'Cannot read format=csv/a.txt. Name its format with --format.'
    """
    options = _OPTIONS | {"format=": format}
    return _REMEDY.sub(lambda remedy: options[remedy[0]], message)
