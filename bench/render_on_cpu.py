"""The renderer's peers on the CPU: a plain threaded loop, and Picasso where it is installed."""

import math
from importlib.util import find_spec
from typing import Any

import numba
import numpy as np

from backend import Calls
from render_cases import RenderCase

POINTS = {"scattered": 1_000_000, "filaments": 2_000_000}
MAX_WINDOW = 64


def _weigh(weights: Any, start: int, end: int, centre: float, sigma: float, flux: bool) -> None:
    scale = np.float32(math.sqrt(0.5)) / sigma
    for pixel in range(start, end):
        distance = (np.float32(pixel) - centre) * scale
        if flux:
            half = np.float32(0.5) * scale
            weights[pixel - start] = (math.erf(distance + half) - math.erf(distance - half)) / 2
        else:
            weights[pixel - start] = math.exp(-distance * distance)


weigh = numba.njit(fastmath=True, inline="always")(_weigh)


def _draw_in_bands(columns: Any, out: Any, flux: bool, threads: int) -> Any:
    """Each thread owns a band of rows, and looks at every point."""
    x, y, intensity, sigma = columns
    height, width = out.shape
    for thread in numba.prange(threads):
        start, end = height * thread // threads, height * (thread + 1) // threads
        out[start:end] = 0
        across, down = np.empty(MAX_WINDOW, np.float32), np.empty(MAX_WINDOW, np.float32)
        for i in range(x.size):
            reach = 4.0 * sigma[i] + 0.5 * flux
            top, bottom = (
                max(math.ceil(y[i] - reach), start),
                min(math.floor(y[i] + reach) + 1, end),
            )
            if top >= bottom:
                continue
            left, right = max(math.ceil(x[i] - reach), 0), min(math.floor(x[i] + reach) + 1, width)
            weigh(across, left, right, x[i], sigma[i], flux)
            weigh(down, top, bottom, y[i], sigma[i], flux)
            for row in range(top, bottom):
                pixels, factor = out[row, left:right], intensity[i] * down[row - top]
                for column in range(right - left):
                    pixels[column] += factor * across[column]
    return out


draw_in_bands = numba.njit(parallel=True, fastmath=True)(_draw_in_bands)


def peers(case: RenderCase, columns: list[Any], out: Any) -> Calls:
    flux, threads = case.model == "flux", numba.get_num_threads()
    return {"numba": lambda: draw_in_bands(tuple(columns), out, flux, threads)}


def similar(case: RenderCase, columns: list[Any]) -> Calls:
    """Picasso gives each point a mass of 1, samples it within 3 sigmas, and uses one thread."""
    if not find_spec("picasso"):
        return {}
    import pandas
    from picasso import render

    x, y, _, sigma = columns
    table = pandas.DataFrame({"x": x + 0.5, "y": y + 0.5, "lpx": sigma, "lpy": sigma})
    camera = [{"Width": case.side, "Height": case.side, "Pixelsize": 100}]
    return {
        "picasso": lambda: render.render(table, camera, disp_px_size=100, blur_method="gaussian")[1]
    }
