"""Times lumik beside other libraries on the same input, and checks every result.

A goal is met when lumik is that many times faster than the fastest peer whose result is right, or
when it is ahead of every such peer and within 1.25 times a plain copy of the image. Times are
median milliseconds. A peer marked ~ has only a similar filter, and counts if it is within a fifth
of the range. The exit status is 1 if a result of lumik's is wrong or a goal is missed.
"""

import argparse
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from fnmatch import fnmatch
from functools import partial
from typing import Any, cast

import numpy as np

import inputs
import lumik
from backend import Backend, Calls, DemodulateBackend, MatchBackend, RenderBackend, SolveBackend
from cases import CASES, Case
from demodulate_cases import DEMODULATE_CASES, DemodulateCase
from match_cases import MATCH_CASES, MatchCase
from render_cases import RENDER_CASES, RenderCase
from solve_cases import SOLVE_CASES, SolveCase

AnyCase = Case | RenderCase | DemodulateCase | MatchCase | SolveCase

NEAR_COPY = 1.25
ROUNDS = 3
SECONDS_A_TURN = 0.25
CALLS_A_TURN = 200


def median_seconds(
    calls: Calls, backend: Backend, turn_seconds: float = SECONDS_A_TURN, rounds: int = ROUNDS
) -> dict[str, float]:
    """The contenders take turns, so that a change in the machine's speed reaches them all."""
    samples: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            if samples[name] and samples[name][0] > 4 * SECONDS_A_TURN:
                continue  # one such call is enough
            turn: list[float] = []
            while len(turn) < CALLS_A_TURN and sum(turn) < turn_seconds:
                backend.synchronize()
                start = time.perf_counter()
                call()
                backend.synchronize()
                turn.append(time.perf_counter() - start)
            samples[name] += turn
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


def wrong_results(calls: Calls, out: Any, tolerance: Callable[[float], float]) -> dict[str, float]:
    """The largest error of each contender that disagrees with the first."""
    right, wrong = None, {}
    for name, call in calls.items():
        out.fill(0)  # or the previous contender's result would pass for this one's
        result = call().astype("float64")
        if right is None:
            right = result
        error = float(abs(result - right).max())
        if not error <= tolerance(float(abs(right).max())):
            wrong[name] = error
    return wrong


def beside_a_copy(calls: Calls, size: int, backend: Backend) -> dict[str, float]:
    copies = {f"copy {i}": copy for i, copy in enumerate(backend.copiers(size))}
    for copy in copies.values():
        copy()  # compiles it, and touches its memory
    seconds = median_seconds(calls | copies, backend)
    seconds["copy"] = min(seconds.pop(name) for name in copies)
    return seconds


def measure_filter(case: Case, backend: Backend, goal: float | None) -> bool:
    image = backend.upload(inputs.image(case.shape or (backend.SIDE,) * 2, case.dtype))
    out = image.copy()
    options = {} if case.structure is None else {"structure": case.structure}
    ours = partial(
        getattr(lumik, case.operation), image, case.argument, case.border, out=out, **options
    )
    peers: Calls = {name: partial(peer, image, out) for name, peer in backend.peers(case).items()}

    similar = {name: call for name, call in peers.items() if name.endswith("~")}
    exact = {name: call for name, call in peers.items() if name not in similar}
    wrong = wrong_results({**exact, "lumik": ours}, out, case.tolerance)
    if similar:
        wrong |= wrong_results({"": ours, **similar}, out, lambda largest: 0.2 * largest)
    seconds = beside_a_copy({"lumik": ours, **peers}, image.nbytes, backend)
    return report(case.name, goal, seconds, wrong)


def measure_render(case: RenderCase, backend: Backend, device: str) -> bool:
    renderers = cast(RenderBackend, importlib.import_module(f"render_on_{device}"))
    columns = [backend.upload(each) for each in case.columns(renderers.POINTS[case.scene])]
    x, y, intensity, sigma = columns
    out = backend.upload(np.empty((case.side, case.side), np.float32))
    ours = partial(lumik.render, x, y, intensity, sigma, model=case.model, out=out)
    calls: Calls = {**renderers.peers(case, columns, out), "lumik": ours}
    wrong = wrong_results(calls, out, lambda largest: 1e-3 * largest)

    similar = renderers.similar(case, columns)
    inside = (x > -0.5) & (y > -0.5) & (x < case.side - 0.5) & (y < case.side - 0.5)
    unit_mass = partial(lumik.render, x, y, inside / (2 * np.pi * sigma**2), sigma, out=out)
    wrong |= wrong_results({"": unit_mass, **similar}, out, lambda largest: 0.03 * largest)
    seconds = median_seconds({"lumik": ours, **calls, **similar}, backend)
    return report(case.name, case.goals.get(device), seconds, wrong)


