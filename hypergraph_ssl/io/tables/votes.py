"""When a few odd cells are too few to decide how a column is read."""


def is_stray(count: float, total: float) -> bool:
    """Whether ``count`` cells among ``total`` are exceptions: a tenth at most, or one in five.

    >>> is_stray(10, 100), is_stray(11, 100), is_stray(1, 5), is_stray(1, 4)
    (True, False, True, False)
    """
    return 10 * count <= total or (count == 1 and total >= 5)
