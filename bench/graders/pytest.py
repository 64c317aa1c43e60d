"""A fresh pytest for each submission."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from bench import plain


def prepare(exercise: Path, work: Path) -> Callable[[list[str]], list[float]]:
    calls = plain.calls(exercise, "vars(submission)")
    tests = [f"def test_{number}():\n    {call}\n" for number, call in enumerate(calls)]
    (work / "test_it.py").write_text("\n".join(["import submission\n", *tests]))
    (work / "pytest.ini").write_text("[pytest]\n")

    def mark(source: str) -> float:
        (work / "submission.py").write_text(source)
        command = [sys.executable, "-B", "-m", "pytest", "-rp", "--tb=no", "-p", "no:cacheprovider"]
        output = subprocess.run(command, cwd=work, capture_output=True, text=True).stdout
        return output.count("PASSED ") / len(calls)

    return lambda sources: [mark(source) for source in sources]
