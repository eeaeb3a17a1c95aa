"""Axes and calibration: what is understood, what is written back, and sizes in units."""

import itertools
import json
import os
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

OME_SIZES = {
    "PhysicalSizeX": 0.125,
    "PhysicalSizeY": 250,
    "PhysicalSizeYUnit": "nm",
    "PhysicalSizeZ": 0.5,
    "TimeIncrement": 40,
    "TimeIncrementUnit": "ms",
}
UNDERSTOOD = {
    "pixel_width": 0.125,
    "pixel_height": 0.25,
    "z_spacing": 0.5,
    "unit": "µm",
    "frame_interval": 40,
    "time_unit": "ms",
}


def info(lumik, path):
    return json.loads(lumik.succeeds("info", path, "--json"))


def save_imagej(path, image, axes, byteorder="<", **more):
    metadata = {"axes": axes, "unit": "micron", "spacing": 0.5, "finterval": 40, "tunit": "msec"}
    tifffile.imwrite(
        path, image, imagej=True, resolution=(8, 4), byteorder=byteorder, metadata=metadata | more
    )


def save_with_xml(image, sizes, inside=""):
    xml = (
        "<ome:OME xmlns:ome='x'><ome:Image><ome:Pixels\n DimensionOrder = 'XYCZT' "
        f"{sizes}>{inside}</ome:Pixels></ome:Image></ome:OME>"
    )
    tifffile.imwrite("in.tif", image, description=xml, metadata=None, photometric="minisblack")


@pytest.mark.parametrize("order", ["".join(each) for each in itertools.permutations("TZC")])
def test_ome_comes_back(lumik, noise, order):
    image = noise((2, 5, 3, 9, 13))
    names = ["DAPI <&> \"'", "µ", "c", "d", "e"][: image.shape[order.index("C")]]
    metadata = {"axes": order + "YX", "Channel": {"Name": names}, **OME_SIZES}
    tifffile.imwrite("in.ome.tif", image, metadata=metadata, photometric="minisblack")
    lumik.succeeds("dilate", "in.ome.tif", "-o", "out.tif", "--box", "1x1x3", "--type", "f32")
    with tifffile.TiffFile("out.tif") as file:
        assert [series.axes for series in file.series] == [order + "YX"]
        window = [3 if axis == "Z" else 1 for axis in order + "YX"]
        assert_array_equal(
            file.asarray(), ndimage.grey_dilation(image, window).astype("f4"), strict=True
        )
        channels = ET.fromstring(file.ome_metadata).findall(".//{*}Channel")
        assert [channel.get("Name") for channel in channels] == names
        assert file.pages[0].get_resolution("micrometer") == pytest.approx((8, 4))
    for name in "in.ome.tif", "out.tif":
        assert (UNDERSTOOD | {"axes": order + "YX"}).items() <= info(lumik, name).items()


