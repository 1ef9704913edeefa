"""The backends by name."""

from typing import Literal

from hypergraph_ssl._sparse.backend import Backend
from hypergraph_ssl._sparse.numba_backend import NumbaBackend
from hypergraph_ssl._sparse.numpy_backend import NumpyBackend

BackendName = Literal["auto", "numpy", "numba"]

BACKENDS: dict[str, Backend] = {
    "auto": NumbaBackend(waits=True),
    "numpy": NumpyBackend(),
    "numba": NumbaBackend(waits=False),
}
DEFAULT_BACKEND = BACKENDS["auto"]
