"""Grey-scale morphology against scipy.ndimage."""

import numpy as np
import pytest

import lumik
from reference import (
    BORDERS,
    MORPHOLOGY,
    TYPES,
    as_type,
    assert_same,
    morphology,
    random_footprint,
    random_image,
)

FOOTPRINTS = [np.ones((3, 3)), np.ones((4, 9)), np.ones(6), lumik.disk(3), random_footprint((6, 5))]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("operation", MORPHOLOGY)
def test_every_type_and_border(backend, operation, dtype):
    image = random_image((29, 71), dtype)
    for border in [*BORDERS, "ignore"]:
        for footprint in FOOTPRINTS:
            exact = morphology(operation, image, footprint, border, 7)
            result = backend.run(operation, image, footprint, border, constant=7)
            assert_same(result, as_type(exact, dtype))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("operation", MORPHOLOGY)
def test_grey_valued_structure(backend, operation, dtype):
    # Quarters add without rounding in every type's arithmetic, so the results can be equal.
    image = random_image((23, 41), dtype).round()
    structure = np.random.default_rng(3).integers(-80, 80, (4, 5)) / 4
    for border in [*BORDERS, "ignore"]:
        for footprint in None, random_footprint(structure.shape):
            exact = morphology(operation, image, footprint, border, 7, structure)
            result = backend.run(
                operation, image, footprint, border, constant=7, structure=structure
            )
            assert_same(result, as_type(exact, dtype))


@pytest.mark.parametrize("operation", MORPHOLOGY)
def test_leading_axes_are_a_batch_and_the_border_is_ignored(backend, operation):
    image, footprint = random_image((2, 3, 19, 33), "uint16"), random_footprint((5, 4))
    assert_same(
        backend.run(operation, image, footprint),
        morphology(operation, image, footprint).astype("uint16"),
    )


@pytest.mark.parametrize("footprint", [np.ones((31, 31)), np.ones((1, 100)), lumik.disk(12.5)])
def test_large_footprints(backend, footprint):
    image = random_image((150, 301), "uint16")
    assert_same(
        backend.run("dilate", image, footprint),
        morphology("dilate", image, footprint).astype("uint16"),
    )


def test_a_wider_output_holds_what_would_saturate(backend):
    image = np.int8([-128, 127, 0, 0])
    assert backend.run("morphological_gradient", image, [1, 1, 1]).tolist() == [127, 127, 127, 0]
    assert backend.run("morphological_gradient", image, [1, 1, 1], dtype="int16").tolist() == [
        255,
        255,
        127,
        0,
    ]


def test_opening_by_an_even_footprint_does_not_shift(backend):
    row = np.uint8([0, 0, 9, 9, 0, 0])
    assert_same(backend.run("opening", row, [1, 1]), row)


@pytest.mark.parametrize("footprint", FOOTPRINTS)
def test_opening_only_lowers_and_is_idempotent(backend, footprint):
    image = random_image((40, 50), "uint8")
    opened = backend.run("opening", image, footprint)
    assert (opened <= image).all()
    assert_same(backend.run("opening", opened, footprint), opened)


def test_nan_is_skipped(backend):
    row = np.float32([1, np.nan, 3, np.nan, np.nan, np.nan, 2])
    assert_same(backend.run("dilate", row, [1, 1, 1]), np.float32([1, 3, 3, 3, np.nan, 2, 2]))
    assert_same(backend.run("erode", row, [1, 1, 1]), np.float32([1, 1, 3, 3, np.nan, 2, 2]))


@pytest.mark.parametrize("radius", [0, 1, 1.5, 7])
def test_disk_and_ball(radius):
    for footprint, rank in (lumik.disk(radius), 2), (lumik.ball(radius), 3):
        offsets = np.indices([2 * int(radius) + 1] * rank) - int(radius)
        assert_same(footprint, ((offsets**2).sum(axis=0) <= radius**2).astype(np.uint8))
        assert footprint.flags.writeable
