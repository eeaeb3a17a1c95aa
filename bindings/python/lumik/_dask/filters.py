"""Filters and chains."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._chain import Step, reach_of
from . import checked_array
from .halos import map_with_halos


def defer(
    function: Callable[..., Any], /, image: Any, threads: int, device: Any = None, **values: Any
) -> Any:
    image = checked_array(image, "image")
    if "steps" in values:
        values["steps"] = tuple(values["steps"])
    # A call without pixels refuses wrong arguments now, and tells the result's type.
    empty = np.empty((0,) * image.ndim, image.dtype.newbyteorder("="))
    dtype = function(empty, threads=threads, **values).dtype
    reach, wraps = reach_of(values.get("steps") or [Step(function, **values)], empty)
    on_chunk = partial(function, device=device, threads=threads, **values)
    return map_with_halos(function.__name__, on_chunk, image, reach, wraps, dtype)
