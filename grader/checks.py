"""What a tests.py imports. It runs in the checker cell; see docs/instructor/exercises.md."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grader.cells.checker.compare import Window, assert_close, assert_equal
from grader.cells.checker.programs import CallRaised, cpu_seconds, fetch, place
from grader.cells.checker.suite import check, example

__all__ = [
    "Window",
    "assert_close",
    "assert_equal",
    "check",
    "cpu_seconds",
    "example",
    "fetch",
    "numerical_gradient",
    "place",
    "raises",
]


@contextlib.contextmanager
def raises(kind: type[BaseException], when: str = "for this input") -> Iterator[None]:
    """Fail unless the call inside raises `kind`."""
    try:
        yield
    except CallRaised as call:
        if kind.__name__ not in call.raised.kinds:
            raise
    else:
        raise AssertionError(f"Your code should raise `{kind.__name__}` {when}, but it did not.")


def numerical_gradient(
    function: Callable[[NDArray[np.float64]], Any],
    x: ArrayLike,
    upstream: ArrayLike = 1.0,
    step: float = 1e-5,
) -> NDArray[np.float64]:
    """The gradient of `sum(function(x) * upstream)` with respect to `x`, by central differences."""
    x = np.array(x, dtype=np.float64)
    gradient = np.empty_like(x)
    for index in np.ndindex(x.shape):
        above, below = x.copy(), x.copy()
        above[index] += step
        below[index] -= step
        change = np.asarray(function(above), np.float64) - np.asarray(function(below), np.float64)
        gradient[index] = np.sum(change * np.asarray(upstream)) / (2 * step)
    return gradient
