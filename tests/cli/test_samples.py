"""Files from real microscopes and tools, which are kept outside the repository."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from cycles import read_rows

DATA = Path(__file__).resolve().parents[3] / "shared/data"
if not DATA.is_dir():
    pytest.skip(f"{DATA} is absent", allow_module_level=True)

TABLE = (DATA / "formats/expected.tsv").read_text().splitlines()
WIDENED = {"bool": "uint8", "float16": "float32", "int64": "float64"}
WITH_NOTICE = {"zeiss_u16.lsm", "pages_two_sizes.tif", "basn3p08.png", "s35i3p04.png"}


@pytest.mark.parametrize(
    "row", list(csv.DictReader(TABLE, delimiter="\t")), ids=lambda r: r["file"]
)
def test_sums(lumik, row):
    result = lumik.run("convert", DATA / "formats" / row["file"], "-o", "out.npy")
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("\n") == (row["file"] in WITH_NOTICE), result.stderr

    image = np.load("out.npy")
    planes, height, width, channels = (
        int(row[axis]) for axis in ["planes", "height", "width", "channels"]
    )
    assert image.shape == (planes,) * (planes > 1) + (height, width) + (channels,) * (channels > 1)
    assert image.dtype == WIDENED.get(row["dtype"], row["dtype"])

    samples = image.ravel().astype(float)
    sums = samples.sum(), (samples * (1 + np.arange(samples.size) % 251)).sum()
    expected = float(row["sum"]), float(row["weighted_sum"])
    assert sums == pytest.approx(expected, rel=1e-9 if image.dtype.kind == "f" else 0, abs=0)


@pytest.mark.parametrize(
    ("name", "axes", "sizes"),
    [
        ("gen_ij_hyperstack_c2z3t4_u16.tif", "TZCYX", [0.1625, 0.5, 2.5]),
        ("ij_zstack_calibrated.tif", "ZYX", [0.4151329, 0.4151329, None]),
        ("ome_z4t4_u16_be.ome.tif", "TZYX", [0.065, 1, 10]),
        ("zeiss_u16.lsm", "YX", [0.6918882, None, None]),
    ],
)
def test_calibration(lumik, name, axes, sizes):
    assert lumik.run("convert", DATA / "formats" / name, "-o", "out.tif").returncode == 0
    for path in DATA / "formats" / name, "out.tif":
        found = json.loads(lumik.run("info", path, "--json").stdout)
        assert (found["axes"], found["unit"]) == (axes, "µm")
        assert [found[key] for key in ("pixel_width", "z_spacing", "frame_interval")] == sizes


def test_dilates_a_hyperstack(lumik):
    path = DATA / "images/cells_bbbc022_3ch_u16.tif"
    lumik.succeeds("dilate", path, "-o", "out.tif", "--disk", 7)
    y, x = np.ogrid[-7:8, -7:8]
    disk = (x * x + y * y <= 49)[None]
    expected = ndimage.grey_dilation(tifffile.imread(path), footprint=disk, mode="constant")
    with tifffile.TiffFile("out.tif") as file:
        assert [series.axes for series in file.series] == ["CYX"]
        assert_array_equal(file.asarray(), expected, strict=True)


def test_cleans_a_z_stack(lumik):
    path = DATA / "images/beads_zstack_u8.tif"
    lumik.succeeds("median", path, "-o", "out.tif", "--box", "3x3x3", "--then", "erode", "--box", 2)
    cleaned = ndimage.median_filter(tifffile.imread(path), 3, mode="nearest")
    with tifffile.TiffFile("out.tif") as file:
        assert [series.axes for series in file.series] == ["ZYX"]
        assert_array_equal(file.asarray(), ndimage.grey_erosion(cleaned, (1, 2, 2)), strict=True)


@pytest.mark.parametrize(
    ("files", "harmonic", "averages", "place", "values"),
    [
        (
            "fringe3/*",
            1,
            [15.896054, 14.639432, -0.168005, 0.074239],
            (600, 900),
            [37.666667, 10.088497, -1.337396],
        ),
        (
            "psi12_crop.tif",
            2,
            [152.013999, 73.037922, 8.360697, -0.675584],
            (20, 30),
            [146.916667, 69.552338, -2.727242],
        ),
        (
            "holo4_crop.tif",
            1,
            [67.686146, 51.756096, -9.934784, -4.186241],
            (10, 20),
            [75.5, 48.846699, -2.742077],
        ),
    ],
)
def test_phase_stepped_recordings(lumik, files, harmonic, averages, place, values):
    inputs = sorted((DATA / "phase").glob(files))
    images, _ = lumik.demodulate(*inputs, "--harmonic", harmonic, "--averages", "rows.csv")
    row = read_rows("rows.csv")[0]
    assert_allclose(
        [row[name] for name in ("mean", "amplitude", "real", "imaginary")], averages, 1e-7, 1e-6
    )
    assert_allclose(images[:, *place], values, 1e-7, 2e-6)


@pytest.mark.parametrize(
    ("folder", "harmonic", "crop"),
    [("psi12", 2, np.s_[:, 204:396, 272:528]), ("holo4", 1, np.s_[:, 384:640, 384:640])],
)
def test_phase_stepped_jpegs_from_a_glob(lumik, folder, harmonic, crop):
    flags = "--harmonic", harmonic, "--outputs", "mean,real,imaginary"
    whole, _ = lumik.demodulate(*sorted((DATA / "phase" / folder).iterdir()), *flags)
    cropped, _ = lumik.demodulate(DATA / "phase" / f"{folder}_crop.tif", *flags)
    assert_allclose(whole[crop], cropped, atol=1)


@pytest.mark.parametrize("frame", ["01", "05", "11"])
def test_displacements_agree_with_dice(lumik, frame):
    plate = f"{DATA}/images/dic_plate"
    lines = Path(f"{plate}_{frame}_reference.txt").read_text().splitlines()
    x, y, dx, dy = np.loadtxt([each for each in lines if each[0] not in "*C"], delimiter=",").T[:4]
    corners = np.column_stack([x - 13, y - 13, np.full((len(x), 2), 27)])
    np.savetxt("subsets.txt", corners, header="x y width height")
    flags = "--reference", f"{plate}_00_u8.tif", "--templates", "subsets.txt", "--search", 14
    lumik.succeeds("match", f"{plate}_{frame}_u8.tif", *flags, "-o", "out.csv")
    rows = read_rows("out.csv")
    assert np.sqrt(np.mean((rows["dx"] - dx) ** 2 + (rows["dy"] - dy) ** 2)) < 0.035
