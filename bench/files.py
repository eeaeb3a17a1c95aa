"""Times the program from file to file, beside cp and libvips, and measures its memory.

The input is in the page cache, and each output is new. Times are median seconds. The exit status is
1 if a goal is missed or a result is wrong.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyvips
import tifffile
from scipy import ndimage

import inputs

SIDE, PLANES, LONG_PLANES = 2048, 64, 720
SIGMA = 2
ROUNDS = 7
LIBVIPS_ROUNDS = 3
MOST_OVER_COPY, LEAST_OVER_LIBVIPS, MOST_MEGABYTES = 1.5, 2, 200

# A child's peak memory starts at its parent's, so the parent must be small.
PEAK_KIB = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def write_stack(path: Path, planes: int, imagej: bool = False) -> None:
    plane = inputs.image((SIDE, SIDE), "uint16")
    stack = (np.roll(plane, index, 0) for index in range(planes))
    options = {"imagej": True, "truncate": True} if imagej else {"bigtiff": True}
    tifffile.imwrite(path, stack, shape=(planes, SIDE, SIDE), dtype=plane.dtype, **options)
    os.sync()


def median_seconds(calls: dict[str, Callable[[], object]], output: Path) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in calls}
    for turn in range(ROUNDS):
        for name, call in calls.items():
            if name.startswith("libvips") and turn >= LIBVIPS_ROUNDS:
                continue
            output.unlink(missing_ok=True)
            start = time.perf_counter()
            call()
            samples[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


def blur_with_libvips(source: Path, output: Path, precision: str) -> None:
    """Its kernel is half as wide as lumik's. It takes the stack as one tall image."""
    pyvips.cache_set_max(0)
    image = pyvips.Image.tiffload(str(source), n=-1, access="sequential")
    image.gaussblur(SIGMA, precision=precision).cast("ushort").tiffsave(str(output))


def is_dilated(source: Path, output: Path) -> bool:
    before, after = (tifffile.memmap(path, mode="r") for path in (source, output))
    last = ndimage.grey_dilation(before[-1], 3)
    return before.shape == after.shape and np.array_equal(last, after[-1])


def compare(program: str, folder: Path) -> bool:
    source, output = folder / "in.tif", folder / "out.tif"
    write_stack(source, PLANES)
    files = [str(source), "-o", str(output)]
    dilate = [program, "dilate", *files, "--box=3"]
    run = partial(partial, subprocess.run, check=True)
    seconds = median_seconds(
        {
            "cp": run(["cp", "--reflink=never", source, output]),
            "libvips": partial(blur_with_libvips, source, output, "integer"),
            "libvips, float": partial(blur_with_libvips, source, output, "float"),
            "gaussian": run([program, "gaussian", *files, f"--sigma={SIGMA}"]),
            "dilate": run(dilate),
        },
        output,
    )
    over_copy = seconds["dilate"] / seconds["cp"]
    over_libvips = min(seconds["libvips"], seconds["libvips, float"]) / seconds["gaussian"]
    print(
        f"{source.stat().st_size / 1e9:.2f} GB:",
        ", ".join(f"{k} {v:.3g}" for k, v in seconds.items()),
    )
    print(f"  dilate takes {over_copy:.2f} times cp; the goal is {MOST_OVER_COPY}")
    print(f"  libvips takes {over_libvips:.2f} times gaussian; the goal is {LEAST_OVER_LIBVIPS}")
    met = (
        over_copy <= MOST_OVER_COPY
        and over_libvips >= LEAST_OVER_LIBVIPS
        and is_dilated(source, output)
    )

    for imagej in False, True:
        output.unlink()
        write_stack(source, LONG_PLANES, imagej)
        megabytes = (
            int(subprocess.check_output([sys.executable, "-c", PEAK_KIB, *dilate])) * 1.024e-3
        )
        right = is_dilated(source, output)
        print(
            f"{source.stat().st_size / 1e9:.2f} GB as {'ImageJ' if imagej else 'BigTIFF'}: "
            f"{megabytes:.0f} MB of memory; the goal is {MOST_MEGABYTES}"
            f"{'' if right else '; WRONG'}"
        )
        met &= right and megabytes < MOST_MEGABYTES
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the lumik program")
    parser.add_argument("--folder", default="/var/tmp", help="with room for 12 GB")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=given.folder) as folder:
        return not compare(given.program, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
