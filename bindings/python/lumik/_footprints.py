"""Ready-made footprints."""

import numpy as np
from numpy.typing import NDArray

from . import _core


def disk(radius: float) -> NDArray[np.uint8]:
    """Make a 2-D footprint that is 1 within `radius` pixels of its centre, rim included."""
    return _ball(radius, 2)


def ball(radius: float) -> NDArray[np.uint8]:
    """Make a 3-D footprint that is 1 within `radius` pixels of its centre, rim included."""
    return _ball(radius, 3)


def _ball(radius: float, rank: int) -> NDArray[np.uint8]:
    pixels, side = _core.ball(radius, rank)
    return np.frombuffer(pixels, np.uint8).reshape((side,) * rank)
