"""The renderer, against a double-precision sum over the whole image with no cut-off."""

import numpy as np
import pytest
from scipy.special import ndtr

import lumik

RANDOM = np.random.default_rng(7)
X, Y, Z = RANDOM.uniform((-3, -3, 0), (93, 73, 5), (400, 3)).T
INTENSITY = RANDOM.uniform(0.5, 2, 400)
SIGMA, SIGMA_Y = RANDOM.uniform(0.2, 3, (2, 400))
SHAPE = (70, 90)


def profiles(model, size, centres, sigmas):
    distances = np.arange(size) - centres[:, None]
    sigmas = np.broadcast_to(sigmas, centres.shape)[:, None]
    if model == "peak":
        return np.exp(-0.5 * (distances / sigmas) ** 2)
    return ndtr((distances + 0.5) / sigmas) - ndtr((distances - 0.5) / sigmas)


def direct_sum(model, sigma_x=SIGMA, sigma_y=SIGMA):
    down, across = profiles(model, SHAPE[0], Y, sigma_y), profiles(model, SHAPE[1], X, sigma_x)
    return (down.T * INTENSITY) @ across


def assert_close(image, expected, share=1e-5):
    assert image.dtype == np.float32
    np.testing.assert_allclose(image, expected, rtol=0, atol=share * expected.max())


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("model", "share"), [("peak", 5e-4), ("flux", 3e-5)])
def test_default_cutoff(backend, model, share, dtype):
    y, intensity, sigma = (backend.put(column.astype(dtype)) for column in (Y, INTENSITY, SIGMA))
    image = backend.run("render", X.astype(dtype), y, intensity, sigma, SHAPE, model)
    assert_close(image, direct_sum(model), share)


@pytest.mark.parametrize("model", ["peak", "flux"])
def test_two_sigmas_with_scale_and_limits(backend, model):
    options = {"sigma_scale": 2, "sigma_min": 0.7, "sigma_max": 5, "cutoff": 8}
    image = backend.run("render", X, Y, INTENSITY, SIGMA, SHAPE, model, sigma_y=SIGMA_Y, **options)
    assert_close(image, direct_sum(model, *np.clip([2 * SIGMA, 2 * SIGMA_Y], 0.7, 5)))


@pytest.mark.parametrize("model", ["peak", "flux"])
def test_slices(backend, model):
    image = backend.run(
        "render", X, Y, INTENSITY, 1.5, (6, *SHAPE), model, z=Z, sigma_z=0.8, cutoff=8
    )
    axes = profiles(model, 6, Z, 0.8), profiles(model, 70, Y, 1.5), profiles(model, 90, X, 1.5)
    assert_close(image, np.einsum("p,pz,py,px->zyx", INTENSITY, *axes, optimize=True))


def test_histogram_is_numpys(backend):
    x, y, z = RANDOM.uniform(-50, 2000, (3, 200_000))
    sizes, shape = (500, 20, 10), (4, 70, 190)
    image = backend.run("render", x, y, 1, shape=shape, model="histogram", z=z, pixel_size=sizes)
    edges = [size * np.arange(count + 1) for size, count in zip(sizes, shape, strict=True)]
    np.testing.assert_array_equal(image, np.histogramdd((z, y, x), edges)[0])


def test_pixel_size_and_origin(backend):
    arguments = 20 * X + 1e6, 20 * Y - 30, INTENSITY, 20 * SIGMA, SHAPE, "flux"
    image = backend.run("render", *arguments, pixel_size=20, origin=(-30, 1e6), cutoff=8)
    assert_close(image, direct_sum("flux"))


def test_pieces_add_up_and_out_is_overwritten(backend):
    image = backend.put(np.full(SHAPE, np.nan, np.float32))
    table = backend.put(np.stack([X, Y, INTENSITY, SIGMA], axis=1))
    assert backend.call("render", *table[:150].T, cutoff=8, out=image) is image
    assert backend.call("render", *table[150:].T, cutoff=8, add_to=image) is image
    assert_close(backend.get(image), direct_sum("peak"))


def test_counts(backend):
    x = backend.put(np.array([1, 1, 50, np.nan, 1]))
    _, counts = backend.call("render", x, [1] * 5, 1, [1, 2, 1, 1, -1], (9, 9), return_counts=True)
    assert counts == lumik.RenderCounts(drawn=2, outside=1, skipped=2)


def test_numbers_in_any_form():
    expected = lumik.render(np.array([3.0]), np.array([4.0]), np.array([2.0]), np.array([1.0]))
    assert (expected.shape, expected[4, 3]) == ((2048, 2048), 2)
    for x, y, intensity in (
        ([3], (4,), 2),
        (np.uint16([3]), np.int64([4]), np.float32(2)),
        (3, 4, 2),
    ):
        np.testing.assert_array_equal(lumik.render(x, y, intensity), expected)
    assert not lumik.render([], [], [], shape=(3, 3)).any()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"sigma": 0}, ValueError, "sigma is 0"),
        ({"sigma": [1, 2, 3]}, ValueError, "sigma has 3 values, but x has 2"),
        ({"intensity": ["a", "b"]}, TypeError, "intensity must hold real numbers"),
        ({"model": "sum"}, ValueError, "peak, flux or histogram"),
        ({"cutoff": 0}, ValueError, "cutoff is 0, but must be above 0"),
        ({"sigma_scale": 0}, ValueError, "sigma_scale is 0"),
        ({"pixel_size": -20}, ValueError, "pixel_size is -20"),
        ({"origin": (1, 2, 3)}, ValueError, "origin has 3 values, but the image has 2 axes"),
        ({"shape": (10**7, 10**7)}, ValueError, "0 to 1048576 pixels a side"),
        ({"shape": (5.5, 5)}, TypeError, "shape must be a sequence of integers"),
        ({"z": [0, 0]}, ValueError, "3 axes for points with a z"),
        ({"out": np.zeros((4, 4))}, TypeError, "out is f64, but must be f32"),
        ({"out": np.zeros((4, 4), "f4"), "shape": (4, 5)}, ValueError, r"shape is \(4, 5\)"),
        ({"out": np.zeros((4, 4), "f4"), "add_to": np.zeros((4, 4), "f4")}, ValueError, "not both"),
    ],
)
def test_refusals(options, error, words):
    with pytest.raises(error, match=words):
        lumik.render([1, 2], [1, 2], **options)
