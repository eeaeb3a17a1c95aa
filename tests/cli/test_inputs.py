"""Folders, lists, raw files and pipes, and batches."""

import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image
from scipy import ndimage


@pytest.fixture
def numbered(lumik, noise):
    """Twelve planes, in files whose names a shell puts in another order."""
    stack = noise((12, 9, 13))
    os.mkdir("in")
    for index, plane in enumerate(stack):
        tifffile.imwrite(f"in/t{index + 5}.tif", plane)
    return stack


def piped(lumik, content, *arguments):
    return subprocess.run(lumik.command(*arguments), input=content, capture_output=True)


def test_a_folder_is_a_stack_in_number_order(lumik, numbered):
    Path("in/._t5.tif").write_text("macOS leaves these")
    os.mkdir("in/thumbnails")
    assert_array_equal(lumik.read("in"), numbered)
    lumik.succeeds("median", "in/", "-o", "out.tif", "--box", "1x1x3")
    expected = ndimage.median_filter(numbered, (3, 1, 1), mode="nearest")
    assert_array_equal(tifffile.imread("out.tif"), expected)


def test_what_a_folder_leaves_out_or_mixes_is_mentioned(lumik, numbered):
    Path("in/metadata.txt").write_text("{}")
    os.rename("in/t16.tif", "in/u")
    notices = lumik.run("convert", "in", "-o", "out.npy").stderr
    assert "left out 1 of 13 files, which are no images, such as in/metadata.txt" in notices
    assert "differ in more than numbers" in notices
    assert_array_equal(np.load("out.npy"), numbered)


def test_a_stack_never_skips_a_bad_file(lumik, numbered, noise):
    Path("in/t9.tif").write_text("")
    assert "in/t9.tif: the file is empty" in lumik.fails("convert", "in", "-o", "out.npy")
    tifffile.imwrite("in/t9.tif", noise((9, 12)))
    assert "in/t9.tif: it has 12x9" in lumik.fails("convert", "in", "-o", "out.npy")
    assert "replace the input" in lumik.fails("convert", "in", "-o", "in/t7.tif")


def test_a_list_is_put_in_number_order(lumik, numbered):
    names = sorted(map(str, Path("in").iterdir()))
    assert "number order" in lumik.run("convert", *names, "-o", "out.npy").stderr
    assert_array_equal(np.load("out.npy"), numbered)
    lumik.succeeds(
        "erode", *names, "--box", 1, "--then", "dilate", "--box", 1, "-o", "out.npy", "--keep-order"
    )
    assert_array_equal(np.load("out.npy"), np.roll(numbered, -5, 0))


def test_files_with_axes_become_time_points(lumik, noise):
    stack = noise((3, 4, 2, 9, 13))
    os.mkdir("in")
    for index, volume in enumerate(stack):
        metadata = {"axes": "ZCYX", "spacing": 2, "unit": "um"}
        tifffile.imwrite(f"in/{index}.tif", volume, imagej=True, metadata=metadata)
    lumik.succeeds("dilate", "in", "-o", "out.tif", "--box", "1x1x3")
    with tifffile.TiffFile("out.tif") as file:
        assert (file.series[0].axes, file.imagej_metadata["spacing"]) == ("TZCYX", 2)
        assert_array_equal(file.asarray(), ndimage.grey_dilation(stack, (1, 3, 1, 1, 1)))


def test_every_kind_of_command_takes_a_folder(lumik, numbered):
    np.save("stack.npy", numbered)
    for command in ["fill-holes"], ["demodulate", "--phases", 4]:
        lumik.succeeds(*command, "in", "-o", "a.npy")
        lumik.succeeds(*command, "stack.npy", "-o", "b.npy")
        assert_array_equal(np.load("a.npy"), np.load("b.npy"))
    flags = "--grid", 3, "--search", 1
    assert lumik.succeeds("match", "in", *flags) == lumik.succeeds("match", "stack.npy", *flags)
    lumik.succeeds("reconstruct", "stack.npy", "--mask", "in", "-o", "a.npy")
    assert_array_equal(np.load("a.npy"), numbered)


@pytest.mark.parametrize(("dtype", "name"), [(">u2", "u16"), ("<f4", "f32"), (">f8", "f64")])
def test_raw(lumik, noise, dtype, name):
    stack = noise((3, 9, 13), dtype)
    content = b"header!" + stack.tobytes()
    flags = "--raw-offset", 7, "--byte-order", "big" if dtype[0] == ">" else "little"
    Path("in.raw").write_bytes(content)
    lumik.succeeds("convert", "in.raw", "in.raw", "--raw", f"13x9:{name}", *flags, "-o", "out.npy")
    assert_array_equal(np.load("out.npy"), np.concatenate([stack, stack]))
    result = piped(
        lumik,
        content + b"footer",
        "convert",
        "-",
        "--raw",
        f"13x9x3:{name}",
        *flags,
        "-o",
        "out.npy",
    )
    assert (result.returncode, result.stderr) == (0, b"")
    assert_array_equal(np.load("out.npy"), stack)


