from typing import Any, overload

from ._types import Image

version: str
max_render_side: int

@overload
def run(
    operation: str, dtype: object, device: object, threads: object, image: Image, /, *rest: object
) -> Image: ...
@overload
def run(operation: str, dtype: object, device: object, threads: object, /, *values: object) -> Any:
    """Run an operation on one value a parameter, in the order of its C description."""

def ball(radius: float, rank: int, /) -> tuple[bytearray, int]:
    """Return the pixels of a ball, and the length of each of its axes."""

def describe_cpu() -> tuple[str, int]:
    """Return the fields of a `Cpu`."""

def describe_gpus() -> list[tuple[int, str, int, int, int]]:
    """Return the fields of each `Gpu`."""

def allocate_pinned(size: int, /) -> tuple[object, int]:
    """Return the owner of `size` page-locked bytes, and their address."""
