"""The renderer's peers on the GPU: atomic additions, with a few threads to a point."""

from functools import partial
from typing import Any

import cupy

from backend import Calls
from render_cases import RenderCase

POINTS = {"scattered": 10_000_000, "filaments": 10_000_000}
THREADS = 256

SOURCE = """
__device__ float weigh(float distance, float sigma) {
    const float scale = 0.70710678f / sigma;
    if (FLUX)
        return (erff((distance + 0.5f) * scale) - erff((distance - 0.5f) * scale)) / 2;
    return __expf(-distance * distance * scale * scale);
}

extern "C" __global__ void draw(const REAL *xs, const REAL *ys, const REAL *intensities,
                                const REAL *sigmas, int count, float *out, int side) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, i = thread / SHARERS;
    if (i >= count)
        return;
    const float x = xs[i], y = ys[i], sigma = sigmas[i], reach = 4 * sigma + 0.5f * FLUX;
    const int left = max(__float2int_ru(x - reach), 0), top = max(__float2int_ru(y - reach), 0);
    const int right = min(__float2int_rd(x + reach), side - 1);
    const int bottom = min(__float2int_rd(y + reach), side - 1);
    for (int column = left + thread % SHARERS; column <= right; column += SHARERS) {
        const float factor = intensities[i] * weigh(column - x, sigma);
        for (int row = top; row <= bottom; row++)
            atomicAdd(&out[row * side + column], factor * weigh(row - y, sigma));
    }
}
"""


def peers(case: RenderCase, columns: list[Any], out: Any) -> Calls:
    count = columns[0].size
    real = "float" if case.dtype == "float32" else "double"

    def run(kernel: Any, sharers: int) -> Any:
        out.fill(0)
        kernel((-(-count * sharers // THREADS),), (THREADS,), (*columns, count, out, case.side))
        return out

    calls: Calls = {}
    for sharers in 8, 16:
        macros = f"-DREAL={real}", f"-DFLUX={int(case.model == 'flux')}", f"-DSHARERS={sharers}"
        calls[f"atomics-{sharers}"] = partial(run, cupy.RawKernel(SOURCE, "draw", macros), sharers)
    return calls


def similar(case: RenderCase, columns: list[Any]) -> Calls:
    return {}
