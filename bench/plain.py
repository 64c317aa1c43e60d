"""An exercise's own checks, called directly on a module: no cell, no copy and no diagnosis.

The floor and every peer run these, so that all graders do the same cases.
"""

import functools
import runpy
import secrets
from pathlib import Path
from types import SimpleNamespace

from grader.cells.checker import compare
from grader.cells.checker.draws import Draws
from grader.cells.checker.suite import Check


@functools.cache
def load(exercise: str) -> tuple[SimpleNamespace, list[Check]]:
    solution = SimpleNamespace(**runpy.run_path(str(Path(exercise, "solution.py"))))
    found = runpy.run_path(str(Path(exercise, "tests.py"))).values()
    return solution, [check for check in found if isinstance(check, Check) and not check.is_example]


def run(exercise: str, number: int, names: dict[str, object]) -> None:
    """Raises if the submission, given by its global names, fails the check."""
    solution, checks = load(exercise)
    student = SimpleNamespace(**names)
    compare.recorded.clear()
    for case in range(len(checks[number].cases)):
        rng = Draws(secrets.randbits(128))
        checks[number].call(case, student=student, solution=solution, rng=rng)


def calls(exercise: Path, names: str) -> list[str]:
    """For each check, one line of Python that runs it on the globals that `names` gives."""
    count = len(load(str(exercise))[1])
    return [
        f"import bench.plain; bench.plain.run({str(exercise)!r}, {number}, {names})"
        for number in range(count)
    ]
