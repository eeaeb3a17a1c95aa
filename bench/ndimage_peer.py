"""scipy.ndimage as a peer, or CuPy's copy of its interface."""

from collections.abc import Callable
from typing import Any

import numpy as np

from backend import Filter
from cases import Case

SELECTIONS = {
    "median": "median_filter",
    "erode": "grey_erosion",
    "dilate": "grey_dilation",
    "opening": "grey_opening",
    "white_tophat": "white_tophat",
    "morphological_gradient": "morphological_gradient",
}


def ndimage_peer(case: Case, ndimage: Any, upload: Callable[[Any], Any]) -> Filter:
    options: dict[str, Any]
    if case.operation == "gaussian":
        name, options = "gaussian_filter", {"sigma": case.argument}
    elif case.operation == "correlate":
        name, options = "correlate", {"weights": upload(case.argument)}
    elif case.structure is not None:
        name, options = SELECTIONS[case.operation], {"structure": upload(case.structure)}
    elif case.argument.all():
        name, options = (
            SELECTIONS.get(case.operation, "uniform_filter"),
            {"size": case.argument.shape},
        )
    elif case.operation == "mean":
        name, options = "correlate", {"weights": upload(case.argument / case.argument.sum())}
    else:
        name, options = SELECTIONS[case.operation], {"footprint": upload(case.argument)}

    function = getattr(ndimage, name)
    # For a disk or a box, ignoring the outside is the same as repeating the edge.
    options["mode"] = "nearest" if case.border == "ignore" else case.border
    truncates = case.operation not in SELECTIONS and np.dtype(case.dtype).kind != "f"

    def run(image: Any, out: Any) -> Any:
        if truncates:
            out[...] = function(image, output=np.float32, **options) + 0.5
        else:
            function(image, output=out, **options)
        return out

    return run if case.is_3d else plane_by_plane(run)


def plane_by_plane(run: Filter) -> Filter:
    """Extend a 2-D filter that writes to `out` to stacks."""

    def run_all(image: Any, out: Any) -> Any:
        if image.ndim == 2:
            return run(image, out)
        for plane, plane_out in zip(image, out, strict=True):
            run(plane, plane_out)
        return out

    return run_all