def test_raw_that_does_not_fit(lumik):
    Path("in.raw").write_bytes(bytes(100))

    def refusal(*flags, status=1):
        return lumik.fails("convert", "in.raw", "-o", "out.npy", *flags, status=status)

    assert "100 bytes are not whole frames of 98" in refusal("--raw", "7x7:u16")
    assert "holds 4 planes of that size, not 5" in refusal("--raw", "5x5x5:u8")
    assert "before the offset" in refusal("--raw", "5x5:u8", "--raw-offset", 101)
    assert "no plane" in refusal("--raw", "5x5:u8", "--raw-offset", 100)
    assert "too large" in refusal("--raw", "2000000x2000000:f64")
    assert "need --raw" in refusal("--byte-order", "big", status=2)


@pytest.mark.parametrize("output", ["out.tif", "out.ome.tif", "out.npy"])
@pytest.mark.parametrize(("planes", "box"), [(1, "3"), (64, "3"), (70, "3"), (5, "3x3x3")])
def test_a_raw_pipe_of_any_length(lumik, noise, output, planes, box):
    stack = noise((planes, 128, 256))
    result = piped(
        lumik, stack.tobytes(), "dilate", "-", "--raw", "256x128:u16", "--box", box, "-o", output
    )
    assert (result.returncode, result.stderr) == (0, b"")
    expected = ndimage.grey_dilation(stack, (3 if "x" in box else 1, 3, 3)).squeeze()
    assert_array_equal((np.load if "npy" in output else tifffile.imread)(output), expected)


@pytest.mark.parametrize("length", [0, 60])
def test_a_pipe_that_ends_early(lumik, length):
    Path("out.tif").write_text("precious")
    flags = "--raw", "5x5:u8", "-o", "out.tif"
    assert "cut short" in lumik.fails("convert", "-", *flags, input="x" * length)
    assert Path("out.tif").read_text() == "precious"


def test_an_endless_pipe_without_a_header_is_refused_at_once(lumik):
    assert "need --raw" in lumik.fails("demodulate", "/dev/zero", "-o", "out.tif")


@pytest.mark.parametrize("name", ["in.tif", "in.png", "in.npy"])
def test_an_image_through_pipes(lumik, noise, name):
    image = noise((900, 700))
    np.save("image.npy", image)
    lumik.succeeds("convert", "image.npy", "-o", name)
    result = piped(lumik, Path(name).read_bytes(), "convert", "-", "-o", "-")
    assert (result.returncode, result.stderr) == (0, b"")
    assert_array_equal(np.load(io.BytesIO(result.stdout)), image)
    info = piped(lumik, Path(name).read_bytes(), "info", "/dev/stdin", "--json")
    assert json.loads(info.stdout)["shape"] == [900, 700]


@pytest.mark.parametrize("call", [("convert", "in.npy", "-o", "-"), ("info", "in.npy")])
def test_a_closed_pipe(lumik, noise, call):
    np.save("in.npy", noise((90, 70)))
    unread, written = os.pipe()
    os.close(unread)
    result = subprocess.run(lumik.command(*call), stdout=written, stderr=subprocess.PIPE, text=True)
    os.close(written)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "standard output" in result.stderr
    assert "Broken pipe" in result.stderr


def test_a_batch_goes_on_past_bad_files(lumik, numbered, noise):
    Path("in/t6.tif").write_text("damaged")
    Image.fromarray(noise((5, 6), "u1")).save("in/photo.jpg")
    Image.fromarray(noise((5, 6), "u1")).save("in/t7.jpg")
    result = lumik.run("dilate", "in", "-o", "out", "--box", 3)
    assert result.returncode == 1
    assert "in/t6.tif: not a TIFF" in result.stderr
    assert "in/t7.tif: its output out/t7.tif is that of in/t7.jpg too" in result.stderr
    assert result.stderr.endswith("2 of 14 files failed:\nlumik:   in/t6.tif\nlumik:   in/t7.tif\n")
    assert len(os.listdir("out")) == 12
    assert tifffile.imread("out/photo.tif").shape == (5, 6)
    assert_array_equal(tifffile.imread("out/t16.tif"), ndimage.grey_dilation(numbered[-1], 3))


def test_batches_of_other_commands(lumik, numbered):
    lumik.succeeds("h-maxima", "in", "-o", "out/", "--height", 0, "--format", "npy")
    assert_array_equal(np.load("out/t5.npy"), numbered[0])
    assert lumik.run("preview", "in/t5.tif", "in/t6.tif", "-o", "pictures/").returncode == 0
    assert sorted(os.listdir("pictures")) == ["t5.png", "t6.png"]


def test_a_batch_keeps_out_of_its_own_folder(lumik, numbered):
    assert "would replace the inputs" in lumik.fails("convert", "in", "-o", "./in/")
    assert "is for -o FOLDER/" in lumik.fails(
        "convert", "in", "-o", "a.tif", "--format", "npy", status=2
    )
