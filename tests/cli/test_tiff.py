"""TIFF, against tifffile."""

import itertools
import os
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image

TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8"]


def refusal(lumik, path="in.tif"):
    return lumik.fails("convert", path, "-o", "out.npy")


def overwrite_tags(path, **values):
    with tifffile.TiffFile(path, mode="r+") as file:
        for name, value in values.items():
            file.pages[0].tags[name].overwrite(value)


@pytest.mark.parametrize("dtype", [*TYPES, "f2"])
@pytest.mark.parametrize("byteorder", "<>")
def test_reads_each_codec_predictor_and_layout(lumik, noise, dtype, byteorder):
    codecs = [(None, False), ("packbits", False)]
    codecs += itertools.product(["lzw", "zlib", "zstd", "lzma"], [False, True])
    layouts = [{}, {"rowsperstrip": 5, "bigtiff": True}, {"tile": (16, 32)}]
    cases = list(itertools.product(codecs, layouts))
    images = noise((len(cases), 2, 21, 37), dtype)
    os.mkdir("in")
    for index, ((compression, predictor), layout) in enumerate(cases):
        options = {"compression": compression, "predictor": predictor, **layout}
        tifffile.imwrite(f"in/{index}.tif", images[index], byteorder=byteorder, **options)
    expected = images.reshape(-1, 21, 37).astype("f4" if dtype == "f2" else dtype)
    assert_array_equal(lumik.read("in"), expected, strict=True)


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("tile", [None, (16, 16)])
def test_reads_colour(lumik, noise, planar, tile):
    image = noise((2, 21, 37, 3))
    tifffile.imwrite(
        "in.tif",
        np.moveaxis(image, 3, 1) if planar else image,
        photometric="rgb",
        planarconfig="separate" if planar else "contig",
        tile=tile,
        rowsperstrip=4,
        compression="zlib",
        bigtiff=True,
    )
    assert_array_equal(lumik.read("in.tif"), image)


def test_reads_jpeg_as_rgb(lumik):
    image = np.full((40, 50, 3), (200, 100, 20), "u1")
    tifffile.imwrite("in.tif", image, compression="jpeg")
    assert_array_equal(lumik.read("in.tif"), tifffile.imread("in.tif"))


def test_widens_without_loss(lumik):
    halves = np.arange(65536, dtype="u2").view("f2").reshape(256, 256)
    tifffile.imwrite("in.tif", halves)
    assert_array_equal(lumik.read("in.tif"), halves.astype("f4"), strict=True)
    bits = np.arange(33).reshape(3, 11) % 3 == 0
    tifffile.imwrite("in.tif", bits)
    assert_array_equal(lumik.read("in.tif"), bits * 255)


@pytest.mark.parametrize("byteorder", "<>")
def test_imagej_stack_with_one_directory(lumik, noise, byteorder):
    image = noise((5, 9, 13))
    tifffile.imwrite("in.tif", image, imagej=True, truncate=True, byteorder=byteorder)
    assert_array_equal(lumik.read("in.tif"), image)


@pytest.mark.parametrize("pages", [1, 2])
def test_imagej_description_claims_too_many_planes(lumik, noise, pages):
    description = "ImageJ=1.54\nimages=3\n"
    tifffile.imwrite("in.tif", noise((pages, 9, 13)), description=description, metadata=None)
    assert f"claims 3 planes, and it holds {pages}" in refusal(lumik)


def test_directory_after_the_pixels_is_not_taken_for_planes(lumik, noise):
    image = Image.fromarray(noise((2, 3), "u1"))
    # Compression sends Pillow through libtiff, which writes the directory last.
    image.save("in.tif", compression="packbits", description="ImageJ=1.54\nimages=4\n")
    overwrite_tags("in.tif", Compression=1)
    assert "claims 4 planes, and it holds 1" in refusal(lumik)


