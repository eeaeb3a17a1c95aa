"""Commands give on a GPU the bytes that they give on the CPU."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal


@pytest.fixture(autouse=True)
def require_gpu(lumik):
    if "cuda: none" in lumik.succeeds("devices"):
        pytest.skip("lumik has no GPU here")


def result_on(lumik, device, words):
    lumik.succeeds(*words.split(), "in.npy", "-o", "out.npy", "--device", device)
    return np.load("out.npy")


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((40, 512, 512), "median --box 3 --then white-tophat --disk 4"),
        ((30, 200, 300), "median --ball 1 --then closing --ball 3 --border wrap --gpu-memory 2"),
        ((200, 300), "h-maxima --height 2000"),
        ((200, 300), "eikonal --source 5,7"),
        ((200, 300), "iterate --rule max(u,u[0,-1])"),
    ],
)
def test_the_gpu_gives_the_bytes_of_the_cpu(lumik, noise, shape, words):
    np.save("in.npy", noise(shape))
    expected = result_on(lumik, "cpu", words)
    assert_array_equal(result_on(lumik, "cuda", words), expected, strict=True)
