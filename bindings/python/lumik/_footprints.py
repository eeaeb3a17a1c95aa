"""Ready-made footprints."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from . import _core


def disk(radius: float) -> NDArray[np.uint8]:
    """Make a 2-D footprint that is 1 within `radius` pixels of its centre, rim included."""
    return _footprint(*_core.ball(radius, 2))


def ball(radius: float) -> NDArray[np.uint8]:
    """Make a 3-D footprint that is 1 within `radius` pixels of its centre, rim included."""
    return _footprint(*_core.ball(radius, 3))


def ellipsoid(radii: Sequence[float]) -> NDArray[np.uint8]:
    """Make a footprint with a radius in pixels for each axis, slowest first, rim included.

    For a ball of 1 µm at a (z, y, x) spacing of (0.5, 0.1, 0.1) µm, they are (2, 10, 10).
    """
    return _footprint(*_core.ellipsoid(*radii))


def _footprint(pixels: bytearray, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    return np.frombuffer(pixels, np.uint8).reshape(shape)
