"""Right results, from scipy.ndimage in double precision, and seeded inputs."""

import numpy as np
from scipy import ndimage

TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"]
BORDERS = ["nearest", "reflect", "mirror", "wrap", "constant"]
LINEAR = ["correlate", "convolve", "gaussian", "mean"]
MORPHOLOGY = [
    "erode",
    "dilate",
    "opening",
    "closing",
    "white_tophat",
    "black_tophat",
    "morphological_gradient",
]


def random_image(shape, dtype, seed=0):
    rng = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return rng.uniform(-100, 100, shape).astype(dtype)
    limits = np.iinfo(dtype)
    return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def random_kernel(shape, seed=1):
    weights = np.random.default_rng(seed).uniform(-0.3, 1, shape)
    return weights / np.abs(weights).sum()


def random_footprint(shape, seed=2):
    """Lopsided, but with its centre, so that it always covers a pixel of the image."""
    footprint = np.random.default_rng(seed).random(shape) < 0.5
    footprint[tuple(length // 2 for length in shape)] = True
    return footprint


def with_batch_axes(kernel, image):
    return None if kernel is None else np.array(kernel, ndmin=image.ndim)


def linear(operation, image, argument, border="nearest", constant=0.0):
    pixels, edge = image.astype(np.float64), {"mode": border, "cval": constant}
    if operation == "gaussian":
        sigma = [argument] * 2 if np.isscalar(argument) else list(argument)
        return ndimage.gaussian_filter(pixels, [0] * (image.ndim - len(sigma)) + sigma, **edge)
    kernel = with_batch_axes(argument, image).astype(np.float64)
    if operation == "mean":
        return ndimage.correlate(pixels, kernel != 0, **edge) / np.count_nonzero(kernel)
    return getattr(ndimage, operation)(pixels, kernel, **edge)


def morphology(operation, image, footprint, border="ignore", constant=0.0, structure=None):
    def step(function, neutral):
        return lambda pixels: function(
            pixels,
            footprint=with_batch_axes(footprint, image),
            structure=with_batch_axes(structure, image),
            mode="constant" if border == "ignore" else border,
            cval=neutral if border == "ignore" else constant,
        )

    erode, dilate = step(ndimage.grey_erosion, np.inf), step(ndimage.grey_dilation, -np.inf)
    return {
        "erode": erode,
        "dilate": dilate,
        "opening": lambda pixels: dilate(erode(pixels)),
        "closing": lambda pixels: erode(dilate(pixels)),
        "white_tophat": lambda pixels: pixels - dilate(erode(pixels)),
        "black_tophat": lambda pixels: erode(dilate(pixels)) - pixels,
        "morphological_gradient": lambda pixels: dilate(pixels) - erode(pixels),
    }[operation](image.astype(np.float64))


def ranked(image, footprint, percent=50, border="nearest", constant=0.0):
    """Pads first: SciPy reflects wrongly where a footprint is much larger than the image."""
    footprint = with_batch_axes(footprint, image) != 0
    names = {"nearest": "edge", "reflect": "symmetric", "mirror": "reflect"}
    value = {"constant_values": constant} if border == "constant" else {}
    margins = [(side, side) if side > 1 else (0, 0) for side in footprint.shape]
    padded = np.pad(image, margins, names.get(border, border), **value)
    inside = tuple(slice(m, m + side) for (m, _), side in zip(margins, image.shape, strict=True))
    return ndimage.percentile_filter(padded, percent, footprint=footprint)[inside]


def as_type(exact, dtype):
    """Round half up and saturate."""
    if np.dtype(dtype).kind == "f":
        return exact.astype(dtype)
    limits = np.iinfo(dtype)
    return np.clip(np.floor(exact + 0.5), limits.min, limits.max).astype(dtype)


def assert_same(result, expected):
    np.testing.assert_array_equal(result, expected, strict=True)


def assert_close(result, exact, image):
    """Allow for the rounding errors of the sums, and of an integer result."""
    in_doubles = {image.dtype.name, result.dtype.name} & {"uint32", "int32", "float64"}
    slack = (1e-12 if in_doubles else 3e-6) * np.abs(image.astype(np.float64)).max()
    if result.dtype.kind != "f":
        limits = np.iinfo(result.dtype)
        exact, slack = np.clip(exact, limits.min, limits.max), slack + 0.5
    assert result.shape == exact.shape
    np.testing.assert_allclose(result.astype(np.float64), exact, rtol=0, atol=slack)
