"""Runs the program named by LUMIK_PROGRAM, each test in an empty folder."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    def __init__(self, path):
        self.path = path

    def command(self, *arguments):
        return [self.path, *map(str, arguments)]

    def run(self, *arguments, **options):
        return subprocess.run(
            self.command(*arguments), capture_output=True, text=True, timeout=120, **options
        )

    def succeeds(self, *arguments):
        """Returns the standard output of a call that has nothing else to say."""
        result = self.run(*arguments)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def fails(self, *arguments, status=1, **options):
        """Returns the one line of a call that fails, and leaves no new file."""
        before = sorted(os.listdir())
        result = self.run(*arguments, **options)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        assert result.stderr.startswith("lumik: ")
        assert result.stderr.count("\n") == 1, result.stderr
        assert sorted(os.listdir()) == before
        return result.stderr

    def render(self, table, *flags, output="out.npy"):
        """Returns the image, where it is an array, and the notices."""
        result = self.run("render", table, "-o", output, *flags)
        assert (result.returncode, result.stdout) == (0, ""), result.stderr
        return np.load(output) if output.endswith(".npy") else None, result.stderr

    def demodulate(self, *arguments):
        """Returns the images and the notices."""
        result = self.run("demodulate", *arguments, "-o", "out.npy")
        assert (result.returncode, result.stdout) == (0, ""), result.stderr
        return np.load("out.npy"), result.stderr

    def read(self, path):
        self.succeeds("convert", path, "-o", "read.npy")
        return np.load("read.npy")

    def apply(self, operation, image, *flags):
        np.save("in.npy", image)
        assert self.succeeds(operation, "in.npy", "-o", "out.npy", *flags) == ""
        return np.load("out.npy")


@pytest.fixture(scope="session")
def program_path():
    path = Path(os.environ.get("LUMIK_PROGRAM", ROOT / "build/release/bin/lumik")).resolve()
    assert path.is_file(), f"{path} is missing: build it, or set LUMIK_PROGRAM"
    return path


@pytest.fixture
def lumik(program_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Program(program_path)


@pytest.fixture
def noise():
    """Makes seeded images that span their type's range."""
    random = np.random.default_rng(7)

    def make(shape, dtype="u2"):
        dtype = np.dtype(dtype)
        if dtype.kind == "f":
            return random.normal(0, 100, shape).astype(dtype)
        limits = np.iinfo(dtype)
        return random.integers(limits.min, limits.max, shape, endpoint=True).astype(dtype)

    return make
