"""The grid, the models, channels, and the files that `lumik render` writes."""

import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image

from points import (
    PRECISION,
    THUNDERSTORM,
    X,
    Y,
    Z,
    assert_same_image,
    draw,
    draw_localisations,
    profiles,
    write_table,
)

EXPECTED = draw_localisations(X, Y, PRECISION)
SIZE = "{1}x{0}".format(*EXPECTED.shape)


@pytest.fixture
def table(lumik):
    return write_table(THUNDERSTORM)


def test_help_has_an_example_that_runs(lumik):
    assert "\n  render " in lumik.succeeds("help")
    text = lumik.succeeds("help", "render")
    assert text == lumik.succeeds("render", "--help")
    write_table(THUNDERSTORM, "locs.csv")
    assert lumik.run(*shlex.split(text.split("Example:")[1])[1:]).returncode == 0
    assert_same_image(tifffile.imread("out.tif"), EXPECTED)


def test_explicit_grid(lumik, table):
    flags = ["--size", "30x20", "--pixel", "25,40", "--origin", "0.5um,-100"]
    image, notices = lumik.render(table, *flags)
    expected = profiles(Y, PRECISION, 20, 40, -100).T @ profiles(X, PRECISION, 30, 25, 500)
    assert_same_image(image, expected)
    assert "outside the image" in notices


@pytest.mark.parametrize(
    ("flags", "sigma", "others"),
    [
        ("--sigma 15", 15, {}),
        ("--sigma 15,0.04um", 15, {"sigma_y": 40}),
        ("--sigma-scale 2 --sigma-min 20 --sigma-max 45", np.clip(2 * PRECISION, 20, 45), {}),
        ("--model peak", PRECISION, {"model": "peak"}),
        ("--model histogram", 1e-6, {}),
    ],
)
def test_models_and_sigmas(lumik, table, flags, sigma, others):
    image, _ = lumik.render(table, *flags.split())
    assert_same_image(image, draw_localisations(X, Y, sigma, **others))


def test_cutoff(lumik):
    image, _ = lumik.render(write_table({"x": [5], "y": [5]}), "--size", 11, "--cutoff", 2.5)
    assert_array_equal(image > 0, np.pad(np.ones((5, 5), bool), 3))


def test_plain_table_has_pixel_centres_on_whole_numbers_unless_given_a_pixel(lumik):
    table = write_table({"x": [4.6], "y": [2.4]})
    assert_same_image(lumik.render(table)[0], draw([4.6], [2.4], 1, (3, 6), model="peak"))
    expected = draw([4.6], [2.4], 1, (3, 5), origin=0.5, model="peak")
    assert_same_image(lumik.render(table, "--pixel", 1)[0], expected)


def test_plain_table_in_a_real_unit_gets_a_round_pixel(lumik):
    table = write_table({"x (mm)": [7.501], "y (mm)": [0.011]})
    assert "1501x3 pixels of 0.005 mm" in lumik.render(table)[1]
    assert "100x100 pixels of 0.1 mm" in lumik.render(table, "--size", 100)[1]


@pytest.mark.parametrize("far", [1e7, 1e30, 1e308])
def test_a_stray_point_does_not_set_the_size(lumik, far):
    table = write_table({"x": [1, far], "y": [1, far]})
    assert "--size WxH" in lumik.fails("render", table, "-o", "out.tif")
    assert "drew 1 of 2 rows; 1 outside" in lumik.render(table, "--size", 4)[1]


def test_grids_that_cannot_be(lumik, table):
    render = ["render", table, "-o", "out.tif"]
    assert "limit is 16" in lumik.fails(*render, "--size", 100_000)
    assert "--z-range" in lumik.fails(*render, "--z-step", 1e-4)
    assert "give --origin" in lumik.fails(*render, "--origin", "5000,0")
    assert "none of the 60 rows passes --where" in lumik.fails(*render, "--where", "frame>99")
    assert "replace the input" in lumik.fails("render", "t.npy", "-o", save_points("t.npy", 1))


