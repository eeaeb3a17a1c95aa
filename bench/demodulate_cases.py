"""What is measured of demodulation, and the frames for it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inputs import SEED


@dataclass(frozen=True)
class DemodulateCase:
    side: int
    goals: dict[str, float] = field(default_factory=dict)  # times the best peer, by device
    steps: int = 4
    dtype: str = "uint16"
    on_host: bool = False  # for the GPU: from pinned host memory and back

    @property
    def name(self) -> str:
        kind = np.dtype(self.dtype)
        name = f"demodulate-{self.steps}x{self.side}-{kind.kind}{8 * kind.itemsize}"
        return name + "-host" * self.on_host

    @property
    def angles(self) -> NDArray[np.float64]:
        return 2 * np.pi * np.arange(self.steps, dtype=np.float64) / self.steps

    def frames(self) -> NDArray[Any]:
        """Noisy rings."""
        y, x = np.indices((self.side, self.side), np.float32) / self.side
        waves = np.cos(self.angles.astype(np.float32)[:, None, None] - 40 * (x * x + y * y))
        noise = np.random.default_rng(SEED).standard_normal(waves.shape, np.float32)
        scale = 100 if self.dtype == "uint8" else 12000
        return np.asarray(scale * (1.2 + waves + 0.01 * noise), self.dtype)


def all_cases() -> Iterator[DemodulateCase]:
    yield DemodulateCase(256, {"cpu": 10})
    yield DemodulateCase(2048, {"cpu": 12})
    yield DemodulateCase(256, {"cuda": 2.5}, on_host=True)
    yield DemodulateCase(4096, {"cuda": 2.5})
    for side in 256, 2047:
        for steps in 3, 8, 32:
            yield DemodulateCase(side, steps=steps)
        for dtype in "uint8", "int16", "float32":
            yield DemodulateCase(side, dtype=dtype)


DEMODULATE_CASES = list(all_cases())
