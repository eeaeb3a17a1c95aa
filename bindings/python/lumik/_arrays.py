"""What the extension needs to know about each array library.

CuPy and PyTorch are looked up among the loaded modules, never imported.
"""

import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._lazy import is_lazy

PIXEL_TYPES = ("bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64")


class NumPy:
    def empty_like(self, array: Any, dtype: Any) -> Any:
        return np.empty(array.shape, array.dtype if dtype is None else dtype)

    def empty(self, beside: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return np.empty(shape, dtype)

    def as_doubles(self, words: Any) -> Any:
        return words.view(np.float64)

    def to_numpy(self, array: Any) -> Any:
        return array

    def restore_bool(self, array: Any) -> None:
        pixels = np.asarray(array).view(np.uint8)
        np.sign(pixels, out=pixels)


class CuPy:
    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy
        self._current_stream = cupy.cuda.get_current_stream

    def export(self, array: Any) -> object:
        # -1 asks for no ordering between streams: the work goes to CuPy's own.
        return array.__dlpack__(stream=-1)

    def stream(self, gpu: int) -> Any:
        return self._current_stream(gpu).ptr

    def empty_like(self, array: Any, dtype: Any) -> Any:
        with array.device:
            return self._cupy.empty(array.shape, array.dtype if dtype is None else dtype)

    def empty(self, beside: Any, shape: tuple[int, ...], dtype: str) -> Any:
        with beside.device:
            return self._cupy.ndarray(shape, dtype)

    def as_doubles(self, words: Any) -> Any:
        return words.view(np.float64)

    def to_numpy(self, array: Any) -> Any:
        return array.get()

    def restore_bool(self, array: Any) -> None:
        with array.device:
            pixels = array.view(np.uint8)
            self._cupy.minimum(pixels, np.uint8(1), out=pixels)


class Torch:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        # Unlike Tensor.__dlpack__, this is written in C and takes tensors of any GPU.
        self._to_dlpack = torch.to_dlpack

    def export(self, array: Any) -> object:
        if array.requires_grad:
            raise ValueError("lumik computes no gradients; pass tensor.detach()")
        if array.is_neg():
            raise ValueError("the tensor is negated lazily; pass tensor.resolve_neg()")
        return self._to_dlpack(array)

    def stream(self, gpu: int) -> Any:
        # As Triton does: torch.cuda.current_stream() takes microseconds to wrap this number.
        return self._torch._C._cuda_getCurrentRawStream(gpu)

    def empty_like(self, array: Any, dtype: Any) -> Any:
        if dtype is not None and not isinstance(dtype, self._torch.dtype):
            name = np.dtype(dtype).name
            dtype = getattr(self._torch, name, None) or refuse_type(name, "dtype")
        return array.new_empty(array.shape, dtype=dtype)

    def empty(self, beside: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return beside.new_empty(shape, dtype=getattr(self._torch, dtype))

    def as_doubles(self, words: Any) -> Any:
        return words.view(self._torch.float64)

    def to_numpy(self, array: Any) -> Any:
        # NumPy lacks some of the narrow float types.
        return (array.double() if array.is_floating_point() else array).numpy(force=True)

    def restore_bool(self, array: Any) -> None:
        array.view(self._torch.uint8).clamp_(max=1)


Library = NumPy | CuPy | Torch
NUMPY = NumPy()


def find_library(kind: type) -> Library | None:
    if issubclass(kind, np.ndarray):
        return NUMPY
    if (cupy := sys.modules.get("cupy")) and issubclass(kind, cupy.ndarray):
        return CuPy(cupy)
    if (torch := sys.modules.get("torch")) and issubclass(kind, torch.Tensor):
        return Torch(torch)
    return None


class Libraries(dict[type, Library | None]):
    """The library of each type met so far. Read for every array, where functools.cache is slow."""

    def __missing__(self, kind: type) -> Library | None:
        return self.setdefault(kind, find_library(kind))


LIBRARIES = Libraries()


def refuse_type(dtype: object, name: str) -> NoReturn:
    raise TypeError(f"{name}: {dtype} is not a pixel type; use one of {', '.join(PIXEL_TYPES)}")


def type_name(dtype: Any) -> str:
    """Of a pixel type as NumPy or PyTorch gives it."""
    is_torch = hasattr(dtype, "is_floating_point")
    name = str(dtype).removeprefix("torch.") if is_torch else np.dtype(dtype).name
    return name if name in PIXEL_TYPES else refuse_type(name, "dtype")


def refuse(array: Any, name: str) -> NoReturn:
    """Say why lumik cannot use this object's memory."""
    kind = type(array)
    if is_lazy(array):
        raise TypeError(
            f"{name} is lazy, but only filters, demodulate and render work chunk by chunk: what is "
            "not local would show seams. Compute it, or use map_blocks on chunks of whole problems"
        )
    if LIBRARIES[kind] is None:
        raise TypeError(f"{name} must be a NumPy, CuPy or PyTorch array, not {kind.__name__}")
    if isinstance(array, np.ndarray) and not array.dtype.isnative:
        raise TypeError(f"{name}: {array.dtype} is not in this machine's byte order")
    refuse_type(array.dtype, name)


def convert_image(array: Any, name: str) -> NDArray[Any]:
    """Copy an image of the other byte order, as mapped from FITS or ImageJ files."""
    if isinstance(array, np.ndarray) and not array.dtype.isnative:
        native = array.dtype.newbyteorder("=")
        if native.name not in PIXEL_TYPES:
            refuse_type(native, name)
        return array.astype(native)
    refuse(array, name)


def convert_numbers(numbers: Any, name: str) -> NDArray[np.float64]:
    """Bring a kernel, footprint, column or list of sigmas to the host as float64."""
    kind = type(numbers)
    library = LIBRARIES[kind]
    try:
        array = np.asarray(library.to_numpy(numbers) if library else numbers)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array of numbers") from error
    if array.dtype.kind not in "biuf":
        found = array.dtype if library or array.ndim else kind.__name__
        raise TypeError(f"{name} must hold real numbers, not {found}")
    return array.astype(np.float64, order="C")


def layout_of(shape: int | Sequence[int], dtype: DTypeLike) -> NDArray[Any]:
    """An array that has a checked shape and pixel type, and takes no memory."""
    dtype = np.dtype(dtype)
    if dtype.name not in PIXEL_TYPES:
        refuse_type(dtype, "dtype")
    return np.broadcast_to(np.empty((), dtype.newbyteorder("=")), shape)


class OwnedBytes:
    def __init__(self, address: int, size: int, owner: object) -> None:
        self._owner = owner
        self.__array_interface__ = {
            "version": 3,
            "shape": (size,),
            "typestr": "|u1",
            "data": (address, False),
        }


def bytes_at(address: int, size: int, owner: object) -> NDArray[np.uint8]:
    """The array, and every view of it, keeps `owner` alive."""
    return np.asarray(OwnedBytes(address, size, owner))
