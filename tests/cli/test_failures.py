"""Whatever goes wrong, existing files stay as they were and nothing is left behind."""

import os
import pty
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image

# A child's peak memory starts at its parent's, so the parent must be small.
PEAK_KIB = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def save_zeros(path, shape, fortran_order=False):
    """A sparse file, which takes no time to write."""
    np.lib.format.open_memmap(path, "w+", "f4", shape, fortran_order)


@pytest.fixture
def long_call(lumik, noise):
    save_zeros("in.npy", (2000, 512, 512))
    np.save("kernel.npy", noise((101, 101), "f4"))
    return lumik.command("correlate", "in.npy", "-o", "out.tif", "--kernel", "kernel.npy")


def test_bad_inputs(lumik):
    Path("empty.tif").touch()
    Path("text.tif").write_text("hello")
    Path("folder.tif").mkdir()
    for name, cause in [
        ("missing.tif", "No such file"),
        ("empty.tif", "is empty"),
        ("text.tif", "not a TIFF, PNG, JPEG or NPY"),
        ("folder.tif", "is a folder"),
    ]:
        line = lumik.fails("convert", name, "-o", "out.tif")
        assert line.startswith(f"lumik: {name}: ")
        assert cause in line


def test_bad_outputs(lumik, noise):
    np.save("in.npy", noise((5, 7)))
    Path("folder.tif").mkdir()
    Path("link.npy").symlink_to("in.npy")
    assert "No such file" in lumik.fails("convert", "in.npy", "-o", "missing/out.tif")
    assert "is a folder" in lumik.fails("convert", "in.npy", "-o", "folder.tif")
    assert "replace the input" in lumik.fails("convert", "in.npy", "-o", "link.npy")


@pytest.mark.parametrize(
    "name", ["in.npy", "in.png", "in.jpg", "ours.tif", "zlib.tif", "one_directory.tif"]
)
def test_cut_file(lumik, noise, name):
    stack = noise((5, 20, 30), "u1")
    np.save("in.npy", stack)
    Image.fromarray(stack[0]).save("in.png")
    Image.fromarray(stack[0]).save("in.jpg")
    lumik.succeeds("convert", "in.npy", "-o", "ours.tif")
    tifffile.imwrite("zlib.tif", stack, compression="zlib")
    tifffile.imwrite("one_directory.tif", stack, imagej=True, truncate=True)
    Path("out.tif").write_text("precious")
    content = Path(name).read_bytes()
    for length in [7, 30, 100, len(content) // 2, len(content) - 1]:
        Path(name).write_bytes(content[:length])
        assert "cut short" in lumik.fails("convert", name, "-o", "out.tif")
    assert Path("out.tif").read_text() == "precious"


@pytest.mark.parametrize("name", ["out.tif", "out.png", "out.npy"])
@pytest.mark.parametrize("missing_bytes", [1, 15000])
def test_full_disk(lumik, noise, name, missing_bytes):
    np.save("in.npy", noise((100, 100)))
    lumik.succeeds("convert", "in.npy", "-o", name)
    room = Path(name).stat().st_size - missing_bytes
    Path(name).write_text("precious")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    line = lumik.fails("convert", "in.npy", "-o", name, preexec_fn=limit_file_size)
    assert line == f"lumik: {name}: cannot write: File too large\n"
    assert Path(name).read_text() == "precious"


def test_permissions_and_links(lumik, noise):
    image = noise((5, 7))
    np.save("in.npy", image)
    assert lumik.run("convert", "in.npy", "-o", "out.npy", umask=0o027).returncode == 0
    assert Path("out.npy").stat().st_mode & 0o777 == 0o640

    Path("out.npy").write_text("old")
    Path("out.npy").chmod(0o604)
    Path("link.npy").symlink_to("out.npy")
    lumik.succeeds("convert", "in.npy", "-o", "link.npy")
    assert Path("link.npy").is_symlink()
    assert Path("out.npy").stat().st_mode & 0o777 == 0o604
    assert_array_equal(np.load("out.npy"), image)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt(long_call, number):
    Path("out.tif").write_text("precious")
    before = sorted(os.listdir())
    with subprocess.Popen(long_call, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and sorted(os.listdir()) == before:
            time.sleep(0.005)
        process.send_signal(number)
        assert process.stderr.read() == "lumik: interrupted; out.tif was not written\n"
    assert process.returncode == -number
    assert sorted(os.listdir()) == before
    assert Path("out.tif").read_text() == "precious"


def test_progress_bar_on_a_terminal(long_call):
    screen, terminal = pty.openpty()
    with subprocess.Popen(long_call, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 4096)
        process.terminate()
    os.close(screen)
    assert shown.startswith(b"\r[")


@pytest.mark.parametrize("fortran_order", [False, True])
def test_memory_does_not_grow_with_the_stack(lumik, fortran_order):
    flags = "--box", 3, "--type", "u8", "--threads", 2
    call = lumik.command("dilate", "in.npy", "-o", "out.tif", *flags)
    peaks = []
    for planes in 16, 256:
        save_zeros("in.npy", (planes, 512, 512), fortran_order)
        peaks.append(int(subprocess.check_output([sys.executable, "-c", PEAK_KIB, *call])) * 1024)
        Path("out.tif").unlink()
    assert peaks[1] - peaks[0] < Path("in.npy").stat().st_size / 16
