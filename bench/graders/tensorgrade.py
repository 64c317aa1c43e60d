"""Our judge, as `grade` calls it, with every wall that this host has and a new seed each time."""

import atexit
from collections.abc import Callable
from pathlib import Path

from grader.exercise import Exercise
from grader.job import Job, new_seed
from grader.judge import Judge


def prepare(folder: Path, work: Path) -> Callable[[list[str]], list[float | None]]:
    exercise = Exercise.from_folder(folder)
    judge = Judge(hidden=[folder])
    atexit.register(judge.close)

    def mark(sources: list[str]) -> list[float | None]:
        jobs = (Job(exercise, exercise.submission_of(source), new_seed()) for source in sources)
        return [verdict.score for verdict in judge.mark_many(jobs)]

    return mark
