"""ImageJ shows what lumik writes as it showed the input."""

import itertools
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile

IMAGEJ = Path("/usr/share/java/ij.jar")
SAMPLES = Path(__file__).resolve().parents[3] / "shared/data"


def save_inputs(noise):
    calibration = {"unit": "um", "spacing": 0.5, "finterval": 40, "tunit": "ms"}
    luts = {"LUTs": list(noise((2, 3, 256), "u1")), "Ranges": (1, 20, 3, 40), "mode": "composite"}
    labels = {"Labels": [f"plane {index}" for index in range(24)]}
    for dtype, order in itertools.product(["u1", "u2", "f4"], "<>"):
        tifffile.imwrite(
            f"in/hyperstack {dtype} {order}.tif",
            noise((4, 3, 2, 9, 13), dtype),
            imagej=True,
            byteorder=order,
            resolution=(1 / 0.1625, 4),
            metadata={"axes": "TZCYX"} | calibration | luts | labels,
        )
    tifffile.imwrite("in/rgb.tif", noise((2, 9, 13, 3), "u1"), imagej=True)
    tifffile.imwrite("in/signed.tif", noise((5, 9, 13), "i2"), compression="zlib")
    tifffile.imwrite("in/palette.tif", noise((9, 13), "u1"), colormap=noise((3, 256)))
    tifffile.imwrite("in/inverted.tif", noise((9, 13), "u1"), photometric="miniswhite")
    tifffile.imwrite(
        "in/odd.tif",
        np.arange(15, dtype="u1").reshape(5, 1, 3),
        photometric="minisblack",
        resolution=(2000, 1000),
        resolutionunit="centimeter",
    )
    for path in *SAMPLES.glob("formats/*ij_*.tif"), *SAMPLES.glob("images/beads*"):
        shutil.copy(path, "in")


@pytest.mark.skipif(not (IMAGEJ.exists() and shutil.which("java")), reason="needs libij-java")
def test_imagej_shows_the_same(lumik, noise):
    os.mkdir("in")
    save_inputs(noise)
    lumik.succeeds("convert", "in", "-o", "out/")
    names = os.listdir("in")
    paths = [Path(folder, name).absolute() for folder in ("in", "out") for name in names]
    java = [
        "java",
        "-Djava.awt.headless=true",
        "-cp",
        IMAGEJ,
        Path(__file__).with_name("Reopen.java"),
    ]
    lines = subprocess.check_output([*java, *paths], encoding="latin-1").splitlines()
    assert dict(zip(names, lines[len(names) :], strict=True)) == dict(
        zip(names, lines, strict=False)
    )
    assert lines[names.index("hyperstack u2 >.tif")].startswith("[13, 9, 2, 3, 4] 16 bits, 0.1625")
