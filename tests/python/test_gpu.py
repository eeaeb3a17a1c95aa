"""Streams, devices and pinned memory."""

import contextlib
import gc

import numpy as np
import pytest

import lumik
from backends import backend_named, require_gpu
from reference import (
    assert_same,
    morphology,
    random_image,
    random_kernel,
)

PIXELS = random_image((300, 400), "float32")
DISK = lumik.disk(3)
DILATED = morphology("dilate", PIXELS, DISK).astype("float32")
DELAY_CYCLES = 100_000_000


@pytest.fixture(params=["cupy", "torch-cuda"])
def on_gpu(request):
    return backend_named(request.param)


@contextlib.contextmanager
def delayed_stream(backend):
    """Make current a stream that the default one does not wait for, and give it slow work."""
    if backend.name == "cupy":
        import cupy

        source = """extern "C" __global__ void spin(long long cycles) {
            for (long long start = clock64(); clock64() - start < cycles;) {}
        }"""
        cupy.cuda.Device().synchronize()
        with cupy.cuda.Stream(non_blocking=True) as stream:
            cupy.RawKernel(source, "spin")((1,), (1,), (np.int64(DELAY_CYCLES),))
            yield
    else:
        import torch

        torch.cuda.synchronize()
        with torch.cuda.stream(stream := torch.cuda.Stream()):
            torch.cuda._sleep(DELAY_CYCLES)
            yield
    stream.synchronize()


def test_work_follows_the_current_stream(on_gpu):
    source, source_footprint = on_gpu.put(PIXELS), on_gpu.put(DISK)
    image, footprint, out, copy = (each * 0 for each in (source, source_footprint, source, source))
    # A first call may synchronise as it loads code and allocates, which would hide a wrong stream.
    lumik.dilate(image, DISK, out=out)
    copy[...] = out
    with delayed_stream(on_gpu):
        image[...] = source
        lumik.dilate(image, DISK, out=out)
        copy[...] = out
    assert_same(on_gpu.get(copy), DILATED)

    with delayed_stream(on_gpu):
        footprint[...] = source_footprint
        result = lumik.dilate(source, footprint)
    assert_same(on_gpu.get(result), DILATED)


def test_a_kernel_may_change_once_the_call_returns(on_gpu):
    image, kernel = on_gpu.put(PIXELS), random_kernel((9, 9))
    expected = on_gpu.get(lumik.correlate(image, kernel))
    with delayed_stream(on_gpu):
        first = lumik.correlate(image, kernel)
        kernel *= 2
        second = lumik.correlate(image, kernel)
    assert_same(on_gpu.get(first), expected)
    assert_same(on_gpu.get(second), 2 * expected)


def test_device_choices_for_data_on_the_gpu(on_gpu):
    image = on_gpu.put(PIXELS)
    for device in "cuda", "auto":
        assert_same(on_gpu.get(lumik.dilate(image, DISK, device=device)), DILATED)
    with pytest.raises(ValueError, match="GPU"):
        lumik.dilate(image, DISK, device="cpu")


def test_host_and_gpu_arrays_in_one_call(on_gpu):
    assert_same(lumik.dilate(on_gpu.put(PIXELS), DISK, out=np.empty_like(PIXELS)), DILATED)
    out = on_gpu.put(np.zeros_like(PIXELS))
    assert_same(on_gpu.get(lumik.dilate(PIXELS, DISK, out=out)), DILATED)
    assert_same(lumik.dilate(PIXELS, on_gpu.put(DISK)), DILATED)


def test_cupy_and_torch_mix_only_on_one_stream():
    cupy, torch = backend_named("cupy"), backend_named("torch-cuda")
    image, out = cupy.put(PIXELS), torch.put(np.zeros_like(PIXELS))
    assert_same(torch.get(lumik.dilate(image, DISK, out=out)), DILATED)
    with delayed_stream(cupy), pytest.raises(ValueError, match="streams differ"):
        lumik.dilate(image, DISK, out=out)


def test_managed_memory():
    backend_named("cupy")
    import cupy

    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        assert_same(lumik.dilate(cupy.array(PIXELS), DISK).get(), DILATED)


def test_work_runs_on_the_gpu_of_its_arrays():
    backend_named("cupy")
    import cupy

    if cupy.cuda.runtime.getDeviceCount() < 2:
        pytest.skip("needs two GPUs")
    with cupy.cuda.Device(1):
        image = cupy.array(PIXELS)
    result = lumik.dilate(image, DISK)
    assert (result.device.id, cupy.cuda.Device().id) == (1, 0)
    assert_same(result.get(), DILATED)
    with pytest.raises(ValueError, match="out is on GPU 0 but image is on GPU 1"):
        lumik.dilate(image, DISK, out=cupy.array(PIXELS))


@pytest.mark.parametrize("device", [None, "cuda", "auto"])
def test_pinned_arrays(device):
    require_gpu()
    image, out = lumik.pinned_empty((2, *PIXELS.shape), "float32")
    gc.collect()  # the views alone keep the memory
    image[...] = PIXELS
    assert_same(lumik.dilate(image, DISK, out=out, device=device), DILATED)
    assert lumik.pinned_empty((0, 3), "uint16").shape == (0, 3)