def test_bio_formats_counts_colours_as_images(lumik, noise):
    image = noise((2, 9, 13, 3), "u1")
    description = "ImageJ=\nhyperstack=true\nimages=6\nchannels=3\nslices=1\nframes=2"
    tifffile.imwrite("in.tif", image, description=description, metadata=None)
    lumik.succeeds("convert", "in.tif", "-o", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert file.series[0].axes == "TYXS"
        assert_array_equal(file.asarray(), image)


def test_pages_left_out_are_mentioned(lumik, noise):
    planes = noise((2, 9, 13))
    with tifffile.TiffWriter("in.tif") as file:
        file.write(noise((3, 5)), subfiletype=1)
        file.write(planes[0])
        file.write(noise((9, 13), "u1"))
        file.write(planes[1])
    result = lumik.run("convert", "in.tif", "-o", "out.npy")
    assert result.returncode == 0
    assert "left out 2 of 4 pages" in result.stderr
    assert_array_equal(np.load("out.npy"), planes)


def test_private_tags_are_passed_over_quietly(lumik, noise):
    image = noise((2, 9, 13))
    tifffile.imwrite("in.tif", image, extratags=[(51123, "s", 0, "{}", False)])
    assert_array_equal(lumik.read("in.tif"), image)


def test_70000_pages(lumik, noise):
    image = noise((70000, 2, 5), "u1")
    np.save("in.npy", image)
    lumik.succeeds("convert", "in.npy", "-o", "out.tif")
    assert_array_equal(lumik.read("out.tif"), image)


def test_refusals_name_the_cause(lumik, noise):
    tifffile.imwrite("in.tif", np.ones((5, 6), "c8"))
    assert "complex" in refusal(lumik)
    tifffile.imwrite("in.tif", noise((5, 16, 16)), volumetric=True, tile=(1, 16, 16))
    assert "ImageDepth" in refusal(lumik)
    tifffile.imwrite("in.tif", noise((5, 6)))
    overwrite_tags("in.tif", Compression=34712)
    assert "34712" in refusal(lumik)
    tifffile.imwrite("in.tif", noise((16, 32)), tile=(16, 16))
    overwrite_tags("in.tif", TileOffsets=(0, 0), TileByteCounts=(0, 0))
    assert "lacks data" in refusal(lumik)


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_absurd_size(lumik, noise, compression):
    tifffile.imwrite("in.tif", noise((5, 6)), compression=compression)
    overwrite_tags("in.tif", ImageWidth=2**20, ImageLength=2**20, RowsPerStrip=2**20)
    assert "header claims" in refusal(lumik)


def test_pages_in_a_loop(lumik, noise):
    tifffile.imwrite("in.tif", noise((5, 6)), byteorder="<")
    content = bytearray(Path("in.tif").read_bytes())
    (first,) = struct.unpack_from("<I", content, 4)
    (tags,) = struct.unpack_from("<H", content, first)
    struct.pack_into("<I", content, first + 2 + 12 * tags, first)
    Path("in.tif").write_bytes(content)
    assert "bad TIFF data" in refusal(lumik)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("shape", [(9, 13), (3, 9, 13), (2, 3, 9, 13)])
def test_writes_one_series(lumik, noise, dtype, shape):
    image = noise(shape, dtype)
    np.save("in.npy", image)
    lumik.succeeds("convert", "in.npy", "-o", "out.TIFF")
    with tifffile.TiffFile("out.TIFF") as file:
        assert (len(file.series), file.is_bigtiff) == (1, False)
        assert_array_equal(file.asarray(), image, strict=True)


@pytest.mark.parametrize(("photometric", "channels"), [("rgb", 3), ("rgb", 4), ("minisblack", 5)])
def test_keeps_channels(lumik, noise, photometric, channels):
    image = noise((9, 13, channels))
    tifffile.imwrite("in.tif", image, photometric=photometric, planarconfig="contig")
    lumik.succeeds("convert", "in.tif", "-o", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert file.pages[0].photometric.name.lower() == photometric
        assert_array_equal(file.asarray(), image)


@pytest.mark.parametrize("shape", [(9, 13), (2, 90, 130), (3, 2, 3), (5, 1, 2)])
def test_short_imagej_stacks_come_back(lumik, noise, shape):
    image = noise(shape, "u1")
    tifffile.imwrite("in.tif", image, imagej=True)
    lumik.succeeds("convert", "in.tif", "-o", "out.tif")
    assert_array_equal(tifffile.imread("out.tif"), image)


def test_keeps_imagej_axes_and_calibration(lumik, noise):
    image = noise((4, 3, 2, 9, 13))
    calibration = {"unit": "um", "spacing": 0.5, "finterval": 2.5}
    metadata = {"axes": "TZCYX", **calibration}
    tifffile.imwrite("in.tif", image, imagej=True, resolution=(6.25, 4), metadata=metadata)
    lumik.succeeds("correlate", "in.tif", "-o", "out.tif", "--kernel", "1")
    with tifffile.TiffFile("out.tif") as file:
        assert [series.axes for series in file.series] == ["TZCYX"]
        assert_array_equal(file.asarray(), image)
        assert calibration.items() <= file.imagej_metadata.items()
        assert file.pages[0].resolution == (6.25, 4)
    # ImageJ reads all planes from the first one's offset.
    assert_array_equal(tifffile.memmap("out.tif"), image)
