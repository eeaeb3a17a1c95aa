"""Times filters from Zarr to Zarr on a cluster of local processes, beside dask-image.

The volume is larger than the memory of all workers together. Times are seconds: the median of up
to three turns. The exit status is 1 if a goal is missed or a result is wrong.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import zarr
from dask_image import ndfilters
from distributed import Client, LocalCluster

import inputs
import lumik

SHAPE, CHUNK = (2048, 512, 768), (128, 256, 256)
WORKERS, WORKER_BYTES = 2, 750e6
TURNS, PATIENCE = 3, 30  # seconds, after which a contender gets no further turn
GOAL = 10

Filter = Callable[[Any], Any]
BOX, BALL = np.ones((3, 3, 3), bool), lumik.ball(3)
CASES: dict[str, tuple[Filter, Filter]] = {
    "gaussian": (
        lambda volume: lumik.gaussian(volume, (2, 2, 2)),
        lambda volume: ndfilters.gaussian_filter(volume, 2, mode="nearest"),
    ),
    "dilate": (
        lambda volume: lumik.dilate(volume, BALL, "nearest"),
        lambda volume: ndfilters.maximum_filter(volume, footprint=BALL, mode="nearest"),
    ),
    "median": (
        lambda volume: lumik.median(volume, BOX),
        lambda volume: ndfilters.median_filter(volume, footprint=BOX, mode="nearest"),
    ),
}


def new_volume(path: Path, compressors: Any) -> Any:
    return zarr.create_array(
        path, shape=SHAPE, chunks=CHUNK, dtype="uint16", compressors=compressors, overwrite=True
    )


def median_seconds(function: Filter, source: Any, path: Path) -> float:
    samples: list[float] = []
    while len(samples) < TURNS and sum(samples) < PATIENCE:
        target = new_volume(path, source.compressors)
        os.sync()
        start = time.perf_counter()
        function(da.from_zarr(source)).store(target, lock=False)
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def compare(name: str, source: Any, folder: Path) -> bool:
    ours, theirs = (
        median_seconds(function, source, folder / path)
        for function, path in zip(CASES[name], "ab", strict=True)
    )
    a, b = (da.from_zarr(folder / path).astype("int32") for path in "ab")
    # SciPy truncates after each of a Gaussian's three passes.
    right = abs(a - b).max().compute() <= (3 if name == "gaussian" else 0)
    print(
        f"{name}: lumik {ours:.3g}, dask-image {theirs:.3g}, {theirs / ours:.1f} times as fast; "
        f"the goal is {GOAL}{'' if right else '; WRONG'}",
        flush=True,
    )
    return bool(right) and theirs / ours >= GOAL


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--compress", action="store_true", help="with Zarr's default codec")
    parser.add_argument("--folder", default="/var/tmp", help="with room for 5 GB")
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(dir=given.folder) as folder,
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            memory_limit=WORKER_BYTES,
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        Client(cluster),
    ):
        source = new_volume(Path(folder, "in"), "auto" if given.compress else None)
        slab = inputs.image((CHUNK[0], *SHAPE[1:]), "uint16")
        for index in range(SHAPE[0] // CHUNK[0]):
            source.blocks[index] = np.roll(slab, index, 1)
        copy = median_seconds(lambda volume: volume, source, Path(folder, "a"))
        print(f"{source.nbytes / 1e9:.2f} GB: a copy takes {copy:.3g}", flush=True)
        return sum(not compare(name, source, Path(folder)) for name in given.cases) > 0


if __name__ == "__main__":
    sys.exit(main())
