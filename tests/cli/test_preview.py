"""Pictures to look at."""

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image


def look(lumik, *arguments):
    """Returns the picture and what is said of it."""
    result = lumik.run(*arguments)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    return np.array(Image.open("out.png")).astype(int), result.stderr


@pytest.mark.parametrize("projection", ["max", "min", "mean"])
def test_projections(lumik, noise, projection):
    stack = noise((5, 9, 13), "u1")
    np.save("in.npy", stack)
    flags = "--projection", projection, "--range", "0,255"
    picture, said = look(lumik, "preview", "in.npy", "-o", "out.png", *flags)
    assert said == "lumik: out.png: from 0 to 255\n"
    assert_allclose(picture, np.dstack([getattr(stack, projection)(0)] * 3), atol=0.51)


def test_contrast_passes_over_outliers_and_nan(lumik):
    image = np.linspace(-5, 5, 10000, dtype="f4").reshape(100, 100)
    image[0, :3] = 1e30, np.nan, np.inf
    np.save("in.npy", image)
    picture, _ = look(lumik, "preview", "in.npy", "-o", "out.png")
    assert picture[0, :3, 0].tolist() == [255, 0, 255]
    assert_allclose(picture[1:, :, 0], (image[1:] + 5) * 25.5, atol=2)


def test_a_sparse_image_keeps_its_shades(lumik):
    image = np.zeros((100, 100), "u2")
    image[5, :2] = 400, 1000
    np.save("in.npy", image)
    picture, _ = look(lumik, "preview", "in.npy", "-o", "out.png", "--colour-map", "hot")
    assert picture[5, :3].tolist() == [[255, 51, 0], [255, 255, 255], [0, 0, 0]]


def test_channels_are_projected_apart(lumik, noise):
    stack = noise((2, 3, 9, 13), "u1")
    tifffile.imwrite("in.tif", stack, ome=True, metadata={"axes": "CZYX"}, photometric="minisblack")
    green, magenta = stack.max(1)
    call = "preview", "in.tif", "-o", "out.png", "--range", "0,255"
    picture, said = look(lumik, *call)
    assert_array_equal(picture, np.dstack([magenta, green, magenta]))
    assert "green from 0 to 255, magenta from 0 to 255" in said
    picture, _ = look(lumik, *call, "--colour-map", "grey")
    assert_array_equal([picture[:, :13, 0], picture[:, -13:, 0]], [green, magenta])


def test_colour_stays_colour(lumik, noise):
    image = noise((9, 13, 4), "u1")
    Image.fromarray(image).save("in.png")
    picture, _ = look(lumik, "preview", "in.png", "-o", "out.png", "--range", "0,255")
    assert_array_equal(picture, image[..., :3])


@pytest.mark.parametrize("call", [("gaussian", "--sigma", 1), ("fill-holes",)])
def test_any_result_has_a_preview(lumik, noise, call):
    np.save("in.npy", noise((3, 9, 13), "f4"))
    beside, _ = look(lumik, *call, "in.npy", "-o", "out.npy", "--preview", "out.png")
    alone, _ = look(lumik, *call, "in.npy", "--preview", "out.png")
    later, _ = look(lumik, "preview", "out.npy", "-o", "out.png")
    assert_array_equal([beside, alone], [later, later])


def test_wrong_calls(lumik, noise):
    Image.fromarray(noise((9, 13), "u1")).save("in.png")
    call = "convert", "in.png", "-o", "out.png"
    assert "need --preview" in lumik.fails(*call, "--projection", "max", status=2)
    assert "same file" in lumik.fails(*call, "--preview", "out.png", status=2)
    assert "must end in .png" in lumik.fails("preview", "in.png", "-o", "out.tif", status=2)
    assert "replace the input" in lumik.fails(*call, "--preview", "in.png")
    assert "No such file" in lumik.fails(*call, "--preview", "absent/a.png")
