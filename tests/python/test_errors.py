"""Bad arguments raise, and the message names the argument."""

import numpy as np
import pytest

import lumik
from backends import has_gpu

IMAGE = np.zeros((8, 9), np.uint16)
BOX = np.ones((3, 3))


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


BAD_VALUES = {
    "border.*edge": lambda: lumik.dilate(IMAGE, BOX, "edge"),
    "border.*ignore": lambda: lumik.correlate(IMAGE, BOX, "ignore"),
    "device.*gpu": lambda: lumik.dilate(IMAGE, BOX, device="gpu"),
    "threads.*-1": lambda: lumik.dilate(IMAGE, BOX, threads=-1),
    "threads is too large": lambda: lumik.dilate(IMAGE, BOX, threads=2**70),
    "sigma.*-1": lambda: lumik.gaussian(IMAGE, -1),
    "sigma.*nan": lambda: lumik.gaussian(IMAGE, (1, np.nan)),
    "sigma": lambda: lumik.gaussian(IMAGE, []),
    "sigma.*ax": lambda: lumik.gaussian(IMAGE, [[1, 1]]),
    "kernel.*(inf|finite)": lambda: lumik.correlate(IMAGE, [1, np.inf]),
    "kernel must be a rectangular": lambda: lumik.correlate(IMAGE, [[1, 2], [3]]),
    "kernel": lambda: lumik.correlate(IMAGE[0], BOX),
    "footprint": lambda: lumik.erode(IMAGE, np.zeros((3, 3))),
    "footprint.*": lambda: lumik.erode(IMAGE),
    "structure": lambda: lumik.erode(IMAGE, BOX, structure=np.ones((2, 2))),
    "image.*6": lambda: lumik.erode(np.zeros((2,) * 6, np.uint8), BOX),
    "image.*0": lambda: lumik.erode(np.zeros((), np.uint8), [1]),
    "out.*shape": lambda: lumik.erode(IMAGE, BOX, out=IMAGE.T.copy()),
    "out is read-only": lambda: lumik.erode(IMAGE, BOX, out=read_only(IMAGE)),
    "out or dtype": lambda: lumik.erode(IMAGE, BOX, out=IMAGE.copy(), dtype="uint8"),
    "radius.*-1": lambda: lumik.disk(-1),
    "radius": lambda: lumik.ball(1e9),
}

BAD_TYPES = {
    "image must be a NumPy, CuPy or PyTorch array, not list": lambda: lumik.gaussian([[1.0]], 1),
    "image must be .*, not NoneType": lambda: lumik.gaussian(None, 1),
    "image: datetime64": lambda: lumik.gaussian(np.zeros((2, 2), "datetime64[s]"), 1),
    "image: object": lambda: lumik.gaussian(np.zeros((2, 2), object), 1),
    "image: int64": lambda: lumik.gaussian(np.zeros((2, 2), np.dtype("int64").newbyteorder()), 1),
    "out must be .*, not list": lambda: lumik.gaussian(IMAGE, 1, out=[]),
    "out: .* byte order": lambda: lumik.gaussian(
        IMAGE, 1, out=IMAGE.astype(IMAGE.dtype.newbyteorder())
    ),
    "kernel must hold real numbers, not complex128": lambda: lumik.correlate(IMAGE, [1j]),
    "kernel must hold real numbers, not NoneType": lambda: lumik.correlate(IMAGE, None),
    "sigma must hold real numbers, not str": lambda: lumik.gaussian(IMAGE, "2"),
    "border must be a string, not int": lambda: lumik.gaussian(IMAGE, 1, 3),
    "constant must be a number, not str": lambda: lumik.gaussian(IMAGE, 1, constant="0"),
    "threads must be an integer, not float": lambda: lumik.gaussian(IMAGE, 1, threads=1.5),
}


@pytest.mark.parametrize("message", BAD_VALUES)
def test_bad_value(message):
    with pytest.raises(ValueError, match=message):
        BAD_VALUES[message]()


@pytest.mark.parametrize("message", BAD_TYPES)
def test_bad_type(message):
    with pytest.raises(TypeError, match=message):
        BAD_TYPES[message]()


@pytest.mark.parametrize("dtype", ["int64", "float16", "complex64"])
def test_unsupported_pixel_type(backend, dtype):
    good, bad = backend.put(IMAGE), backend.put(IMAGE.astype(dtype))
    allowed = f"{dtype} is not a pixel type; .*uint16.*float32"
    with pytest.raises(TypeError, match=f"image: .*{allowed}"):
        backend.call("dilate", bad, BOX)
    with pytest.raises(TypeError, match=f"out: .*{allowed}"):
        backend.call("dilate", good, BOX, out=bad)
    with pytest.raises(TypeError, match=f"dtype: .*{allowed}"):
        backend.call("dilate", good, BOX, dtype=dtype)


def test_out_whose_pixels_share_memory_is_refused():
    out = np.lib.stride_tricks.as_strided(IMAGE.copy(), strides=(0, 2))
    with pytest.raises(ValueError, match="out"):
        lumik.dilate(IMAGE, BOX, out=out)


def test_cuda_without_a_gpu_is_an_error_but_auto_is_not():
    if has_gpu():
        pytest.skip("there is a GPU")
    with pytest.raises(RuntimeError, match=r"GPU|CUDA"):
        lumik.dilate(IMAGE, BOX, device="cuda")
    with pytest.raises(RuntimeError, match=r"GPU|CUDA"):
        lumik.pinned_empty(8, "uint8")
    assert not lumik.dilate(IMAGE, BOX, device="auto").any()