def test_ome_with_colour_or_several_images(lumik, noise):
    images = noise((2, 4, 9, 13, 3), "u1")
    with tifffile.TiffWriter("in.ome.tif") as file:
        for image in images:
            file.write(image, metadata={"axes": "TYXS"})
    lumik.succeeds("convert", "in.ome.tif", "-o", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert [series.axes for series in file.series] == ["TYXS"] * 2
        assert_array_equal([series.asarray() for series in file.series], images)


def test_ome_pages_in_the_order_of_acquisition(lumik, noise):
    places = "".join(
        f"<ome:TiffData IFD='{3 * c + z}' FirstC='{c}' FirstZ='{z}'/>" for c, z in np.ndindex(2, 3)
    )
    save_with_xml(noise((6, 9, 13)), "SizeC='2' SizeZ='3' SizeT='1'", places)
    assert {"axes": "CZYX", "shape": [2, 3, 9, 13]}.items() <= info(lumik, "in.tif").items()
    save_with_xml(noise((6, 9, 13)), "SizeC='2' SizeZ='3' SizeT='1'", places.replace("'5'", "'0'"))
    assert "no regular order" in lumik.run("info", "in.tif").stderr


def test_part_of_an_ome_set_keeps_only_its_calibration(lumik, noise):
    save_with_xml(
        noise((3, 9, 13)), "SizeZ='3' SizeT='2' PhysicalSizeX='2' PhysicalSizeXUnit='&#181;m'"
    )
    result = lumik.run("convert", "in.tif", "-o", "out.tif")
    assert "plain stack of 3 planes, as its OME-XML has 6" in result.stderr
    assert {"planes": 3, "pixel_width": 2, "unit": "µm"}.items() <= info(lumik, "out.tif").items()


@pytest.mark.parametrize("output", ["out.tif", "out.ome.tif"])
def test_imagej_calibration_comes_back(lumik, noise, output):
    save_imagej("in.tif", noise((4, 3, 2, 9, 13)), "TZCYX")
    lumik.succeeds("convert", "in.tif", "-o", output)
    expected = UNDERSTOOD | {"axes": "TZCYX", "channels": 2, "slices": 3, "frames": 4}
    assert expected.items() <= info(lumik, output).items()
    with tifffile.TiffFile(output) as file:
        assert (file.series[0].axes, file.is_ome) == ("TZCYX", "ome" in output)


@pytest.mark.parametrize("byteorder", "<>")
def test_imagej_colours_labels_and_ranges(lumik, noise, byteorder):
    kept = {"Labels": ["a", "µ"], "LUTs": list(noise((2, 3, 256), "u1")), "Info": "notes"}
    shown = {"Ranges": (1.0, 2.0, 3.0, 4.0), "min": 1.0, "max": 2.0}
    save_imagej("in.tif", noise((2, 9, 13)), "CYX", byteorder, **kept, **shown)
    for dtype in "u16", "f32":
        lumik.succeeds("convert", "in.tif", "-o", "out.tif", "--type", dtype)
        with tifffile.TiffFile("out.tif") as file:
            found = file.imagej_metadata
        for key, value in kept.items():
            assert_array_equal(found[key], value)
        assert {key: found[key] for key in shown if key in found} == (
            shown if dtype == "u16" else {}
        )


def test_palettes_and_inverted_greys(lumik, noise):
    image, palette = noise((9, 13), "u1"), noise((3, 256))
    for options in {"colormap": palette}, {"photometric": "miniswhite"}:
        tifffile.imwrite("in.tif", image, **options)
        lumik.succeeds("convert", "in.tif", "-o", "out.tif")
        with tifffile.TiffFile("in.tif") as before, tifffile.TiffFile("out.tif") as after:
            assert after.pages[0].photometric == before.pages[0].photometric
            assert_array_equal(after.pages[0].colormap, before.pages[0].colormap)


@pytest.mark.parametrize("truncate", [False, True])
def test_axes_that_tifffile_names(lumik, noise, truncate):
    image = noise((2, 5, 9, 13))
    tifffile.imwrite("in.tif", image, metadata={"axes": "CZYX"}, truncate=truncate)
    lumik.succeeds("convert", "in.tif", "-o", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert file.series[0].axes == info(lumik, "out.tif")["axes"] == "CZYX"
        assert_array_equal(file.asarray(), image)


def test_info_as_text_goes_on_past_a_bad_file(lumik, noise):
    tifffile.imwrite("in.tif", noise((9, 13, 3), "u1"), resolution=(72, 72), resolutionunit="inch")
    result = lumik.run("info", "absent.tif", "in.tif")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert dict(line.split(None, 1) for line in result.stdout.splitlines()) == {
        "path": "in.tif", "format": "TIFF", "type": "u8", "axes": "YXS", "shape": "9, 13, 3",
        "width": "13", "height": "9", "samples": "3", "planes": "1",
    }  # fmt: skip


@pytest.mark.parametrize("name", ['a"b\\\n.npy', "é.npy", os.fsdecode(b"\xe9.npy")])
def test_names_stay_text_in_json(lumik, noise, name):
    np.save(name, noise((2, 3, 9, 13)))
    found = info(lumik, name)
    assert found["path"] == name.replace("\udce9", "é")
    assert (found["axes"], found["unit"]) == ("QQYX", None)


@pytest.mark.parametrize(
    ("operation", "flag", "length", "pixels"),
    [
        ("gaussian", "--sigma", "0.25um", "2,1"),
        ("gaussian", "--sigma", "125,250,500nm", "1,1,1"),
        ("gaussian", "--sigma", "0.25µm,0.25µm,1µm", "2,1,2"),
        ("dilate", "--disk", "0.5 micron", "4,2"),
        ("median", "--ball", "0.5um", "4,2,1"),
        ("erode", "--box", "1x0.6um", "9x3"),
        ("erode", "--disk", "2px", "2"),
    ],
)
def test_sizes_in_units(lumik, noise, operation, flag, length, pixels):
    save_imagej("in.tif", noise((5, 19, 23)), "ZYX")
    lumik.succeeds(operation, "in.tif", "-o", "a.npy", flag, length)
    lumik.succeeds(operation, "in.tif", "-o", "b.npy", flag, pixels)
    assert_array_equal(np.load("a.npy"), np.load("b.npy"))


def test_each_file_of_a_batch_has_its_own_pixel_size(lumik):
    dot = np.pad(np.ones((1, 1), "u1"), 9)
    os.mkdir("in")
    for name, size in ("a", 0.1625), ("b", 0.325):
        # To six decimals, as ImageJ writes it.
        resolution = (round(1e6 / size), 1000000)
        tifffile.imwrite(
            f"in/{name}.tif",
            dot,
            imagej=True,
            resolution=(resolution,) * 2,
            metadata={"unit": "um"},
        )
    lumik.succeeds("dilate", "in", "-o", "out/", "--disk", "0.65um")
    assert [tifffile.imread(f"out/{name}.tif").sum() for name in "ab"] == [49, 13]
    with tifffile.TiffFile("out/a.tif") as file:
        assert_allclose(file.pages[0].resolution, 1 / 0.1625, 1e-7)


def test_sizes_in_units_need_a_calibration(lumik, noise):
    np.save("in.npy", noise((3, 9, 13)))
    call = "gaussian", "-o", "out.tif", "--sigma"
    assert "in.npy: --sigma is 1um, but the file has no pixel size" in lumik.fails(
        *call, "1um", "in.npy"
    )
    assert "must be a number" in lumik.fails(*call, "1furlong", "in.npy", status=2)
    assert "must be a number" in lumik.fails(*call, "1nm,1um", "in.npy", status=2)
    save_with_xml(noise((3, 9, 13)), "SizeZ='3' PhysicalSizeX='2'")
    assert "no z spacing" in lumik.fails(*call, "1,1,1um", "in.tif")
