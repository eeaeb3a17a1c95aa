"""Median and percentile filters."""

from ._core import run
from ._lazy import lazy_by
from ._types import Border, Device, Image, Numbers, PixelType


@lazy_by("filters")
def median(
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
    """Sort the n neighbours at which `footprint` is not zero, and take the one at index n // 2.

    NaN is skipped, and does not count; where there is nothing else, the result is NaN.

    The other arguments are those of `correlate`.
    """
    return run("median", dtype, device, threads, image, footprint, out, border, constant)


@lazy_by("filters")
def percentile(
    image: Image,
    footprint: Numbers,
    percent: float,
    border: Border = "nearest",
    *,
    constant: float = 0.0,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Take the sorted neighbour at index int(n * percent / 100), or the last for 100.

    `percent` is from 0 to 100. The other arguments are those of `median`.
    """
    return run(
        "percentile", dtype, device, threads, image, footprint, out, percent, border, constant
    )
