"""The lowest eigenpairs of an operator.

The null vectors are known exactly, so only the rest of the spectrum is searched. Small operators
are decomposed whole. Graphs that are long and thin, or have many neighbours a node, get Lanczos
iteration. All others get polynomial filters, then preconditioned descent if those are slow.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy.linalg

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.solvers.eigen.lanczos import Lanczos
from hypergraph_ssl.solvers.eigen.layouts import Restricted, Written
from hypergraph_ssl.solvers.eigen.subspace import Subspace, repeated
from hypergraph_ssl.solvers.linear import ConvergenceError
from hypergraph_ssl.solvers.operators import Operator, Scaled

Part = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, eigenvalues, eigenvectors on those rows

TOLERANCE = 1e-6
_DENSE_ROWS = 700  # up to which a dense decomposition is the first choice
_RESCUE_ROWS = 5_000  # up to which it is the last


def eigenpairs(
    operator: Operator, count: int, tol: float = TOLERANCE
) -> tuple[np.ndarray, np.ndarray]:
    """The ``count`` lowest eigenvalues, ascending, and orthonormal eigenvectors as columns.

    The null vectors come first, one for each singular component, the largest components first.
    See `positive_eigenpairs` for the rest.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Graph([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    >>> eigenpairs(path.operator, 3)[0].round(6)
    array([0., 1., 3.])
    """
    if not 0 <= count <= operator.size:
        raise ValueError(f"There are {operator.size:,} eigenpairs, so not {count:,}.")
    check_entries(operator.size * count, "The eigenvectors", "Ask for fewer.")
    null = operator.null_space.basis().tocsc()
    null = null[:, np.argsort(-np.diff(null.indptr), kind="stable")[:count]].toarray()
    values, vectors = positive_eigenpairs(operator, count - null.shape[1], tol)
    return np.r_[np.zeros(null.shape[1]), values], np.hstack([null, vectors])


def positive_eigenpairs(
    operator: Operator, count: int, tol: float = TOLERANCE
) -> tuple[np.ndarray, np.ndarray]:
    """The ``count`` lowest eigenpairs outside the null space, or all if there are fewer.

    Each has ``‖Av − λv‖`` at most ``tol`` times the largest λ returned, or at the level of
    rounding; otherwise `ConvergenceError` is raised. Signs, and the basis of a repeated
    eigenvalue, are fixed by the vectors' largest entries.
    """
    return Eigensolver(operator)(count, tol)


class Eigensolver:
    """`positive_eigenpairs` of one operator, for a count that may grow from call to call."""

    def __init__(self, operator: Operator) -> None:
        if not np.isfinite(operator.diagonal()).all():
            raise ValueError("The operator overflows: scale the weights down.")
        self.size, self.rank = operator.size, _rank(operator)
        # Components of very different weight are searched apart, or rounding would drown the faint.
        units = component_units(operator)[live := operator.diagonal() > 0]
        tiers = np.log10(units.max(initial=0) / units) // 3
        masks = np.zeros((len(distinct := np.unique(tiers)), self.size), bool)
        masks[:, live] = tiers == distinct[:, None]
        self.tiers = [
            (mask, _Search(Restricted(operator, mask) if tiers.any() else operator))
            for mask in masks
        ]

    def __call__(self, count: int, tol: float = TOLERANCE) -> tuple[np.ndarray, np.ndarray]:
        if (count := min(count, self.rank)) == 0:
            return np.zeros(0), np.zeros((self.size, 0))
        check_entries(self.size * Subspace.width(count), "The eigenvectors", "Ask for fewer.")
        parts = [(mask, *search(count, tol)) for mask, search in self.tiers]
        values, vectors = parts[0][1:] if len(parts) == 1 else _merged(parts, count, self.size)
        _orient(values, vectors, tol)
        return np.maximum(values, 0), vectors


def by_component(operator: Operator, count: int | None = None) -> Iterator[Part]:
    """Each component's rows and its lowest positive eigenpairs, by dense decompositions.

    One at a time, a faint component loses no digits to a heavy one.
    """
    null, live = operator.null_space, operator.diagonal() > 0
    matrix = operator.dense() if live.all() else Restricted(operator, live).dense()
    members, places = CSR.from_groups(null.components[live], null.count), np.flatnonzero(live)
    for component in np.flatnonzero(members.lengths()).tolist():
        own = members[component]
        part, vector = matrix[np.ix_(own, own)], null.vector[places[own]]
        if singular := int(vector.any()):  # move the null vector well below the others
            vector = vector / np.linalg.norm(vector)
            part -= np.outer(part.diagonal().max() * vector, vector)
        if count is not None and 8 * count < len(own):
            pairs = scipy.linalg.eigh(part, subset_by_index=(0, count), check_finite=False)
        else:
            pairs = np.linalg.eigh(part)
        yield places[own], pairs[0][singular:][:count], pairs[1][:, singular:][:, :count]


def component_units(operator: Operator) -> np.ndarray:
    """For each row, the largest diagonal entry in its component, or 1 if that is zero."""
    units = np.zeros(operator.null_space.count)
    np.maximum.at(units, operator.null_space.components, operator.diagonal())
    return np.where(units > 0, units, 1)[operator.null_space.components]


def _rank(operator: Operator) -> int:
    null = operator.null_space
    return operator.size - int(null.touched(null.vector != 0).sum())


class _Search:
    """The choice of a method, for an operator whose components are of like weight."""

    def __init__(self, operator: Operator) -> None:
        self.operator, self.unit = operator, operator.diagonal().max()
        self.scaled = Scaled(operator, np.full(operator.size, self.unit**-0.5))

    def __call__(self, count: int, tol: float) -> tuple[np.ndarray, np.ndarray]:
        operator, rank, width = self.operator, _rank(self.operator), Subspace.width(count)
        crowded = rank <= _RESCUE_ROWS and rank**3 < 20 * width * operator.cost
        if rank > max(_DENSE_ROWS, 5 * width) and not crowded:
            try:
                return self._iterate(count, tol)
            except ConvergenceError:
                if rank > _RESCUE_ROWS:
                    raise
        return _merged(list(by_component(operator, count)), count, operator.size)

    @cached_property
    def _lanczos(self) -> Lanczos | None:
        return Lanczos(Written(self.scaled)) if Written.suits(self.scaled) else None

    def _iterate(self, count: int, tol: float) -> tuple[np.ndarray, np.ndarray]:
        written = self._lanczos.operator if self._lanczos else None
        subspace = Subspace(written or self.scaled, written.rows if written else None, count, tol)
        if self._lanczos and (found := self._lanczos.search(count, tol)) is not None:
            subspace.extract(found)
        if not subspace.converged:
            subspace.filter()
        if not subspace.converged:
            subspace.descend()
        if not subspace.converged:
            raise ConvergenceError(
                f"The {count:,} lowest eigenvectors did not converge: a residual is still "
                f"{subspace.excess[:count].max():.3g} times its tolerance. Normalise the "
                "Laplacian, or use lower powers, or weights that span fewer orders of magnitude."
            )
        vectors = subspace.x[written.places if written else slice(None), :count]
        return self.unit * subspace.values[:count], vectors


def _merged(parts: list[Part], count: int, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The lowest of several parts' eigenpairs."""
    values = np.concatenate([part[1] for part in parts])
    columns = [(rows, vector) for rows, _, vectors in parts for vector in vectors.T]
    lowest = np.argsort(values, kind="stable")[:count]
    result = np.zeros((len(lowest), n))
    for target, chosen in zip(result, lowest, strict=True):
        rows, vector = columns[chosen]
        target[rows] = vector
    return values[lowest], result.T


def _orient(values: np.ndarray, vectors: np.ndarray, tol: float) -> None:
    """Rotate the vectors of each eigenvalue, so that each in turn peaks as high as it can."""
    sizes = np.abs(vectors)
    peaks = (sizes >= (1 - 1e-4) * sizes.max(axis=0)).argmax(axis=0)  # ties go to the first row
    vectors *= np.sign(vectors[peaks, np.arange(len(values))])
    for columns in repeated(values, tol):
        group = vectors[:, columns]
        heights, rotation = (group**2).sum(axis=1), np.zeros((group.shape[1],) * 2)
        for turn in rotation:
            peak = group[(heights >= (1 - 1e-4) * heights.max()).argmax()]
            peak = peak - rotation.T @ (rotation @ peak)
            turn[:] = peak / np.linalg.norm(peak)
            heights -= (group @ turn) ** 2
        group[:] = group @ rotation.T
