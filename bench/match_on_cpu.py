"""The matcher's peer on the CPU: a loop over OpenCV, which correlates by Fourier transform."""

from typing import Any

import cv2
import numpy as np

from backend import Calls
from match_cases import MatchCase, Scene


def peers(case: MatchCase, scene: Scene) -> Calls:
    is_ssd = case.metric == "ssd"
    method = cv2.TM_SQDIFF if is_ssd else cv2.TM_CCOEFF_NORMED
    dtype = "uint8" if case.dtype == "uint8" else "float32"  # it takes no 16-bit images
    templates = [each.astype(dtype) for each in scene.templates]
    windows = scene.windows.tolist()

    def run() -> Any:
        found = []
        for template, (top, left, rows, columns) in zip(templates, windows, strict=True):
            height, width = template.shape
            area = scene.frame[top : top + height + rows - 1, left : left + width + columns - 1]
            scores = cv2.matchTemplate(area.astype(dtype, copy=False), template, method)
            _, _, lowest, highest = cv2.minMaxLoc(scores)
            x, y = lowest if is_ssd else highest
            found.append((top + y, left + x))
        return np.array(found)

    return {"opencv": run}
