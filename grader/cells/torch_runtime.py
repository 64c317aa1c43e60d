"""The `torch` runtime's warm parent."""

import grader.networks  # noqa: F401
from grader.cells import numpy_runtime
from grader.cells.serve import serve

__all__ = ["serve", "warm_up"]


def warm_up() -> None:
    numpy_runtime.warm_up()
