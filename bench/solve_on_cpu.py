"""The solvers' peers on the CPU: scikit-fmm, DIPlib, ITK, and Numba for a rule."""

from typing import Any

import numba
import numpy as np

from backend import Calls
from solve_cases import DIFFUSION_STEPS, SolveCase, marching


def _step(before: Any, after: Any, cost: Any, diffuses: bool) -> int:
    """Both images have a margin of one pixel."""
    changes = 0
    for y in numba.prange(cost.shape[0]):
        above, row, below, costs, out = (
            before[y],
            before[y + 1],
            before[y + 2],
            cost[y],
            after[y + 1],
        )
        for x in range(cost.shape[1]):
            u, up, down, left, right = row[x + 1], above[x + 1], below[x + 1], row[x], row[x + 2]
            if diffuses:
                out[x + 1] = u + costs[x] * (up + down + left + right - np.float32(4) * u)
            else:
                out[x + 1] = min(u, costs[x] + min(up, down, left, right))
            changes += out[x + 1] != u
        out[0], out[-1] = out[1], out[-2]
    for x in range(after.shape[1]):
        after[0, x], after[-1, x] = after[1, x], after[-2, x]
    return changes


_step_on_all_cores = numba.njit(parallel=True)(_step)


def step_until_stable(start: Any, cost: Any, diffuses: bool) -> Any:
    before = np.pad(start, 1, "edge")
    after = before.copy()
    for _ in range(DIFFUSION_STEPS if diffuses else start.size):
        if not _step_on_all_cores(before, after, cost, diffuses):
            break
        before, after = after, before
    return before[1:-1, 1:-1]


def peers(case: SolveCase, start: Any, steering: Any) -> Calls:
    if case.job == "eikonal":
        return marching(start, steering)
    if case.job != "reconstruct":
        return {"numba": lambda: step_until_stable(start, steering, case.job == "diffusion")}
    import diplib
    import SimpleITK

    images = [SimpleITK.GetImageFromArray(each) for each in (start, steering)]
    return {
        "itk": lambda: SimpleITK.GetArrayFromImage(
            SimpleITK.ReconstructionByDilation(*images, True)
        ),
        "diplib": lambda: np.asarray(
            diplib.MorphologicalReconstruction(
                diplib.Image(start, None), diplib.Image(steering, None), 0
            )
        ),
    }
