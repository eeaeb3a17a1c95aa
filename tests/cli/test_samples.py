"""Files from real microscopes and tools, which are kept outside the repository."""

import csv
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from scipy import ndimage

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


def test_dilates_a_hyperstack(lumik):
    path = DATA / "images/cells_bbbc022_3ch_u16.tif"
    lumik.succeeds("dilate", path, "-o", "out.tif", "--disk", 7)
    y, x = np.ogrid[-7:8, -7:8]
    disk = (x * x + y * y <= 49)[None]
    expected = ndimage.grey_dilation(tifffile.imread(path), footprint=disk, mode="constant")
    with tifffile.TiffFile("out.tif") as file:
        assert [series.axes for series in file.series] == ["CYX"]
        assert_array_equal(file.asarray(), expected, strict=True)
