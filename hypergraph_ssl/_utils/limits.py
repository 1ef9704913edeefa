"""The size limit on explicit matrices."""

MAX_ENTRIES = 300_000_000  # about 4 GB

MATRIX_FREE = "Energies, minimize and label work without this matrix."


def check_entries(entries: float, what: str, instead: str) -> None:
    """Refuse to form a matrix that is too large, before any memory is spent on it."""
    if entries > MAX_ENTRIES:
        raise too_many_entries(entries, what, instead)


def too_many_entries(entries: float, what: str, instead: str) -> ValueError:
    """The error for a matrix past the limit."""
    return ValueError(
        f"{what} could have {entries:,.0f} entries, and the limit is {MAX_ENTRIES:,}. {instead}"
    )
