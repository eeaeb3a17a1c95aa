"""Grey-scale morphology."""

from ._core import run
from ._lazy import lazy_by
from ._types import Device, Image, MorphologyBorder, Numbers, PixelType


@lazy_by("filters")
def erode(
    image: Image,
    footprint: Numbers | None = None,
    border: MorphologyBorder = "ignore",
    *,
    constant: float = 0.0,
    structure: Numbers | None = None,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Take the local minimum: out[p] = min of image[p + q - centre] - structure[q].

    NaN is skipped; where the footprint covers nothing else, the result is NaN.

    Args:
        image: A NumPy, CuPy, PyTorch or Dask array of up to five axes, with any strides.
        footprint: Its pixels that are not zero are the neighbours; its centre is at index
            length // 2. Its rank says how many trailing axes of the image are filtered; the axes
            before them are a batch. With a structure, None stands for the whole rectangle.
        border: What lies beyond the edge, as scipy.ndimage's `mode`; with "ignore", nothing.
        constant: The value beyond the edge, for the border "constant".
        structure: Finite heights, in the footprint's shape, that make it grey-valued.
        out: An array of the image's shape and any pixel type, which is overwritten and
            returned. It may overlap the image. By default, a new array like the image.
        dtype: The type of the new array. Integers are rounded half up and saturated.
        device: "cpu", "cuda" or "auto". By default the work runs where the data is.
        threads: The most CPU threads to use. By default, one a core.
    """
    return run("erode", dtype, device, threads, image, footprint, out, border, constant, structure)


@lazy_by("filters")
def dilate(
    image: Image,
    footprint: Numbers | None = None,
    border: MorphologyBorder = "ignore",
    *,
    constant: float = 0.0,
    structure: Numbers | None = None,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Take the local maximum: out[p] = max of image[p - q + centre] + structure[q].

    The arguments are those of `erode`.
    """
    return run("dilate", dtype, device, threads, image, footprint, out, border, constant, structure)


@lazy_by("filters")
def opening(
    image: Image,
    footprint: Numbers | None = None,
    border: MorphologyBorder = "ignore",
    *,
    constant: float = 0.0,
    structure: Numbers | None = None,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Erode, then dilate: removes bright details that the footprint does not fit in.

    The arguments are those of `erode`.
    """
    return run(
        "opening", dtype, device, threads, image, footprint, out, border, constant, structure
    )


@lazy_by("filters")
def closing(
    image: Image,
    footprint: Numbers | None = None,
    border: MorphologyBorder = "ignore",
    *,
    constant: float = 0.0,
    structure: Numbers | None = None,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Dilate, then erode: fills dark details that the footprint does not fit in.

    The arguments are those of `erode`.
    """
    return run(
        "closing", dtype, device, threads, image, footprint, out, border, constant, structure
    )


@lazy_by("filters")
def white_tophat(
    image: Image,
    footprint: Numbers | None = None,
    border: MorphologyBorder = "ignore",
    *,
    constant: float = 0.0,
    structure: Numbers | None = None,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Subtract the opening from the image: bright details without their background.

    The arguments are those of `erode`.
    """
    return run(
        "white_tophat", dtype, device, threads, image, footprint, out, border, constant, structure
    )


@lazy_by("filters")
def black_tophat(
    image: Image,
    footprint: Numbers | None = None,
    border: MorphologyBorder = "ignore",
    *,
    constant: float = 0.0,
    structure: Numbers | None = None,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Subtract the image from its closing: dark details without their background.

    The arguments are those of `erode`.
    """
    return run(
        "black_tophat", dtype, device, threads, image, footprint, out, border, constant, structure
    )


@lazy_by("filters")
def morphological_gradient(
    image: Image,
    footprint: Numbers | None = None,
    border: MorphologyBorder = "ignore",
    *,
    constant: float = 0.0,
    structure: Numbers | None = None,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Subtract the erosion from the dilation: the local range, which marks edges.

    The arguments are those of `erode`.
    """
    return run(
        "morphological_gradient",
        dtype,
        device,
        threads,
        image,
        footprint,
        out,
        border,
        constant,
        structure,
    )
