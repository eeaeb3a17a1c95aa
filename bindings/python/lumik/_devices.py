"""The processors that lumik can use, and host memory that suits a GPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arrays import PIXEL_TYPES, refuse_type


@dataclass(frozen=True)
class Cpu:
    """The host. `isa` is the instruction set in use, and `threads` the default thread count."""

    kind: ClassVar[Literal["cpu"]] = "cpu"
    isa: str
    threads: int


@dataclass(frozen=True)
class Gpu:
    """A CUDA device. `memory` is in bytes, and `compute_capability` is 90 for 9.0."""

    kind: ClassVar[Literal["cuda"]] = "cuda"
    index: int
    name: str
    memory: int
    multiprocessors: int
    compute_capability: int


def devices() -> list[Cpu | Gpu]:
    """List the CPU, then each GPU. Where there is no GPU, `device="cuda"` raises the reason."""
    return [Cpu(*_core.describe_cpu()), *(Gpu(*fields) for fields in _core.describe_gpus())]


class _PinnedBytes:
    def __init__(self, size: int) -> None:
        self._owner, address = _core.allocate_pinned(max(size, 1))
        self.__array_interface__ = {
            "version": 3,
            "shape": (size,),
            "typestr": "|u1",
            "data": (address, False),
        }


def pinned_empty(shape: int | Sequence[int], dtype: DTypeLike) -> NDArray[Any]:
    """Make an uninitialised NumPy array in page-locked memory. Needs a GPU.

    With `device="cuda"`, it and its views travel to and from the GPU several times faster than
    other host arrays. Allocation is slow, so reuse it.
    """
    dtype = np.dtype(dtype)
    if dtype.name not in PIXEL_TYPES:
        refuse_type(dtype, "dtype")
    layout = np.broadcast_to(np.empty((), dtype), shape)  # checks the shape, and takes no memory
    return np.asarray(_PinnedBytes(layout.nbytes)).view(dtype).reshape(layout.shape)
