"""Demodulation, in chunks that each hold a whole cycle."""

from collections.abc import Callable
from functools import partial
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.array.overlap import ensure_minimum_chunksize

from .._core import run
from .._demodulate import Demodulator
from .._demodulation import AVERAGES, Averages, Demodulation
from . import checked_array

MAPS = "dark", "mask", "reference_phase", "reference_modulation"
TIMING = "harmonic", "steps", "frequency"


class LazyDemodulation(Demodulation):
    __slots__ = ("_delayed",)

    def __init__(self, images: Any, outputs: tuple[str, ...], averages: Any) -> None:
        super().__init__(images, outputs, None)
        self._delayed = averages

    @property
    def averages(self) -> Any:
        return super().averages if self._delayed is None else self._delayed


def images_of(function: Callable[..., Any], names: list[str], frames: Any, *maps: Any) -> Any:
    return function(frames, averages=False, **dict(zip(names, maps, strict=True))).images


def averages_of(function: Callable[..., Any], names: list[str], frames: Any, *maps: Any) -> Any:
    """The bytes of the C struct, with an axis of length 1 for each of a frame's."""
    result = function(frames, outputs=(), **dict(zip(names, maps, strict=True)))
    return np.frombuffer(result._averages, np.uint8).reshape(-1, *[1] * (frames.ndim - 1))


def pool(count: int, timing: dict[str, Any], parts: Any) -> Averages:
    demodulator, whole = Demodulator((count,), "float32", **timing), bytearray(AVERAGES.size)
    run("demodulator_pool", None, None, None, demodulator._prepared, parts.T.tobytes(), whole)
    return Averages(*AVERAGES.unpack(whole))


def stacked(frames: Any) -> Any:
    if isinstance(frames, list | tuple):
        if len({frame.dtype for frame in frames}) > 1:
            raise TypeError("frames must all have one type")
        frames = da.stack(frames)
    return checked_array(frames, "frames")


def defer(
    function: Callable[..., Any],
    /,
    frames: Any,
    averages: bool = True,
    device: Any = None,
    **values: Any,
) -> Demodulation:
    frames = stacked(frames)
    shape, own_chunks = frames.shape[1:], frames.chunks[1:]
    if len(shape) > 2:
        raise ValueError(f"a frame has shape {shape}, but may have at most 2 axes")
    maps = {
        name: da.asarray(values.pop(name))
        for name in MAPS
        if np.ndim(given := values.get(name, 0)) and (name == "mask" or np.size(given) != 1)
    }
    for name, each in maps.items():
        if each.shape != shape:
            raise ValueError(f"{name} has shape {each.shape}, but a frame has shape {shape}")

    # A call on one pixel refuses wrong arguments now.
    pixel = np.ones((*frames.shape[:1], *[1] * len(shape)), frames.dtype)
    outputs = function(pixel, **dict.fromkeys(maps, pixel[:1].sum(0)), **values).outputs

    # A map of one pixel would pass for a number, which may not be NaN.
    chunks = list(own_chunks)
    if maps and all(1 in lengths for lengths in chunks):
        chunks = [ensure_minimum_chunksize(min(2, sum(each)), each) for each in chunks]
    axes = "yx"[: len(shape)]
    arrays = [frames.rechunk((-1, *chunks)), f"k{axes}"]
    for each in maps.values():
        arrays += each.rechunk(tuple(chunks)), axes

    def on_chunks(take: Callable[..., Any], length: int, meta: Any, **options: Any) -> Any:
        task = partial(take, partial(function, device=device, **values), list(maps))
        return da.blockwise(
            task, f"k{axes}", *arrays, adjust_chunks={"k": length, **options}, meta=meta
        )

    images = on_chunks(images_of, len(outputs), da.utils.meta_from_array(frames, dtype="float32"))
    meta = np.empty((0,) * frames.ndim, np.uint8)
    parts = on_chunks(averages_of, AVERAGES.size, meta, **dict.fromkeys(axes, 1))
    timing = {name: value for name, value in values.items() if name in TIMING}
    pooled = dask.delayed(partial(pool, len(frames), timing))(parts) if averages else None
    return LazyDemodulation(images.rechunk((-1, *own_chunks)), outputs, pooled)
