import functools
import json
from textwrap import dedent

from grader.exercise import Exercise
from grader.job import Job
from tests.submissions import BUNDLED

HEADER = "import numpy as np\nfrom grader.checks import *\n"


def exercise(tests, solution="", starter="pass", mistakes=None, **settings):
    """A small exercise. Line numbers in `tests` are two more than they look: see HEADER."""
    front = json.dumps({"type": "code", "title": "Test", **settings})
    files = {
        "question.md": f"---\n{front}\n---\n",
        "starter.py": dedent(starter),
        "solution.py": dedent(solution),
        "tests.py": HEADER + dedent(tests).lstrip("\n"),
    }
    known = {f"mistakes/{name}.py": dedent(text) for name, text in (mistakes or {}).items()}
    return Exercise.from_files(files | known)


@functools.cache
def bundled(name):
    return Exercise.from_folder(BUNDLED / "questions" / name)


def mark(judge, exercise, source, seed=1, mode="submit"):
    return judge.mark(
        Job(exercise, exercise.submission_of(dedent(source).lstrip("\n")), seed, mode)
    )


def passes(verdict):
    return [check.passed for check in verdict.checks]
