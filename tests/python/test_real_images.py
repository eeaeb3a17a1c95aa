"""Files from real microscopes, which are kept beside the checkout, not in it."""

from pathlib import Path

import numpy as np
import pytest
import tifffile

import lumik
from reference import (
    assert_close,
    assert_same,
    linear,
    morphology,
    ranked,
)

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "data" / "images"


def read(name):
    if not FOLDER.is_dir():
        pytest.skip(f"{FOLDER} is absent")
    return tifffile.imread(FOLDER / name)


@pytest.fixture(
    params=[
        "cells_bbbc022_3ch_u16.tif",
        "chromosomes_zstack_u8.tif",
        "nuclei_human_u8.tif",
        "marmousi2_vp_20m_f32.tif",
    ]
)
def image(request):
    return read(request.param)


def test_blur(backend, image):
    assert_close(backend.run("gaussian", image, 2), linear("gaussian", image, 2), image)


def test_background_removal(backend, image):
    exact = morphology("white_tophat", image, lumik.disk(4))
    assert_same(backend.run("white_tophat", image, lumik.disk(4)), exact.astype(image.dtype))


def test_despeckling(backend, image):
    assert_same(backend.run("median", image, lumik.disk(2)), ranked(image, lumik.disk(2)))


@pytest.mark.parametrize(
    "name", ["beads_zstack_u8.tif", "chromosomes_zstack_u8.tif", "cell_migration_timelapse_u16.tif"]
)
def test_volumes(backend, name):
    volume, cube, lens = read(name), np.ones((3, 3, 3)), lumik.ellipsoid([1.5, 3, 3])
    blurred = backend.run("gaussian", volume, [1, 2, 2])
    assert_close(blurred, linear("gaussian", volume, [1, 2, 2]), volume)
    steps = [lumik.Step(lumik.median, cube), lumik.Step(lumik.white_tophat, lens)]
    exact = morphology("white_tophat", ranked(volume, cube), lens)
    assert_same(backend.run("chain", volume, steps), exact.astype(volume.dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_travel_times_through_marmousi(backend, dtype):
    times = backend.run("eikonal", read("marmousi2_vp_20m_f32.tif"), [(0, 425)], 20, dtype=dtype)
    corners = times[0, 0], times[175, 425], times[175, 850]
    assert corners == pytest.approx(
        (3.952178, 1.465092, 3.030721), 1e-5 if dtype == "float32" else 4e-7
    )
