"""Hands a call on a Dask collection to `_dask`, which alone imports Dask."""

import functools
import importlib
import inspect
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def is_lazy(value: object) -> bool:
    return type(value).__module__.startswith("dask.")


def holds_lazy(value: object) -> bool:
    return any(map(is_lazy, value)) if isinstance(value, list | tuple) else is_lazy(value)


def lazy_by(module: str) -> Callable[[Function], Function]:
    """Where a function's first argument is lazy, `_dask.<module>.defer` takes its place."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        first = next(iter(signature.parameters))

        @functools.wraps(function)
        def dispatch(*args: Any, **kwargs: Any) -> Any:
            if "dask" not in sys.modules or not holds_lazy(args[0] if args else kwargs.get(first)):
                return function(*args, **kwargs)
            arguments = signature.bind(*args, **kwargs).arguments
            for name in "out", "add_to":
                if arguments.pop(name, None) is not None:
                    raise TypeError(f"a lazy result cannot go to {name}; use its store or to_zarr")
            # Dask gives each core a task of its own.
            if arguments.get("threads") is None:
                arguments["threads"] = 1
            defer = importlib.import_module(f"._dask.{module}", __package__).defer
            return defer(dispatch, **arguments)

        return cast(Function, dispatch)

    return decorate
