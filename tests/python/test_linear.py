"""correlate, convolve, gaussian and mean against scipy.ndimage."""

import numpy as np
import pytest

import lumik
from reference import (
    BORDERS,
    LINEAR,
    TYPES,
    as_type,
    assert_close,
    assert_same,
    linear,
    morphology,
    random_footprint,
    random_image,
    random_kernel,
)

ARGUMENTS = {
    "correlate": [
        random_kernel((3, 3)),
        random_kernel((4, 7)),
        random_kernel((6,)),
        np.outer(random_kernel(5), random_kernel(8)),
    ],
    "gaussian": [1.5, (0.6, 3), (2, 0), (1.2,)],
    "mean": [np.ones((3, 3)), np.ones((4, 9)), lumik.disk(3), random_footprint((6, 5))],
}
ARGUMENTS["convolve"] = ARGUMENTS["correlate"]
NUMPY_PAD_MODES = {
    "nearest": "edge",
    "reflect": "symmetric",
    "mirror": "reflect",
    "wrap": "wrap",
    "constant": "constant",
}


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("operation", LINEAR)
def test_every_type_and_border(backend, operation, dtype):
    image = random_image((37, 71), dtype)
    for border in BORDERS:
        for argument in ARGUMENTS[operation]:
            result = backend.run(operation, image, argument, border, constant=7)
            assert result.dtype == dtype
            assert_close(result, linear(operation, image, argument, border, 7), image)


@pytest.mark.parametrize("operation", LINEAR)
def test_leading_axes_are_a_batch_and_the_border_is_nearest(backend, operation):
    image = random_image((2, 1, 3, 19, 33), "uint16")
    for argument in ARGUMENTS[operation]:
        assert_close(
            backend.run(operation, image, argument), linear(operation, image, argument), image
        )


@pytest.mark.parametrize("dtype", TYPES)
def test_another_output_type(backend, dtype):
    image, kernel = random_image((20, 45), "int16"), random_kernel((3, 5))
    result = backend.run("correlate", image, kernel, dtype=dtype)
    assert result.dtype == dtype
    assert_close(result, linear("correlate", image, kernel), image)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint16", "int32"])
def test_integer_means_are_exact(backend, dtype):
    image = random_image((40, 50), dtype)
    for footprint in ARGUMENTS["mean"]:
        assert_same(
            backend.run("mean", image, footprint), as_type(linear("mean", image, footprint), dtype)
        )


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (5, 4)])
def test_kernel_larger_than_the_image(backend, shape, border):
    """SciPy itself is only reliable within one image length of the edge, so it gets a margin."""
    image = random_image(shape, "float32")
    padded, inside = np.pad(image, 16, NUMPY_PAD_MODES[border]), np.s_[16:-16, 16:-16]
    kernel, footprint = random_kernel((21, 18)), random_footprint((17, 22))
    for operation, argument in zip(LINEAR, [kernel, kernel, 3.5, footprint], strict=True):
        result = backend.run(operation, image, argument, border)
        assert_close(result, linear(operation, padded, argument)[inside], image)
    for operation in "erode", "dilate":
        result = backend.run(operation, image, footprint, border)
        assert_same(result, morphology(operation, padded, footprint)[inside].astype("float32"))


def test_integers_round_half_up_and_saturate(backend):
    assert backend.run("correlate", np.uint8([1, 3, 5, 7]), [0.5]).tolist() == [1, 2, 3, 4]
    assert backend.run("correlate", np.int8([-1, -3]), [0.5]).tolist() == [0, -1]
    assert backend.run("correlate", np.uint8([200]), [2]).tolist() == [255]
    assert backend.run("correlate", np.uint8([200]), [-1]).tolist() == [0]


def test_gaussian_keeps_every_constant_image(backend):
    images = np.arange(256, dtype=np.uint8).repeat(30 * 40).reshape(256, 30, 40)
    assert_same(backend.run("gaussian", images, 3), images)


@pytest.mark.parametrize(
    ("operation", "argument"),
    [
        ("correlate", random_kernel((13, 13))),
        ("correlate", np.ones((13, 13))),
        ("mean", np.ones((13, 13))),
        ("gaussian", 1.5),
    ],
)
def test_nan_spoils_only_what_the_kernel_covers(backend, operation, argument):
    image = random_image((64, 64), "float32")
    image[30, 31] = np.nan
    spoiled = np.isnan(backend.run(operation, image, argument))
    assert spoiled.sum() == spoiled[24:37, 25:38].sum() == 169


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_mean_forgets_a_huge_pixel(backend, dtype):
    row = np.array([1, 1e20, 1, 1, 1, 1, 1, 1], dtype)
    assert backend.run("mean", row, [1, 1, 1])[3:].tolist() == [1] * 5
    assert backend.run("mean", row[:, None], np.ones((3, 1)))[3:, 0].tolist() == [1] * 5
