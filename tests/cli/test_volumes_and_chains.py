"""Filters with three axes, medians, and --then."""

import re
from itertools import product

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage


def ellipsoid(*radii):
    axes = np.ogrid[tuple(slice(-int(radius), int(radius) + 1) for radius in radii)]
    return sum((axis / radius) ** 2 for axis, radius in zip(axes, radii, strict=True)) <= 1 + 1e-12


@pytest.mark.parametrize(
    ("flags", "footprint"),
    [
        ("--ball 2", ellipsoid(2, 2, 2)),
        ("--ball 4,3,1.5", ellipsoid(1.5, 3, 4)),
        ("--disk 4,2", ellipsoid(2, 4)[None]),
        ("--box 5x2x3", np.ones((3, 2, 5))),
        ("--box 3", np.ones((1, 3, 3))),
    ],
)
def test_footprints_are_x_first(lumik, noise, flags, footprint):
    image = noise((2, 6, 14, 20))
    expected = ndimage.median_filter(image, footprint=footprint[None], mode="nearest")
    assert_array_equal(lumik.apply("median", image, *flags.split()), expected, strict=True)


def test_percentile(lumik, noise):
    image = noise((14, 20), "f4")
    result = lumik.apply("percentile", image, "--box", 5, "--percent", 12.5, "--border", "wrap")
    assert_array_equal(result, ndimage.percentile_filter(image, 12.5, 5, mode="wrap"))


def test_kernel_of_several_planes(lumik, noise):
    image, kernel = noise((5, 9, 11), "f8"), noise((2, 3, 5), "f4")
    tifffile.imwrite("k.tif", kernel, photometric="minisblack")
    expected = ndimage.convolve(image, kernel, mode="nearest")
    assert_allclose(lumik.apply("convolve", image, "--kernel", "k.tif"), expected, atol=1e-8)


@pytest.mark.parametrize(
    ("kind", "axes"),
    [
        *product(["imagej", "ome", "shaped"], ["ZYX", "ZCYX", "TZYX", "TZCYX", "TZYXS"]),
        *product(["ome", "shaped"], ["CZYX", "ZTCYX", "CZTYX", "ZCYXS"]),
    ],
)
def test_channels_and_time_points_never_mix(lumik, noise, axes, kind):
    lengths = {"T": 6, "Z": 5, "C": 2, "Y": 9, "X": 11, "S": 3}
    image = noise([lengths[axis] for axis in axes], "u1")
    tifffile.imwrite("in.tif", image, metadata={"axes": axes}, **{kind: True})
    lumik.succeeds("gaussian", "in.tif", "-o", "out.npy", "--sigma", "1,0.5,2", "--type", "f64")
    sigma = [{"X": 1, "Y": 0.5, "Z": 2}.get(axis, 0) for axis in axes]
    expected = ndimage.gaussian_filter(image.astype(float), sigma, mode="nearest")
    assert_allclose(np.load("out.npy").reshape(image.shape), expected, rtol=1e-9)


@pytest.mark.parametrize("kind", ["imagej", "ome", "shaped"])
@pytest.mark.parametrize("axes", ["CYX", "TYX"])
def test_a_file_without_depth_holds_no_volume(lumik, noise, axes, kind):
    tifffile.imwrite("in.tif", noise((5, 9, 11)), metadata={"axes": axes}, **{kind: True})
    assert "no volume" in lumik.fails("dilate", "in.tif", "-o", "out.tif", "--ball", 1)


def test_unnamed_axes_of_a_tiff_are_those_of_an_array(lumik, noise):
    image = noise((2, 5, 9, 11))
    tifffile.imwrite("in.tif", image)
    lumik.succeeds("dilate", "in.tif", "-o", "out.npy", "--box", "1x1x3")
    expected = ndimage.grey_dilation(image, (1, 3, 1, 1))
    assert_array_equal(np.load("out.npy").reshape(image.shape), expected)


def test_part_of_a_volume(lumik, noise):
    ome = '<OME><Pixels DimensionOrder="XYCZT" SizeZ="8" SizeC="2" SizeT="1"/></OME>'
    tifffile.imwrite("in.tif", noise((8, 9, 11)), description=ome, metadata=None)
    assert "not the whole volumes" in lumik.fails("dilate", "in.tif", "-o", "out.tif", "--ball", 1)


@pytest.mark.parametrize("shape", [(3, 20, 30), (70, 256, 300)])
def test_a_chain_is_its_steps_one_by_one(lumik, noise, shape):
    steps = "median --box 3", "white-tophat --disk 4 --border wrap", "gaussian --sigma 1 --type f32"
    expected = image = noise(shape)
    for step in steps:
        name, *flags = step.split()
        expected = lumik.apply(name, expected, *flags)
    name, *flags = " --then ".join(steps).split()
    assert_array_equal(lumik.apply(name, image, *flags), expected, strict=True)


def test_a_chain_mixes_planes_and_volumes_and_keeps_a_type(lumik, noise):
    image = noise((4, 9, 11), "u1")
    np.save("in.npy", image)
    words = "correlate --kernel -2 --type i16 --then erode --box 1x1x3 in.npy -o out.npy"
    lumik.succeeds(*words.split())
    expected = ndimage.grey_erosion(-2 * image.astype("i2"), (3, 1, 1))
    assert_array_equal(np.load("out.npy"), expected, strict=True)


def test_explain(lumik, noise):
    np.save("in.npy", noise((9, 11)))
    flags = "--box 3 --device auto --explain --gpu-memory 0.5"
    result = lumik.run("median", "in.npy", "-o", "out.npy", *flags.split())
    assert result.returncode == 0
    assert re.fullmatch(r"lumik: cpu .*ms on the CPU.*ms on a GPU.*\n", result.stderr)
