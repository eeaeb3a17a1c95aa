"""Runs the lumik program on simulated data, and leaves pictures: demo.py PROGRAM FOLDER."""

import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

SIDE = 480
COLUMNS = 3
MARGIN = 12
CAPTION_HEIGHT = 48

# A job may read what an earlier one wrote.
JOBS = {
    "Noise smoothed": "gaussian cells.tif -o smooth.tif --sigma 1.5",
    "Spots removed": "opening smooth.tif -o cells-only.tif --disk 7",
    "Spots without their background": "white-tophat smooth.tif -o spots.tif --disk 7",
    "Spots grown to disks": "dilate spots.tif -o grown.tif --disk 5",
    "Outlines of the cells": "morphological-gradient cells-only.tif -o outlines.tif --disk 2",
    "Localisations, counted": "render locs.csv -o counts.png --size 480 --model histogram",
    "Localisations, each to its precision": "render locs.csv -o locs.png --size 480",
    "Localisations, coloured by depth": "render locs.csv -o depth.png --size 480 --colour-by-z",
    "Fringes: their amplitude": "demodulate fringes.npy -o amplitude.png --outputs amplitude",
    "Their phase": "demodulate fringes.npy -o phase.png --outputs phase",
    "Speckle, twisted": "match twist.npy -o twist.csv --grid 24 --arrows 3 --overlay twist.png",
    "Every peak cut by 8000": "h-maxima smooth.tif -o flat.tif --height 8000",
    "Smoothed, but not across edges": "iterate smooth.tif -o even.tif --rule-file even.txt",
}
FRONT = "eikonal speed.npy -o times.npy --source 30,450 --path-from 460,30 --path path.csv"
CONTOURS = 28

# A pixel takes the mean of its neighbours, unless they differ much. Small moves are left out.
EVEN_OUT = """
mean = (u + u[-1,0] + u[1,0] + u[0,-1] + u[0,1]) / 5;
slope = abs(u[-1,0] - u[1,0]) + abs(u[0,-1] - u[0,1]);
slope < 600 && abs(mean - u) > 3 ? mean : u
"""


def micrograph() -> NDArray[np.uint16]:
    """Cells with bright spots inside, under uneven light and photon noise."""
    rng = np.random.default_rng(4)
    y, x = np.indices((SIDE, SIDE))
    photons = np.full((SIDE, SIDE), 20.0)
    for place in np.ndindex(4, 4):
        centre = (np.add(place, 0.5) + rng.uniform(-0.15, 0.15, 2)) * SIDE / 4
        radii, angle = rng.uniform(26, 48, 2), rng.uniform(0, np.pi)
        turned = (y - centre[0] + 1j * (x - centre[1])) * np.exp(1j * angle)
        distance = np.hypot(turned.real / radii[0], turned.imag / radii[1])
        photons += rng.uniform(15, 30) * (1 - np.tanh(15 * (distance - 1)))
        for spot in centre + rng.uniform(-0.6, 0.6, (rng.integers(1, 6), 2)) * radii.min():
            photons += 130 * np.exp(-((y - spot[0]) ** 2 + (x - spot[1]) ** 2) / 8)
    light = 0.6 + 0.8 * x / SIDE
    return np.array(100 * rng.poisson(photons * light), np.uint16)


def write_localisations(path: Path, count: int = 60_000, filaments: int = 24) -> None:
    """Molecules along bent filaments, in the form of a ThunderSTORM table."""
    rng = np.random.default_rng(5)
    field = [20 * SIDE, 20 * SIDE, 800]  # nm
    start, bend, end = rng.uniform(0, field, (3, filaments, 3))[
        :, rng.integers(filaments, size=count)
    ]
    way = rng.random((count, 1))
    precision = rng.lognormal(np.log(14), 0.4, (count, 1))
    places = (1 - way) ** 2 * start + 2 * way * (1 - way) * bend + way**2 * end
    table = np.hstack([places + rng.normal(0, precision, places.shape), precision])
    header = '"x [nm]","y [nm]","z [nm]","uncertainty_xy [nm]"'
    np.savetxt(path, table, "%.2f", ",", header=header, comments="")


def fringes() -> NDArray[np.uint16]:
    """Four frames of an interferometer, a quarter period apart, of a tilted and bulging mirror."""
    y, x = np.indices((SIDE, SIDE)) / (SIDE / 2) - 1
    phase = 9 * x + 25 * np.exp(-4 * ((x - 0.2) ** 2 + y**2))
    beam = 800 * np.exp(-1.5 * (x**2 + y**2))
    steps = np.arange(4)[:, None, None] * np.pi / 2
    photons = 20 + beam * (1 + 0.8 * np.cos(steps - phase))
    return np.array(np.random.default_rng(6).poisson(photons), np.uint16)


