"""Seeded inputs. The environment variable LUMIK_BENCH_SEED changes them."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

SEED = int(os.environ.get("LUMIK_BENCH_SEED", "1"))
BLOB_WIDTH = 16
PATTERN_SIDE = 1024


def noise(shape: tuple[int, ...]) -> NDArray[np.float32]:
    return np.random.default_rng(SEED).random(shape, np.float32)


def blobs(height: int, width: int) -> NDArray[np.float32]:
    """A smooth pattern from 0 to 1, repeated to fill the size."""
    rows, columns = min(height, PATTERN_SIDE), min(width, PATTERN_SIDE)
    knots = noise((rows // BLOB_WIDTH + 2, columns // BLOB_WIDTH + 2))
    pattern = ndimage.zoom(knots, BLOB_WIDTH, order=1)[:rows, :columns]
    pattern = (pattern - pattern.min()) / np.ptp(pattern)
    return np.pad(pattern, ((0, height - rows), (0, width - columns)), "wrap")


def image(shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """Noisy blobs from 0 to the type's largest value, or to 1 for floats."""
    pixels = 0.8 * blobs(*shape[-2:]) + 0.2 * noise(shape)
    if np.dtype(dtype).kind != "f":
        pixels *= np.iinfo(dtype).max
    return pixels.astype(dtype)


def dense_kernel(side: int, axes: int = 2) -> NDArray[np.float32]:
    """Weights that sum to 1 and are not a column times a row."""
    weights = noise((side,) * axes)
    weights /= weights.sum()
    return weights


def box(side: int) -> NDArray[np.uint8]:
    return np.ones((side, side), np.uint8)


def cube(side: int) -> NDArray[np.uint8]:
    return np.ones((side,) * 3, np.uint8)


def dome(radius: int) -> NDArray[np.float64]:
    """Whole-numbered heights of a paraboloid, for grey-valued morphology."""
    squares = np.arange(-radius, radius + 1.0) ** 2
    return -np.add.outer(squares, squares)
