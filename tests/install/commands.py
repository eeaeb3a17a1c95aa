import os
import subprocess
from pathlib import Path

import numpy as np
import tifffile

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"


def run(*command, **environment):
    """Gives standard output, and shows all output of a failure."""
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_program_works(program):
    tifffile.imwrite("point.tif", np.pad(np.ones((1, 1), "u2"), 9), compression="zlib")
    run(program, "dilate", "point.tif", "-o", "disk.tif", "--disk=2", "--preview=disk.png")
    assert tifffile.imread("disk.tif").sum() == 13
