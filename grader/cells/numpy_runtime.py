"""The `numpy` runtime's warm parent."""

import grader.checks  # noqa: F401
from grader.cells.serve import serve

__all__ = ["serve", "warm_up"]


def warm_up() -> None:
    pass
