"""Chains, tiles, and the choice of a device."""

import numpy as np
import pytest

import lumik
from backends import has_gpu, require_gpu
from lumik import Step
from reference import assert_close, assert_same, linear, morphology, random_image, ranked

STACK = random_image((5, 60, 90), "uint16")
BOX = np.ones((3, 3))
STEPS = [
    Step(lumik.median, BOX),
    Step(lumik.white_tophat, lumik.ball(2), border="wrap"),
    Step(lumik.gaussian, 1.5, dtype="float32"),
    Step(lumik.percentile, percent=25, footprint=[1, 1, 1, 1]),
]


def test_against_scipy(backend):
    tophat = morphology("white_tophat", ranked(STACK, BOX), lumik.ball(2), "wrap")
    result = backend.run("chain", STACK, STEPS)
    assert result.dtype == "float32"
    assert_close(result, ranked(linear("gaussian", tophat, 1.5), np.ones(4), 25), STACK)


def test_each_step_rounds_to_its_type(backend):
    steps = [Step(lumik.correlate, [0.5]), Step(lumik.correlate, [2])]
    assert backend.run("chain", np.uint8([1, 3, 200]), steps).tolist() == [2, 4, 200]
    steps[0] = Step(lumik.correlate, [0.5], dtype="float32")
    result = backend.run("chain", np.uint8([1, 3, 200]), steps, dtype="uint8")
    assert_same(result, np.uint8([1, 3, 200]))


def test_in_place(backend):
    image = backend.put(STACK)
    backend.call("chain", image, STEPS[:2], out=image)
    assert_same(backend.get(image), lumik.chain(STACK, STEPS[:2]))


@pytest.mark.parametrize(
    ("make_steps", "error", "message"),
    [
        (list, ValueError, "0 steps"),
        (lambda: STEPS * 5, ValueError, "20 steps"),
        (lambda: [lumik.median], TypeError, "lumik.Step"),
        (lambda: [Step(np.abs)], TypeError, "lumik's filters"),
        (lambda: [Step(lumik.fill_holes)], ValueError, "fill_holes"),
        (lambda: [Step(lumik.median)], TypeError, "footprint"),
        (lambda: [Step(lumik.median, BOX, device="cpu")], TypeError, "belongs to the chain"),
        (lambda: [STEPS[0], Step(lumik.gaussian, -1)], ValueError, "step 2: sigma"),
        (lambda: [STEPS[0], Step(lumik.erode, BOX, "edge")], ValueError, "edge"),
    ],
)
def test_bad_steps(make_steps, error, message):
    with pytest.raises(error, match=message):
        lumik.chain(STACK, make_steps())


def test_tiles_give_the_same_result():
    require_gpu()
    volume = random_image((30, 300, 400), "uint16")
    whole = lumik.chain(volume, STEPS, device="cuda")
    try:
        lumik.set_gpu_memory(volume.nbytes // 2)
        assert_same(lumik.chain(volume, STEPS, device="cuda"), whole)
        lumik.set_gpu_memory(1000)
        with pytest.raises(MemoryError, match="limit"):
            lumik.chain(volume, STEPS, device="cuda")
    finally:
        lumik.set_gpu_memory(None)


def test_auto_says_why():
    lumik.dilate(STACK[0], BOX, device="auto")
    assert lumik.last_device().device == "cpu"
    assert "ms on the CPU" in lumik.last_device().reason
    lumik.dilate(STACK[0], BOX)
    assert lumik.last_device() == lumik.DeviceChoice("cpu", "the data is there")


def test_auto_takes_long_work_to_a_gpu_if_there_is_one():
    lumik.correlate(
        random_image((1500, 1500), "float64"),
        random_image((61, 61), "f8"),
        device="auto",
        threads=1,
    )
    assert lumik.last_device().device == ("cuda" if has_gpu() else "cpu")