def twisted_speckle() -> NDArray[np.uint8]:
    """Two frames of a speckled surface, whose middle turns between them."""
    rng = np.random.default_rng(7)
    y, x = np.indices((SIDE, SIDE)) - SIDE / 2
    still = x + 1j * y
    places = np.stack([still, still * np.exp(0.08j * np.exp(-((abs(still) / 160) ** 2)))])
    waves = rng.normal(0, 0.4, (60, 2)) @ [1, 1j]
    pattern = sum(np.cos((places * wave).real + rng.uniform(0, 2 * np.pi)) for wave in waves)
    return np.array(np.clip(128 + 8 * pattern, 0, 255), np.uint8)


def speeds() -> NDArray[np.float32]:
    """A rolling medium, with two walls that the front must go round."""
    y, x = np.indices((SIDE, SIDE))
    speed = 1 + 0.6 * np.sin(x / 37) * np.cos(y / 29)
    speed[300:308, :340] = speed[150:158, 140:] = 0
    return np.array(speed, np.float32)


def contours_and_path(folder: Path) -> Image.Image:
    times = np.load(folder / "times.npy")
    reached = np.isfinite(times)
    share = np.where(reached, times, 0) / times[reached].max()
    level = np.floor(share * CONTOURS)
    colours = np.array([255, 236, 179]) + share[..., None] * np.array([-165, -86, 41])
    for axis in 0, 1:
        colours[np.diff(level, axis=axis, append=level.take([-1], axis)) != 0] = 70
    colours[~reached] = 0
    picture = Image.fromarray(colours.astype(np.uint8))
    path = np.loadtxt(folder / "path.csv", delimiter=",", skiprows=1)
    ImageDraw.Draw(picture).line(path.ravel().tolist(), "red", 3)
    picture.save(folder / "times.png")
    return picture


def with_contrast(pixels: NDArray[Any]) -> Image.Image:
    darkest, brightest = np.percentile(pixels, [0.1, 99.9])
    return Image.fromarray(np.interp(pixels, [darkest, brightest], [0, 255]).astype(np.uint8))


def overview(panels: list[tuple[str, str, Image.Image]]) -> Image.Image:
    width, height = SIDE + MARGIN, SIDE + CAPTION_HEIGHT + MARGIN
    rows = -(-len(panels) // COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * width + MARGIN, rows * height + MARGIN), "white")
    draw = ImageDraw.Draw(sheet)
    for index, (title, detail, picture) in enumerate(panels):
        left, top = MARGIN + index % COLUMNS * width, MARGIN + index // COLUMNS * height
        draw.text((left, top), title, "black", ImageFont.load_default(20))
        draw.text((left, top + 26), detail, "dimgray", ImageFont.load_default(14))
        sheet.paste(picture, (left, top + CAPTION_HEIGHT))
    return sheet


def main(program: Path, folder: Path) -> None:
    def picture_of(name: str) -> Image.Image:
        if name.endswith(".png"):
            return Image.open(folder / name)
        picture = with_contrast(np.asarray(Image.open(folder / name)))
        picture.save((folder / name).with_suffix(".png"))
        return picture

    def run(job: str) -> list[str]:
        print(f"lumik {job}", flush=True)
        arguments = shlex.split(job)
        subprocess.run([program.resolve(), *arguments], cwd=folder, check=True)
        return arguments

    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "speed.npy", speeds())
    (folder / "even.txt").write_text(EVEN_OUT)
    Image.fromarray(micrograph()).save(folder / "cells.tif")
    write_localisations(folder / "locs.csv")
    np.save(folder / "fringes.npy", fringes())
    np.save(folder / "twist.npy", twisted_speckle())
    panels = [("A simulated 16-bit micrograph", "cells.tif", picture_of("cells.tif"))]
    for title, job in JOBS.items():
        arguments = run(job)
        flag = "--overlay" if "--overlay" in arguments else "-o"
        panels.append((title, f"lumik {job}", picture_of(arguments[arguments.index(flag) + 1])))
    run(FRONT)
    detail = f"lumik {FRONT.partition(' --path')[0]} ..."
    panels.append(("Arrival times, and the quickest path", detail, contours_and_path(folder)))
    overview(panels).save(folder / "overview.png")
    print(f"\nThe pictures are in {folder}; start with {folder / 'overview.png'}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
