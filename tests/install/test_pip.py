"""The wheel, the source distribution and a git URL, each into a new virtual environment."""

import os
import sys
import venv
from pathlib import Path

import h5py
import numpy as np
import pytest

from commands import ROOT, assert_program_works, run

DISTRIBUTIONS = ROOT / "build/python/dist"

# It asks for the GPU just where the driver sees one.
JOB = """
import subprocess, numpy, lumik
has_gpu = subprocess.getoutput("nvidia-smi -L").startswith("GPU")
image = numpy.zeros((900, 900), "u2")
image[9::20, 9::20] = 1
print(lumik.dilate(image, lumik.disk(2), device="cuda" if has_gpu else "auto").sum())
"""


def install(what):
    venv.create("new")
    # The same relative paths and options as in the checkout let ccache serve the compiler.
    Path("work").mkdir()
    work = Path("work").absolute()
    options = os.environ.get("LUMIK_PACKAGE_OPTIONS", "").split()
    pip = sys.executable, "-m", "pip", "--python", "new/bin/python"
    run(*pip, "install", "--no-compile", what, *options, TMPDIR=work, CCACHE_BASEDIR=work)
    assert run("new/bin/python", "-c", JOB) == f"{45 * 45 * 13}\n"
    assert_program_works("new/bin/lumik")


def test_wheel():
    install(*DISTRIBUTIONS.glob("*manylinux*.whl"))
    with h5py.File("locs.hdf5", "w") as file:
        locs = np.array([(4.5, 3.5)], [("x", "f4"), ("y", "f4")])
        file.create_dataset("locs", data=locs, compression="gzip")
    run("new/bin/lumik", "render", "locs.hdf5", "-o", "locs.npy", "--model=histogram")
    assert np.load("locs.npy").sum() == 1

    (packages,) = Path("new").glob("lib/*/site-packages")
    for binary in *packages.glob("lumik/*.so"), packages / "lumik.scripts/lumik":
        found = [line.split() for line in run("ldd", binary).splitlines() if "=>" in line]
        borrowed = {name.split(".")[0] for name, _, path, *_ in found if "lumik.libs" not in path}
        assert borrowed <= {"libc", "libm", "libz", "libstdc++", "libgcc_s"}
    licences = list(packages.glob("lumik-*/licenses/lib*"))
    assert len(licences) == len(os.listdir(packages / "lumik.libs")) + 1  # HDF5 is static


def test_source_distribution():
    install(*DISTRIBUTIONS.glob("*.tar.gz"))


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_git_url():
    install(f"git+{ROOT.as_uri()}")
