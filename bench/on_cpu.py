"""The CPU. The peer is OpenCV, or DIPlib, SimpleITK or SciPy where it cannot do the job."""

from collections.abc import Callable
from typing import Any

import cv2
import numba
import numpy as np
from scipy import ndimage

import toolkits
from backend import Filter
from cases import Case
from ndimage_peer import ndimage_peer, plane_by_plane

SIDE = 4096


def upload(array: Any) -> Any:
    return array


def synchronize() -> None:
    pass


def _copy_words(source: Any, target: Any) -> None:
    for i in numba.prange(source.size):
        target[i] = source[i]


_copy_on_all_cores = numba.njit(parallel=True)(_copy_words)


def copiers(size: int) -> list[Callable[[], object]]:
    source, target = np.ones((2, size // 8), np.uint64)
    return [lambda: _copy_on_all_cores(source, target), lambda: np.copyto(target, source)]


def _opencv(case: Case) -> Filter:
    argument = case.argument
    border: dict[str, Any] = {
        "nearest": {"borderType": cv2.BORDER_REPLICATE},
        "reflect": {"borderType": cv2.BORDER_REFLECT},
        "constant": {"borderType": cv2.BORDER_CONSTANT},
        "ignore": {},
    }[case.border]
    if case.operation == "gaussian":
        size = (8 * argument + 1,) * 2
        return lambda image, out: cv2.GaussianBlur(image, size, argument, out, **border)
    if case.operation == "median":
        return lambda image, out: cv2.medianBlur(image, len(argument), out)
    if case.operation == "mean" and argument.all():
        return lambda image, out: cv2.blur(image, argument.shape, out, **border)
    if case.operation in ("correlate", "mean"):
        kernel = argument if case.operation == "correlate" else argument / argument.sum()
        return lambda image, out: cv2.filter2D(image, -1, kernel, out, **border)
    code = {
        "erode": cv2.MORPH_ERODE,
        "dilate": cv2.MORPH_DILATE,
        "opening": cv2.MORPH_OPEN,
        "white_tophat": cv2.MORPH_TOPHAT,
        "morphological_gradient": cv2.MORPH_GRADIENT,
    }[case.operation]
    return lambda image, out: cv2.morphologyEx(image, code, argument, out, **border)


def _opencv_has_median(case: Case) -> bool:
    return bool(case.argument.all()) and (case.dtype == "uint8" or len(case.argument) <= 5)


def peers(case: Case) -> dict[str, Filter]:
    if case.is_3d or (case.operation == "median" and not _opencv_has_median(case)):
        return toolkits.peers(case)
    if case.border == "wrap" or case.structure is not None:
        return {"scipy": ndimage_peer(case, ndimage, upload)}
    opencv = plane_by_plane(_opencv(case))

    def with_ipp(use: bool) -> Filter:
        def run(image: Any, out: Any) -> Any:
            cv2.ipp.setUseIPP(use)
            return opencv(image, out)

        return run

    # Intel's IPP makes some filters faster and others slower.
    return {"opencv": with_ipp(False), "opencv-ipp": with_ipp(True)}
