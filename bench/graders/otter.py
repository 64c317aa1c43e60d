"""Otter's `grade_submission`, called from a warm process, with no container."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from otter.api import grade_submission

from bench import plain

_TEST = """from otter.test_files import test_case
OK_FORMAT = False
name = "q{number}"

@test_case(points=1)
def test(env):
    {call}
"""


def prepare(exercise: Path, work: Path) -> Callable[[list[str]], list[float]]:
    autograder = work / "autograder.zip"
    with zipfile.ZipFile(autograder, "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for number, call in enumerate(plain.calls(exercise, "env")):
            archive.writestr(f"tests/q{number}.py", _TEST.format(number=number, call=call))

    def mark(source: str) -> float:
        (work / "submission.py").write_text(source)
        results = grade_submission(str(work / "submission.py"), str(autograder), quiet=True)
        return float(results.total / results.possible)

    return lambda sources: [mark(source) for source in sources]
