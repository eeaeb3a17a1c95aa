"""Times `lumik render`, from a ThunderSTORM table to a TIFF, beside pyarrow reading three columns.

Both have the same threads and find the file in the page cache. Times are median seconds. The exit
status is 1 if lumik is not ahead, or if its image does not hold the table's points.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.csv
import tifffile

SIDE, PIXEL = 2048, 20
MARGIN = 500  # nm, so that no point loses mass over the edge
ROUNDS = 7
DRAWN = ["x [nm]", "y [nm]", "uncertainty_xy [nm]"]


def write_table(path: Path, rows: int, decimals: int) -> None:
    random = np.random.default_rng(1)
    measured = {
        "x [nm]": random.uniform(MARGIN, SIDE * PIXEL - MARGIN, rows),
        "y [nm]": random.uniform(MARGIN, SIDE * PIXEL - MARGIN, rows),
        "sigma [nm]": random.uniform(80, 200, rows),
        "intensity [photon]": random.uniform(100, 5000, rows),
        "offset [photon]": random.uniform(0, 150, rows),
        "bkgstd [photon]": random.uniform(2, 9, rows),
        "chi2": random.uniform(1e6, 9e6, rows),
        "uncertainty_xy [nm]": random.lognormal(np.log(10.6), 0.45, rows),
    }
    columns = {"id": np.arange(1, rows + 1), "frame": np.arange(rows) // 100 + 1}
    rounded = {name: values.round(decimals) for name, values in measured.items()}
    pyarrow.csv.write_csv(pyarrow.table({**columns, **rounded}), path)


def median_seconds(calls: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The contenders take turns, so that a change in the machine's speed reaches them all."""
    samples: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            samples[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


def compare(program: str, folder: Path, rows: int, decimals: int, threads: int) -> bool:
    table, image = folder / "table.csv", folder / "image.tif"
    write_table(table, rows, decimals)
    pyarrow.set_cpu_count(threads)
    wanted = pyarrow.csv.ConvertOptions(include_columns=DRAWN)

    def render(*flags: str) -> None:
        command = [program, "render", str(table), "-o", str(image), f"--threads={threads}"]
        subprocess.run([*command, f"--pixel={PIXEL}", *flags], check=True, capture_output=True)

    seconds = median_seconds(
        {
            "pyarrow, reading": lambda: pyarrow.csv.read_csv(table, convert_options=wanted),
            "lumik, grid given": lambda: render(f"--size={SIDE}"),
            "lumik, grid from the points": render,
        }
    )
    peer = next(iter(seconds.values()))
    print(f"{rows} rows, {table.stat().st_size / 1e6:.0f} MB, {threads} threads")
    for name, taken in seconds.items():
        print(f"  {name:28}{taken:6.2f} s {peer / taken:5.2f}x")

    mass = float(tifffile.imread(image).sum(dtype="float64"))
    print(f"  the image sums to {mass:.0f}")
    return max(seconds.values()) == peer and abs(mass / rows - 1) < 1e-3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the lumik program")
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--decimals", type=int, default=3, help="of each measured value")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return not compare(given.program, Path(folder), given.rows, given.decimals, given.threads)


if __name__ == "__main__":
    sys.exit(main())