def test_slices(lumik, table):
    lumik.render(table, "--z-step", 100, output="out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert file.series[0].axes == "ZYX"
        assert (file.imagej_metadata["spacing"], file.imagej_metadata["zorigin"]) == (100, 2.5)
        stack = file.asarray()
    grid = {"shape": EXPECTED.shape, "pixel": 20, "origin": 10}
    slices = [draw(X, Y, PRECISION, weights=k == Z // 100, **grid) for k in range(-3, 3)]
    assert_same_image(stack, np.array(slices))

    table = write_table({**THUNDERSTORM, "uncertainty_z [um]": np.full(len(X), 0.05)})
    stack, _ = lumik.render(table, "--z-step", 100, "--z-range", "-100,200")
    shares = profiles(Z, 50, 3, 100, -50).T
    assert_same_image(stack, np.array([draw(X, Y, PRECISION, weights=w, **grid) for w in shares]))


def test_tiff_is_calibrated(lumik, table):
    lumik.render(table, "--pixel", "20,25", "--origin", "110,-12.5", output="out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert file.pages[0].get_resolution() == pytest.approx((1 / 20, 1 / 25))
        assert {"unit": "nm", "xorigin": -5, "yorigin": 1}.items() <= file.imagej_metadata.items()


@pytest.mark.parametrize("output", ["sum.tif", "sum.npy"])
def test_adding_into_an_image(lumik, table, output):
    lumik.render(table, "--size", SIZE, "--where", "frame<8", output=output)
    lumik.render(table, "--add", output, "--where", "frame>=8", output=output)
    assert_same_image(lumik.read(output), EXPECTED)


@pytest.mark.parametrize(
    ("flags", "message"),
    [("--pixel 10", "its pixels are 20"), ("--origin 0,0", "elsewhere"), ("--size 5", "5x5x1")],
)
def test_adding_on_another_grid_is_refused(lumik, table, flags, message):
    lumik.render(table, output="sum.tif")
    before = Path("sum.tif").read_bytes()
    call = ["render", table, "-o", "sum.tif", "--add", "sum.tif", *flags.split()]
    assert message in lumik.fails(*call)
    assert Path("sum.tif").read_bytes() == before


def test_channels(lumik):
    cells = np.resize(['"unit=µm, ""β"""', "647", "Cy3", "647.0", "CY3", "90"], len(X))
    groups = {"90": [5], "647": [1, 3], "Cy3": [2, 4], 'unit=µm, "β"': [0]}
    table = write_table({**THUNDERSTORM, "channel": cells})
    assert_same_image(lumik.render(table)[0], EXPECTED)

    _, notices = lumik.render(table, "--split-channels", "--z-step", 300, output="out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert (file.series[0].axes, file.imagej_metadata["unit"]) == ("ZCYX", "nm")
        assert file.imagej_metadata["Labels"] == 2 * list(groups)
        assert file.imagej_metadata["Info"].startswith("Channel 1: 90\nChannel 2: 647\n")
        planes = file.asarray().sum(axis=0)
    for index, (name, places) in enumerate(groups.items()):
        member = np.isin(np.arange(len(X)) % 6, places)
        expected = draw_localisations(X, Y, PRECISION, weights=member)
        assert_same_image(planes[index], expected)
        assert f"channel {index + 1} is '{name}'" in notices
        if name.isalnum():
            only, _ = lumik.render(table, "--size", SIZE, "--where", f"channel=={name}")
            assert_same_image(only, expected)
            rest, _ = lumik.render(table, "--size", SIZE, "--where", f"channel!={name}")
            assert_same_image(rest, EXPECTED - expected)


def test_channels_are_bounded(lumik, table):
    split = ["render", table, "--split-channels"]
    assert "--channel-column" in lumik.fails(*split, "-o", "out.tif")
    assert "more than 32 values" in lumik.fails(*split, "-o", "out.tif", "--channel-column", "x")
    assert "at most 6 channels" in lumik.fails(*split, "-o", "out.png", "--channel-column", "frame")


def save_points(path, count):
    np.save(path, np.random.default_rng(2).uniform(0, 63, (count, 3)).astype("f4"))
    return path


def test_several_pieces_give_the_same_bytes_for_any_threads_and_either_grid(lumik):
    table = save_points("t.npy", 1_100_000)
    flags = ["--sigma", 0.3, "--model", "flux"]
    image, _ = lumik.render(table, *flags, "--threads", 1)
    assert_array_equal(lumik.render(table, *flags, "--threads", 3, "--size", 64)[0], image)
    x, y, weights = np.load(table).astype("f8").T
    expected = np.histogram2d(y, x, 64, [(-0.5, 63.5)] * 2, weights=weights)[0]
    assert_same_image(lumik.render(table, "--model", "histogram")[0], expected)


def test_memory_does_not_grow_with_the_rows_when_the_grid_is_given(lumik):
    """A child's peak counts its parent's memory, so a small process stands between."""
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    render = lumik.command("render", "t.csv", "-o", "out.npy", "--size=8", "--model=histogram")
    kilobytes = []
    for rows in 2_200_000, 5_500_000:
        Path("t.csv").write_text("1,2\n" * rows)
        command = [sys.executable, "-c", measure, *render, "--threads=2"]
        kilobytes.append(int(subprocess.check_output(command)))
        assert np.load("out.npy")[2, 1] == rows
    assert kilobytes[1] - kilobytes[0] < 10_000


def picture(lumik, table, *flags):
    _, notices = lumik.render(table, *flags, output="out.png")
    return np.asarray(Image.open("out.png")).astype(int), notices


def test_picture_shades(lumik, table):
    flags = ["--scale-bar", 0, "--white", 0.25]
    grey, _ = picture(lumik, table, *flags, "--colour-map", "grey")
    share = np.minimum(EXPECTED / 0.25, 1)[..., None]
    assert abs(grey - 255 * share).max() <= 0.51
    hot, _ = picture(lumik, table, *flags)
    assert abs(hot - 255 * np.clip(3 * share - [0, 1, 2], 0, 1)).max() <= 2


def test_one_bead_does_not_set_the_contrast(lumik):
    weights = np.r_[1e6, np.full(399, 7.0)]
    table = write_table({"x": np.arange(400) % 20, "y": np.arange(400) // 20, "i": weights})
    image, notices = picture(lumik, table, "--model", "histogram", "--size", 30, "--scale-bar", 0)
    assert "brightest from 7\n" in notices
    assert (image == 255).all(axis=2).sum() == 400


@pytest.mark.parametrize(("flags", "pixels"), [([], 100), (["--scale-bar", "3um"], 150)])
def test_scale_bar_has_its_length(lumik, table, flags, pixels):
    image, _ = picture(lumik, table, "--size", "500x300", *flags)
    white = (image[200:] == 255).all(axis=2).sum(axis=1)
    assert white.max() == pixels
    assert 0 < white[white < pixels].max() < 30, "a label stands above the bar"
    call = ["render", table, "-o", "other.png", "--scale-bar", "1mm"]
    assert "does not fit" in lumik.fails(*call)


def test_colours_of_z_and_of_channels(lumik):
    table = write_table({"x": [0, 1, 2, 2], "y": [0] * 4, "z": [-5, 5, -5, 5], "channel": "abab"})
    flags = ["--model", "histogram", "--white", 1]
    image, notices = picture(lumik, table, *flags, "--colour-by-z", "--z-range", "-5,5")
    assert list(image[0].argmax(axis=1)) == [2, 0, 1], "blue below, red above, green between"
    assert "colours from z -5 to 5" in picture(lumik, table, *flags, "--colour-by-z")[1]
    image, notices = picture(lumik, table, *flags, "--split-channels")
    assert image[0].tolist() == [[0, 255, 0], [255, 0, 255], [255, 255, 255]]
    assert "channel 2 is 'b', in magenta" in notices


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("-o out.tif", "needs a table"),
        ("t.csv", "needs -o FILE"),
        ("t.csv -o out.jpg", ".tif, .tiff, .png or .npy"),
        ("@ --pixel 0", "above 0"),
        ("@ --pixel 20ft", "'20ft'"),
        ("@ --pixel 1,2,3", "P[,PY]"),
        ("@ --origin 5", "X,Y"),
        ("@ --sigma nan", "'nan'"),
        ("@ --size 2000000", "1048576"),
        ("@ --cutoff 13", "at most 12"),
        ("@ --model blur", "peak, flux or histogram"),
        ("@ --where frame", "--where is 'frame'"),
        ("@ --where frame<five", "--where is"),
        ("@ --where 1<frame<5", "--where is"),
        ("@" + " --where x>1" * 17, "more than 16 times"),
        ("@ --sigma 1 --sigma-column 3", "not both"),
        ("@ --white 3", "for a .png"),
        ("@ --z 3", "need --z-step"),
        ("@ --split-channels --add in.tif", "--add takes no"),
        ("t.csv -o out.png --z-step 5", "no slices"),
    ],
)
def test_wrong_call_is_found_before_the_table_is_opened(lumik, call, message):
    words = call.replace("@", "t.csv -o out.tif").split()
    assert message in lumik.fails("render", *words, status=2)
