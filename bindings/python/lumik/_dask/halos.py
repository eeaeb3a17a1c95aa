"""Runs a function on each chunk of an array, together with the pixels within its reach.

Dask's map_overlap makes a task for each neighbour of each chunk: 26 in a volume. This makes two a
chunk: one cuts its faces for the neighbours, and one works.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.highlevelgraph import HighLevelGraph

BEFORE, OWN, AFTER = -1, 0, 1


class Span(NamedTuple):
    """Along one axis: all of the own chunk, the end of one before it, or the start of one after."""

    chunk: int
    side: int
    length: int


def part(side: int, length: int) -> slice:
    return slice(-length, None) if side == BEFORE else slice(length)


def spans_around(own: int, lengths: Sequence[int], reach: int, wraps: bool) -> list[Span]:
    """They are in the array's order, even where they wrap. So the array's edges are theirs too, and
    each step of a chain applies its own border. Any gap between them is out of reach."""
    spans, others = [Span(own, OWN, lengths[own])], sum(lengths) - lengths[own]
    for side in BEFORE, AFTER:
        chunk, wanted = own + side, min(reach, others)
        while wanted and (wraps or 0 <= chunk < len(lengths)):
            if length := min(wanted, lengths[chunk % len(lengths)]):
                spans.append(Span(chunk % len(lengths), side, length))
            chunk, wanted, others = chunk + side, wanted - length, others - length
    return sorted(spans, key=lambda span: (span.chunk, -span.side))


def places(spans: Sequence[Span]) -> Iterator[slice]:
    ends = itertools.accumulate((span.length for span in spans), initial=0)
    return itertools.starmap(slice, itertools.pairwise(ends))


def cut_faces(reach: Sequence[int], chunk: Any) -> dict[tuple[int, int], Any]:
    return {
        (axis, side): chunk[(slice(None),) * axis + (part(side, depth),)].copy()
        for axis, depth in enumerate(reach)
        for side in (BEFORE, AFTER)
        if depth
    }


def work(
    function: Callable[[Any], Any], axes: Sequence[Sequence[Span]], sources: Sequence[Any]
) -> Any:
    """`sources` has the own chunk, or a neighbour's faces, for each combination of spans."""
    if len(sources) == 1:
        return function(sources[0])
    pieces, targets = [], list(itertools.product(*map(places, axes)))
    for spans, source, target in zip(itertools.product(*axes), sources, targets, strict=True):
        face = next(((axis, span.side) for axis, span in enumerate(spans) if span.side), None)
        if face is None:
            own, interior = source, target
        pieces.append(
            (source[face] if face else source)[tuple(part(s.side, s.length) for s in spans)]
        )
    whole = np.empty_like(own, shape=[place.stop for place in targets[-1]], order="C")
    for target, piece in zip(targets, pieces, strict=True):
        whole[target] = piece
    # A view would keep its halo in memory, unknown to Dask, and Zarr writes views slowly.
    return function(whole)[interior].copy()


def map_with_halos(
    label: str,
    function: Callable[[Any], Any],
    array: Any,
    reach: Sequence[int],
    wraps: bool,
    dtype: Any,
) -> Any:
    """The result has the array's chunks. `reach` has a number for each axis."""
    token = tokenize(function, array, reach, wraps)
    name, faces = f"{label}-{token}", f"faces-{token}"
    reach = [depth if count > 1 else 0 for depth, count in zip(reach, array.numblocks, strict=True)]
    spans_by_axis = [
        [spans_around(own, lengths, depth, wraps) for own in range(len(lengths))]
        for lengths, depth in zip(array.chunks, reach, strict=True)
    ]
    cut = partial(cut_faces, reach)
    tasks: dict[Any, Any] = {}
    for index, axes in zip(
        np.ndindex(array.numblocks), itertools.product(*spans_by_axis), strict=True
    ):
        chunks = itertools.product(*([span.chunk for span in spans] for spans in axes))
        sources = [(array.name if chunk == index else faces, *chunk) for chunk in chunks]
        tasks[faces, *index] = cut, (array.name, *index)
        tasks[name, *index] = partial(work, function, axes), sources
    graph = HighLevelGraph.from_collections(name, tasks, dependencies=[array])
    return da.Array(graph, name, array.chunks, meta=da.utils.meta_from_array(array, dtype=dtype))
