"""How an iteration ended."""

import struct
import warnings
from typing import NamedTuple

RECORD = struct.Struct("8xqdq")  # lumik_convergence


class Convergence(NamedTuple):
    """`iterations` counts the last one too, and `residual` is that one's change."""

    iterations: int
    residual: float
    converged: bool


class ConvergenceWarning(RuntimeWarning):
    """A solver met `max_iterations`, and its caller did not ask how it ended."""


def new_record() -> bytearray:
    return bytearray(RECORD.size)


def read_record(record: bytearray) -> Convergence:
    iterations, residual, converged = RECORD.unpack(record)
    return Convergence(iterations, residual, bool(converged))


def warn_if_unfinished(record: bytearray) -> None:
    iterations, _, converged = read_record(record)
    if not converged:
        warnings.warn(f"not converged after {iterations} iterations", ConvergenceWarning, 3)
