"""What a matcher returns."""

import enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Library

WORDS = 16  # of 32 bits in a lumik_match without its size. Its integers fit their lower words.


class MatchStatus(enum.IntFlag):
    """The bits of `Matches.status`."""

    FLAT = 1  # ZNCC only: the template, or the frame under it, has one value
    EDGE = 2  # on the edge of the positions tried, so a better one may lie beyond
    CLIPPED = 4  # part of the window is off the frame
    NO_SCORE = 8  # every position covers a pixel that is not finite


class Matches:
    """Arrays with a row for each template, after the axis of a stack."""

    __slots__ = "_library", "_scores", "_windows", "_words"

    def __init__(
        self, library: Library, words: Any, scores: Any, windows: NDArray[np.int64]
    ) -> None:
        self._library = library
        self._words = words
        self._scores = scores
        self._windows = windows

    @property
    def position(self) -> Any:
        """(y, x) of the template's top-left pixel. Of equal scores, the first in row order."""
        return self._words[..., 0:4:2]

    @property
    def subpixel(self) -> Any:
        """`position`, refined by a fit to the scores round it."""
        return self._library.as_doubles(self._words)[..., 2:4]

    @property
    def score(self) -> Any:
        return self._library.as_doubles(self._words)[..., 4]

    @property
    def runner_up(self) -> Any:
        """The best score more than `peak_radius` from `position`; NaN where there is none."""
        return self._library.as_doubles(self._words)[..., 5]

    @property
    def found(self) -> Any:
        """Whether it has a score that passes its threshold, and is not flat."""
        return self._words[..., 12] != 0

    @property
    def status(self) -> Any:
        """Integers whose bits are those of `MatchStatus`."""
        return self._words[..., 14]

    @property
    def scores(self) -> list[Any]:
        """For each template, the score at every position of its window; NaN off the frame."""
        if self._scores is None:
            raise AttributeError("scores were not kept: pass scores=True")
        shapes = self._windows[:, 2:].tolist()
        ends = np.cumsum([rows * columns for rows, columns in shapes]).tolist()
        stack = self._scores.shape[:-1]
        return [
            self._scores[..., end - rows * columns : end].reshape(*stack, rows, columns)
            for end, (rows, columns) in zip(ends, shapes, strict=True)
        ]

    def __repr__(self) -> str:
        return f"<Matches of {len(self._windows)} templates>"
