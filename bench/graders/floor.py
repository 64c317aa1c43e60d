"""The same checks in one warm, unconfined process."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from bench import plain


def prepare(exercise: Path, work: Path) -> Callable[[list[str]], list[float]]:
    count = len(plain.load(str(exercise))[1])

    def mark(source: str) -> float:
        names: dict[str, object] = {"__name__": "submission"}
        exec(compile(source, "submission.py", "exec"), names)
        passed = 0
        for number in range(count):
            with contextlib.suppress(Exception):
                plain.run(str(exercise), number, names)
                passed += 1
        return passed / count

    return lambda sources: [mark(source) for source in sources]
