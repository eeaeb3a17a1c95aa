"""The matcher's peers on the GPU: one launch, with a thread or a block for each position."""

from functools import partial
from typing import Any

import cupy
import numpy as np

from backend import Calls
from match_cases import MatchCase, Scene

THREADS = 128
C_TYPES = {"uint8": "unsigned char", "uint16": "unsigned short", "float32": "float"}

SOURCE = """
__device__ float total(float sum) {
    __shared__ float parts[4];
    if (!BY_BLOCK)
        return sum;
    for (int step = 16; step; step /= 2)
        sum += __shfl_xor_sync(~0u, sum, step);
    __syncthreads();
    parts[threadIdx.x / 32] = sum;
    __syncthreads();
    return parts[0] + parts[1] + parts[2] + parts[3];
}

/* A job is a template's offset, height and width, and its window's top and left. */
extern "C" __global__ void score(const PIXEL *frame, int pitch, const PIXEL *pixels,
                                 const int *jobs, float *costs) {
    const int *job = jobs + 5 * blockIdx.y, height = job[1], width = job[2];
    const int position = BY_BLOCK ? blockIdx.x : blockIdx.x * blockDim.x + threadIdx.x;
    if (position >= SIDE * SIDE)
        return;
    frame += (job[3] + position / SIDE) * pitch + job[4] + position % SIDE;
    float ab = 0, a1 = 0, aa = 0, b1 = 0, bb = 0;
    for (int y = BY_BLOCK ? threadIdx.x / 32 : 0; y < height; y += BY_BLOCK ? 4 : 1)
        for (int x = BY_BLOCK ? threadIdx.x % 32 : 0; x < width; x += BY_BLOCK ? 32 : 1) {
            const float a = frame[y * pitch + x], b = pixels[job[0] + y * width + x];
            ab += ZNCC ? a * b : (a - b) * (a - b);
            a1 += a, aa += a * a, b1 += b, bb += b * b;
        }
    float cost = total(ab);
    if (ZNCC) {
        const float n = height * width, a = total(a1), b = total(b1);
        cost = (a * b / n - cost) * rsqrtf(total(aa) - a * a / n) * rsqrtf(total(bb) - b * b / n);
    }
    if (!BY_BLOCK || threadIdx.x == 0)
        costs[blockIdx.y * SIDE * SIDE + position] = cost;
}
"""


def peers(case: MatchCase, scene: Scene) -> Calls:
    shapes = np.array([each.shape for each in scene.templates])
    offsets = np.cumsum([0, *shapes.prod(axis=1)[:-1]])
    corners, positions = scene.windows[:, :2], case.window**2
    jobs = cupy.asarray(np.column_stack([offsets, shapes, corners]), cupy.int32, order="C")
    pixels = cupy.asarray(np.concatenate([each.ravel() for each in scene.templates]))
    frame, costs = cupy.asarray(scene.frame), cupy.empty((len(jobs), positions), cupy.float32)

    def run(kernel: Any, blocks: int) -> Any:
        kernel((blocks, len(jobs)), (THREADS,), (frame, frame.shape[1], pixels, jobs, costs))
        best = costs.get().argmin(1) if costs.size < 10_000 else costs.argmin(1).get()
        return corners + np.column_stack(np.divmod(best, case.window))

    calls: Calls = {}
    for name, by_block in ("block-a-position", 1), ("thread-a-position", 0):
        macros = {"PIXEL": "pixel", "SIDE": case.window, "BY_BLOCK": by_block}
        macros["ZNCC"] = int(case.metric == "zncc")
        source = f"typedef {C_TYPES[case.dtype]} pixel;{SOURCE}"
        kernel = cupy.RawKernel(source, "score", tuple(f"-D{k}={v}" for k, v in macros.items()))
        calls[name] = partial(run, kernel, positions if by_block else -(-positions // THREADS))
    return calls