def measure_demodulate(case: DemodulateCase, backend: Backend, device: lumik.Device) -> bool:
    others = cast(DemodulateBackend, importlib.import_module(f"demodulate_on_{device}"))
    frames = others.place(case, case.frames())
    out = others.place(case, np.empty((3, case.side, case.side), np.float32))
    calls = others.peers(case, frames, out)
    calls["lumik"] = lambda: lumik.demodulate(frames, out=out, device=device).amplitude
    wrong = wrong_results(calls, out, lambda largest: 1e-5 * largest)
    if case.on_host:
        seconds = median_seconds(calls, backend)
    else:
        seconds = beside_a_copy(calls, (frames.nbytes + out.nbytes) // 16 * 8, backend)
    return report(case.name, case.goals.get(device), seconds, wrong)


def measure_match(case: MatchCase, backend: Backend, device: lumik.Device) -> bool:
    scene = case.scene()
    calls = cast(MatchBackend, importlib.import_module(f"match_on_{device}")).peers(case, scene)
    matcher = lumik.Matcher(scene.templates, scene.windows, case.metric, device=device)
    frame = backend.upload(scene.frame)
    calls["lumik"] = lambda: matcher(frame, as_numpy=True).position
    wrong = wrong_results(calls, np.empty(0), lambda largest: 0)
    return report(case.name, case.goals.get(device), median_seconds(calls, backend), wrong)


def measure_solver(case: SolveCase, backend: Backend, device: str) -> bool:
    start, steering = map(backend.upload, case.inputs(device))
    others = cast(SolveBackend, importlib.import_module(f"solve_on_{device}"))
    calls = others.peers(case, start, steering) | case.ours(start, steering)

    def finite(call: Callable[[], Any]) -> Callable[[], Any]:
        return lambda: np.nan_to_num(backend.upload(call()), posinf=-1)

    comparable = {name: finite(call) for name, call in calls.items()}
    tolerance = 1e-4 if case.dtype.startswith("float") else 0
    wrong = wrong_results(comparable, np.empty(0), lambda largest: tolerance * largest)
    return report(case.name, case.goals.get(device), median_seconds(calls, backend), wrong)


def report(
    name: str, goal: float | None, seconds: dict[str, float], wrong: dict[str, float]
) -> bool:
    ours = {name for name in seconds if name.startswith("lumik")}
    peers = seconds.keys() - {"copy", *ours, *wrong}
    speedup = min(seconds[peer] for peer in peers) / seconds["lumik"]
    near_copy = speedup >= 1 and seconds["lumik"] <= NEAR_COPY * seconds.get("copy", 0)
    passed = ours.isdisjoint(wrong) and (goal is None or speedup >= goal or near_copy)

    verdict = "" if goal is None else f"of {goal:g}x {'met' if passed else 'SHORT'}"
    times = ", ".join(
        f"{who} {1e3 * spent:.3g}" + (f" (WRONG by {wrong[who]:.2g})" if who in wrong else "")
        for who, spent in seconds.items()
    )
    print(f"{name:34} {speedup:7.2f}x {verdict:13} ms: {times}", flush=True)
    return passed


def measure(case: AnyCase, backend: Backend, device: lumik.Device) -> bool:
    if isinstance(case, SolveCase):
        return measure_solver(case, backend, device)
    if isinstance(case, MatchCase):
        return measure_match(case, backend, device)
    if isinstance(case, DemodulateCase):
        return measure_demodulate(case, backend, device)
    if isinstance(case, RenderCase):
        return measure_render(case, backend, device)
    return measure_filter(case, backend, case.goals.get(device))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "patterns",
        nargs="*",
        metavar="PATTERN",
        help="such as 'dilate*', or '*' for every case; by default, those with a goal",
    )
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--list", action="store_true", help="only name the cases")
    arguments = parser.parse_args()

    cases: list[AnyCase] = [*CASES, *RENDER_CASES, *DEMODULATE_CASES, *MATCH_CASES, *SOLVE_CASES]
    if arguments.patterns:
        cases = [c for c in cases if any(fnmatch(c.name, each) for each in arguments.patterns)]
    else:
        cases = [c for c in cases if arguments.device in c.goals]
    if not cases:
        parser.error("no case matches; --list '*' names them all")
    if arguments.list:
        print(*(case.name for case in cases), sep="\n")
        return 0

    backend = cast(Backend, importlib.import_module(f"on_{arguments.device}"))
    print(f"lumik {lumik.__version__} on", *lumik.devices())
    passed = sum(measure(case, backend, arguments.device) for case in cases)
    print(f"{passed} of {len(cases)} cases are right and meet their goal, if they have one")
    return passed != len(cases)


if __name__ == "__main__":
    sys.exit(main())
