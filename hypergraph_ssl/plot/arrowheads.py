"""Arrowheads as one artist. This module imports matplotlib, so import it only to draw."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.transforms import Affine2D

# As complex numbers, the corners of a head of length 1 that points to the right, at the origin.
_CORNERS = np.array([0, -1 + 0.36j, -0.8, -1 - 0.36j])


class Arrowheads(PolyCollection):
    """A head at the end of each segment. A patch for each arrow would take many times as long.

    Like markers, the heads keep their size in points. Each stops short of its segment's end by its
    gap, so that it touches the rim of the marker there.
    """

    def __init__(
        self,
        ax: Axes,
        segments: np.ndarray,
        gaps: np.ndarray,
        lengths: np.ndarray,
        colors: np.ndarray,
    ) -> None:
        super().__init__(
            [],
            offsets=segments[:, 1],
            offset_transform=ax.transData,
            transform=Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans,
            facecolors=colors,
            linewidths=0,
            zorder=2.6,
        )
        self._segments = segments
        self._shapes = _CORNERS * lengths[:, None] - gaps[:, None]
        self._aim()

    def draw(self, renderer: RendererBase) -> None:
        self._aim()  # The Axes may have been stretched or flipped since the last time.
        super().draw(renderer)

    def _aim(self) -> None:
        on_page = self.get_offset_transform().transform
        x, y = (on_page(self._segments[:, 1]) - on_page(self._segments[:, 0])).T
        corners = self._shapes * np.exp(1j * np.arctan2(y, x))[:, None]
        self.set_verts(np.stack([corners.real, corners.imag], axis=-1))  # type: ignore[arg-type]
