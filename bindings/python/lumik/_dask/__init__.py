"""Task graphs for Dask collections. Each module has a `defer`: see `_lazy.py`."""

import math
from typing import Any

import dask.array as da


def checked_array(array: Any, name: str) -> Any:
    if not isinstance(array, da.Array):
        raise TypeError(f"{name} must be an array, not {type(array).__name__}")
    if math.isnan(array.size):
        raise ValueError(f"{name} has chunks of unknown size; call its compute_chunk_sizes()")
    return array
