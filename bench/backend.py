"""What a device gives the benchmark. on_cpu.py and on_cuda.py each provide it."""

from collections.abc import Callable
from typing import Any, Protocol

from cases import Case

Filter = Callable[[Any, Any], Any]  # (image, out) -> the result, which need not lie in `out`


class Backend(Protocol):
    SIDE: int  # of an image that, with its result, is too large for the caches

    def upload(self, array: Any, /) -> Any: ...

    def synchronize(self) -> None: ...

    def copiers(self, size: int, /) -> list[Callable[[], object]]:
        """Return plain ways to copy `size` bytes, of which the fastest counts."""

    def peers(self, case: Case, /) -> dict[str, Filter]:
        """Return the other libraries that do this job. The first gives the right result."""
