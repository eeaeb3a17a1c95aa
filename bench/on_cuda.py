"""The GPU, with the data already on it. Needs CuPy; NPP and PyTorch's cuDNN join where found."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import cupy
from cupyx.scipy import ndimage

import npp
from backend import Filter
from cases import Case
from ndimage_peer import ndimage_peer

SIDE = 8192

upload = cupy.asarray
synchronize = cupy.cuda.runtime.deviceSynchronize


def copiers(size: int) -> list[Callable[[], object]]:
    source, target = cupy.ones((2, size), cupy.uint8)
    copy, direction = cupy.cuda.runtime.memcpyAsync, cupy.cuda.runtime.memcpyDeviceToDevice
    return [lambda: copy(target.data.ptr, source.data.ptr, size, direction, 0)]


def _cudnn(case: Case) -> Filter:
    import torch

    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False  # it keeps only 10 bits of each pixel
    functional = torch.nn.functional
    weights = torch.tensor(case.argument, device="cuda")[None, None]
    margins = [len(case.argument) // 2] * 4

    def run(image: Any, out: Any) -> Any:
        padded = functional.pad(torch.from_dlpack(image)[None, None], margins, "replicate")
        return cupy.from_dlpack(functional.conv2d(padded, weights)[0, 0])

    return run


def peers(case: Case) -> dict[str, Filter]:
    found = {"cupy": ndimage_peer(case, ndimage, upload)}
    if case.border == "nearest" and len(case.shape or ()) <= 2:
        if npp_filter := npp.peer(case, max(case.shape or (SIDE,))):
            found["npp"] = npp_filter
        if (case.operation, case.dtype) == ("correlate", "float32") and find_spec("torch"):
            found["cudnn"] = _cudnn(case)
    return found
