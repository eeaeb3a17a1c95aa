"""Linear filters."""

from ._core import run
from ._lazy import lazy_by
from ._types import Border, Device, Image, Numbers, PixelType


@lazy_by("filters")
def correlate(
    image: Image,
    kernel: Numbers,
    border: Border = "nearest",
    *,
    constant: float = 0.0,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Weigh each pixel's neighbours: out[p] = sum of kernel[q] * image[p + q - centre].

    A product of one line an axis is noticed, and costs their lengths instead of its size.

    Args:
        image: A NumPy, CuPy, PyTorch or Dask array of up to five axes, with any strides.
        kernel: Finite weights, centred at index length // 2. Its rank says how many trailing
            axes of the image are filtered; the axes before them are a batch.
        border: What lies beyond the edge, as scipy.ndimage's `mode`.
        constant: The value beyond the edge, for the border "constant".
        out: An array of the image's shape and any pixel type, which is overwritten and
            returned. It may overlap the image. By default, a new array like the image.
        dtype: The type of the new array. Integers are rounded half up and saturated.
        device: "cpu", "cuda" or "auto". By default the work runs where the data is.
        threads: The most CPU threads to use. By default, one a core.
    """
    return run("correlate", dtype, device, threads, image, kernel, out, border, constant)


@lazy_by("filters")
def convolve(
    image: Image,
    kernel: Numbers,
    border: Border = "nearest",
    *,
    constant: float = 0.0,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Correlate with the mirrored kernel: out[p] = sum of kernel[q] * image[p - q + centre].

    The arguments are those of `correlate`.
    """
    return run("convolve", dtype, device, threads, image, kernel, out, border, constant)


@lazy_by("filters")
def gaussian(
    image: Image,
    sigma: Numbers,
    border: Border = "nearest",
    *,
    constant: float = 0.0,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Blur with a sampled Gaussian that reaches int(4 * sigma + 0.5) pixels and sums to 1.

    `sigma` is in pixels: one number for the last two axes, or one for each of up to three trailing
    axes, slowest first. A sigma of 0 leaves its axis as it is.

    The other arguments are those of `correlate`.
    """
    return run("gaussian", dtype, device, threads, image, sigma, out, border, constant)


@lazy_by("filters")
def mean(
    image: Image,
    footprint: Numbers,
    border: Border = "nearest",
    *,
    constant: float = 0.0,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Average the neighbours at which `footprint` is not zero.

    From integers to integers, the result is exactly rounded.

    The other arguments are those of `correlate`.
    """
    return run("mean", dtype, device, threads, image, footprint, out, border, constant)
