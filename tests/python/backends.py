"""The kinds of array and device that each test runs on."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest

import lumik

NAMES = ["numpy", "numpy-to-cuda", "cupy", "torch-cpu", "torch-cuda"]


@dataclass(frozen=True)
class Backend:
    name: str
    put: Callable[[np.ndarray], Any]  # a copy, as this kind of array
    get: Callable[[Any], np.ndarray]
    device: str | None = None

    def call(self, operation, image, *arguments, **options):
        """Run an operation on an array of this kind."""
        return getattr(lumik, operation)(image, *arguments, device=self.device, **options)

    def run(self, operation, pixels, *arguments, **options):
        """Run an operation from NumPy to NumPy, by way of this kind of array."""
        image = self.put(pixels)
        result = self.call(operation, image, *arguments, **options)
        assert type(result) is type(image)
        return self.get(result)


@functools.cache
def has_gpu():
    return any(device.kind == "cuda" for device in lumik.devices())


def require_gpu():
    if not has_gpu():
        pytest.skip("lumik has no GPU here")


def backend_named(name):
    """Skips the test if the back end is missing."""
    if name not in ("numpy", "torch-cpu"):
        require_gpu()
    if name.startswith("numpy"):
        return Backend(name, np.array, np.asarray, None if name == "numpy" else "cuda")
    if name == "cupy":
        cupy = pytest.importorskip("cupy")
        return Backend(name, cupy.array, cupy.asnumpy)
    torch = pytest.importorskip("torch")
    place = name.removeprefix("torch-")
    if place == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU here")
    return Backend(
        name,
        lambda pixels: torch.from_numpy(np.array(pixels)).to(place),
        lambda tensor: tensor.cpu().numpy(),
    )
