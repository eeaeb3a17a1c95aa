"""Tables of points to render, and what they must give."""

from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from scipy.special import erf


def write_table(columns, path="t.csv", separator=","):
    """`columns` maps each name to its values."""
    rows = [columns, *zip(*columns.values(), strict=True)]
    Path(path).write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    return path


def profiles(centres, sigmas, count, pixel=1, origin=0, model="flux"):
    """A row a point: its share of each pixel on one axis."""
    distance = origin + pixel * np.arange(count) - np.asarray(centres)[:, None]
    sigmas = np.broadcast_to(sigmas, len(centres))[:, None]
    if model == "peak":
        return np.exp(-0.5 * (distance / sigmas) ** 2) * (abs(distance) <= 4 * sigmas)
    edges = [erf((distance + side * pixel / 2) / (sigmas * np.sqrt(2))) for side in (1, -1)]
    return (edges[0] - edges[1]) / 2


def draw(x, y, sigma, shape, weights=1, sigma_y=None, **grid):
    across = profiles(x, sigma, shape[1], **grid)
    down = profiles(y, sigma if sigma_y is None else sigma_y, shape[0], **grid)
    return (down.T * weights) @ across


def draw_localisations(x, y, sigma, pixel=20, **others):
    """On the default grid."""
    shape = int(max(y) // pixel) + 1, int(max(x) // pixel) + 1
    return draw(x, y, sigma, shape, pixel=pixel, origin=pixel / 2, **others)


def assert_same_image(image, expected):
    assert (image.shape, image.dtype) == (expected.shape, "float32")
    assert_allclose(image, expected, rtol=0, atol=1e-4 * abs(expected).max())


_random = np.random.default_rng(3)
COUNT = 60
X = _random.uniform(100, 1900, COUNT).round(2)
Y = _random.uniform(100, 1300, COUNT).round(2)
Z = _random.uniform(-240, 240, COUNT).round(2)
PRECISION = _random.uniform(4, 30, COUNT).round(2)
PRECISION_Y = _random.uniform(4, 30, COUNT).round(2)
WIDTH = _random.uniform(100, 200, COUNT).round(2)
PHOTONS = _random.integers(100, 3000, COUNT)
FRAME = np.arange(COUNT) // 3 + 1

THUNDERSTORM = {
    "frame": FRAME,
    "x [nm]": X,
    "y [nm]": Y,
    "z [nm]": Z,
    "sigma [nm]": WIDTH,
    "intensity [photon]": PHOTONS,
    "uncertainty_xy [nm]": PRECISION,
}
