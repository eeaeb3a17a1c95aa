"""The solvers' peer on the GPU: a kernel over the whole image, launched until nothing changes.

Where it is installed, scikit-fmm joins on the CPU.
"""

from importlib.util import find_spec
from typing import Any

import cupy

from backend import Calls
from solve_cases import DIFFUSION_STEPS, SolveCase, marching

C_TYPES = {
    "uint8": "unsigned char",
    "uint16": "unsigned short",
    "float32": "float",
    "float64": "double",
}
LAUNCHES_A_CHECK = 32

SOURCE = """
#define IN(at, side) min(max(at, 0), side - 1)
#define U(dz, dy, dx) \\
    from[(IN(z + dz, depth) * height + IN(y + dy, height)) * width + IN(x + dx, width)]

extern "C" __global__ void update(const pixel *from, pixel *to, const pixel *steering, int depth,
                                  int height, int width, int *changed) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    const int z = DEEP ? blockIdx.z : 0, at = (z * height + y) * width + x;
    if (x >= width || y >= height)
        return;
    const pixel u = from[at], own = steering[at];
    pixel next = u;
    JOB
    if (next != u || from != to)
        to[at] = next;
    if (next != u && from == to)
        *changed = 1;
}
"""

JOBS = {
    "path": "next = min(u, own + min(min(U(0, -1, 0), U(0, 1, 0)), min(U(0, 0, -1), U(0, 0, 1))));",
    "diffusion": "next = u + own * (U(0, -1, 0) + U(0, 1, 0) + U(0, 0, -1) + U(0, 0, 1) - 4 * u);",
    "reconstruct": """
        for (int way = DEEP ? 0 : 9; way < (DEEP ? 27 : 18); way++)
            next = max(next, min(own, U(way / 9 - 1, way / 3 % 3 - 1, way % 3 - 1)));""",
    "eikonal": """
        const pixel p = min(U(0, 0, -1), U(0, 0, 1)), q = min(U(0, -1, 0), U(0, 1, 0));
        const pixel r = DEEP ? min(U(-1, 0, 0), U(1, 0, 0)) : u, h = 1 / own;
        const pixel first = min(min(p, q), r), far = max(max(p, q), r) - first;
        const pixel near = max(min(p, q), min(max(p, q), r)) - first;
        pixel rise = h > near ? (near + sqrt(2 * h * h - near * near)) / 2 : h;
        if (DEEP && rise > far)
            rise = (near + far + sqrt(3 * h * h - 2 * (near * near + far * far - near * far))) / 3;
        next = first + rise < u ? first + rise : u;""",
}


def peers(case: SolveCase, start: Any, steering: Any) -> Calls:
    prelude = f"typedef {C_TYPES[case.dtype]} pixel; const bool DEEP = {case.axes - 2};"
    source = prelude + SOURCE.replace("JOB", JOBS[case.job])
    kernel = cupy.RawKernel(source, "update", ("--use_fast_math",))
    depth, height, width = (1, *start.shape)[-3:]
    grid, changed = (-(-width // 32), -(-height // 8), depth), cupy.ones(1, cupy.int32)

    def launch(before: Any, after: Any) -> None:
        kernel(grid, (32, 8), (before, after, steering, depth, height, width, changed))

    def diffuse() -> Any:
        images = [start.copy(), start.copy()]
        for step in range(DIFFUSION_STEPS):
            launch(images[step % 2], images[1 - step % 2])
        return images[DIFFUSION_STEPS % 2]

    def in_place() -> Any:
        image = start.copy()
        while True:
            changed.fill(0)
            for _ in range(LAUNCHES_A_CHECK):
                launch(image, image)
            if not changed.item():
                return image

    calls: Calls = {"relaunch": diffuse if case.job == "diffusion" else in_place}
    if case.job == "eikonal" and case.scene != "hills" and case.axes == 2 and find_spec("skfmm"):
        calls |= marching(start.get(), steering.get())
    return calls
