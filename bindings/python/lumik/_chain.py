"""Several filters as one call."""

import inspect
import struct
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec

from ._arrays import PIXEL_TYPES, type_name
from ._core import run
from ._lazy import lazy_by
from ._types import Device, Image, PixelType

Arguments = ParamSpec("Arguments")
REACH = struct.Struct("8x4q")  # lk_reach


class Step:
    """A filter with its arguments but the image: `Step(lumik.gaussian, 2, dtype="float32")`.

    Its `dtype` is the type of its result, which the later steps keep. `out`, `device` and `threads`
    belong to the whole chain.
    """

    def __init__(
        self,
        function: Callable[Concatenate[Any, Arguments], Any],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        if not getattr(function, "__module__", "").startswith(f"{__package__}."):
            raise TypeError(f"a step must be one of lumik's filters, not {function!r}")
        values = dict(inspect.signature(function).bind(None, *args, **kwargs).arguments)
        values.pop("image", None)
        for name in ("out", "device", "threads"):
            if values.pop(name, None) is not None:
                raise TypeError(f"{name} belongs to the chain, not to a step")
        dtype = values.pop("dtype", None)
        self._dtype = None if dtype is None else type_name(dtype)
        # From uint8 on, the types are in the order of their numbers in C.
        number = max(PIXEL_TYPES.index(self._dtype), 1) if self._dtype else 0
        self._fields = (function.__name__, number, values)


def reach_of(steps: Sequence[Step], like: Any) -> tuple[list[int], bool]:
    """How far a result depends on other pixels, along each axis; and whether across the edges."""
    found = bytearray(REACH.size)
    run("chain_reach", None, None, None, like, tuple(step._fields for step in steps), found)
    *reach, wraps = REACH.unpack(found)
    return ([0] * like.ndim + reach)[-like.ndim :], bool(wraps)


@lazy_by("filters")
def chain(
    image: Image,
    steps: Sequence[Step],
    *,
    out: Image | None = None,
    dtype: PixelType | None = None,
    device: Device | None = None,
    threads: int | None = None,
) -> Image:
    """Apply 1 to 16 filters in order, with the result of calling them one by one.

    With `device="cuda"`, a host array goes to the GPU once and comes back once, in pieces whose
    transfers overlap with the kernels. Between steps, bool counts as uint8.

    The other arguments are those of `correlate`.
    """
    steps = tuple(steps)
    if not all(isinstance(step, Step) for step in steps):
        raise TypeError("steps must be a sequence of lumik.Step")
    if out is None and dtype is None:
        dtype = next((step._dtype for step in reversed(steps) if step._dtype), None)
    return run("chain", dtype, device, threads, image, tuple(step._fields for step in steps), out)
