"""Filters with three axes against scipy.ndimage."""

import numpy as np
import pytest

import lumik
from reference import (
    BORDERS,
    MORPHOLOGY,
    as_type,
    assert_close,
    assert_same,
    linear,
    morphology,
    random_footprint,
    random_image,
    random_kernel,
)

TYPES = ["uint8", "uint16", "float32", "float64"]
FOOTPRINTS = [
    np.ones((3, 3, 3)),
    np.ones((4, 1, 1)),
    lumik.ball(2),
    lumik.ellipsoid([1, 3, 4.5]),
    random_footprint((4, 3, 5)),
]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(
    ("operation", "argument"),
    [
        ("correlate", random_kernel((4, 3, 5))),
        ("convolve", random_kernel((2, 4, 3))),
        ("gaussian", (0.7, 2, 1)),
        ("gaussian", (1, 0, 0)),
        *(("mean", footprint) for footprint in FOOTPRINTS),
    ],
)
def test_linear(backend, operation, argument, dtype):
    image = random_image((2, 9, 14, 37), dtype)
    for border in BORDERS:
        result = backend.run(operation, image, argument, border, constant=7)
        assert_close(result, linear(operation, image, argument, border, 7), image)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("operation", MORPHOLOGY)
def test_morphology(backend, operation, dtype):
    image = random_image((2, 7, 12, 35), dtype)
    for border in [*BORDERS, "ignore"]:
        for footprint in FOOTPRINTS:
            exact = morphology(operation, image, footprint, border, 7)
            result = backend.run(operation, image, footprint, border, constant=7)
            assert_same(result, as_type(exact, dtype))


def test_grey_valued_structure(backend):
    image = random_image((6, 11, 20), "float64").round()
    structure = np.random.default_rng(3).integers(-80, 80, (3, 2, 5)) / 4
    exact = morphology("closing", image, None, structure=structure)
    assert_same(backend.run("closing", image, None, structure=structure), exact)


def test_channels_between_the_planes_are_moved_to_the_front():
    hyperstack = random_image((2, 6, 3, 10, 12), "uint16")  # t, z, c, y, x
    result = lumik.dilate(hyperstack.swapaxes(1, 2), lumik.ball(2)).swapaxes(1, 2)
    exact = morphology("dilate", hyperstack, lumik.ball(2)[:, None])
    assert_same(result, exact.astype("uint16"))


def test_one_plane_is_no_volume():
    with pytest.raises(ValueError, match="footprint has 3 axes"):
        lumik.dilate(np.zeros((4, 5)), lumik.ball(1))


@pytest.mark.parametrize("radii", [(2, 10, 10), (1.5, 3.2, 7), (5, 13), (4,)])
def test_ellipsoid(radii):
    axes = np.meshgrid(*(np.arange(-int(r), int(r) + 1) for r in radii), indexing="ij")
    inside = sum((axis / r) ** 2 for axis, r in zip(axes, radii, strict=True)) <= 1 + 1e-12
    assert_same(lumik.ellipsoid(radii), inside.astype("uint8"))


def test_round_and_flat_ellipsoids():
    assert_same(lumik.ellipsoid([7, 7, 7]), lumik.ball(7))
    assert_same(lumik.ellipsoid([0, 5, 5]), lumik.disk(5)[None])


@pytest.mark.parametrize("radii", [[1, -1], [np.nan], [1e9, 1]])
def test_bad_radii(radii):
    with pytest.raises(ValueError, match="radi"):
        lumik.ellipsoid(radii)
