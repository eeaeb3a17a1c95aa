"""Medians and percentiles against scipy.ndimage."""

import numpy as np
import pytest
from scipy import ndimage

import lumik
from reference import BORDERS, TYPES, assert_same, random_footprint, random_image, ranked

FOOTPRINTS = [
    *(np.ones((side, side)) for side in (2, 3, 5, 7)),
    np.ones((3, 3, 3)),
    np.ones(6),
    lumik.disk(3),
    random_footprint((3, 6, 5)),
]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("border", BORDERS)
def test_median(backend, border, dtype):
    image = random_image((3, 19, 41), dtype)
    for footprint in FOOTPRINTS:
        result = backend.run("median", image, footprint, border, constant=7)
        assert_same(result, ranked(image, footprint, 50, border, 7))


@pytest.mark.parametrize("percent", [0, 1, 10, 100 / 3, 50, 75, 99.9, 100])
def test_percentile(backend, percent):
    image = random_image((3, 19, 41), "uint16")
    for footprint in FOOTPRINTS:
        result = backend.run("percentile", image, footprint, percent)
        assert_same(result, ranked(image, footprint, percent))


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("footprint", [np.ones((15, 15)), lumik.disk(15), np.ones((45, 60))])
def test_large_footprints(backend, footprint, dtype):
    image = random_image((40, 70), dtype)
    result = backend.run("median", image, footprint, "reflect")
    assert_same(result, ranked(image, footprint, 50, "reflect"))


def test_a_constant_image_survives_a_side_of_257(backend):
    image = np.full((40, 50), 201, "uint8")
    assert_same(backend.run("median", image, np.ones((257, 257))), image)


@pytest.mark.filterwarnings("ignore:All-NaN")
@pytest.mark.parametrize("footprint", [np.ones((3, 3)), lumik.disk(2)])
def test_nan_is_skipped(backend, footprint):
    image = random_image((20, 30), "float32")
    image[image > 30] = image[5:12, 5:12] = np.nan

    def upper_median(values):
        return np.nanpercentile(values, 50, method="higher")

    expected = ndimage.generic_filter(image, upper_median, footprint=footprint, mode="nearest")
    assert_same(backend.run("median", image, footprint), expected)


@pytest.mark.parametrize("percent", [-1, 100.5, np.nan])
def test_bad_percent(percent):
    with pytest.raises(ValueError, match="percent"):
        lumik.percentile(np.zeros((3, 3)), [1, 1], percent)
