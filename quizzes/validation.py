"""What reading a course does not show: whether its questions work on many seeds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from grader.document import ContentError, Problem
from grader.judge import Judge
from grader.validation import validate_exercise
from quizzes.code_question import within
from quizzes.course import Question
from quizzes.quiz import Quiz
from quizzes.reading.typed import Unreadable

# A slip may differ from the key in only a few variants, so it gets this many, whatever was asked.
SLIP_SEEDS = 200


def validate_question(question: Question, judge: Judge, seeds: int) -> list[Problem]:
    """Raises SandboxError for a code exercise, where code cannot be confined."""
    if isinstance(question, Quiz):
        return validate_quiz(question, seeds)
    return within(f"questions/{question.id}", validate_exercise(judge, question.exercise, seeds))


def validate_quiz(quiz: Quiz, seeds: int) -> list[Problem]:
    """The first problem on each line."""
    found: dict[int, Problem] = {}
    for seed in range(seeds if quiz.varies else 1):
        for problem in list(quiz.problems(seed)) or _check_key(quiz, seed):
            suffix = f" (seed {seed})" if quiz.varies else ""
            found.setdefault(problem.line, replace(problem, message=problem.message + suffix))
    return sorted(found.values()) or list(_check_slips(quiz))


def _check_key(quiz: Quiz, seed: int) -> Iterator[Problem]:
    variant = quiz.draw(seed)
    try:
        if variant.mark(variant.read_text(variant.typed_key())).score not in (1, None):
            yield Problem(quiz.markup.file, 1, "the key does not get full marks when it is typed")
    except Unreadable as error:
        yield Problem(quiz.markup.file, 1, f"the key cannot be typed: {error.message}")


def _check_slips(quiz: Quiz) -> Iterator[Problem]:
    idle = dict(quiz.draw(0).idle_slips())
    for seed in range(1, SLIP_SEEDS if quiz.varies else 0):
        if not idle:
            return
        with suppress(ContentError):
            still = quiz.draw(seed).idle_slips()
            idle = {id: fault for id, fault in idle.items() if id in still}
    for id, fault in idle.items():
        yield Problem(quiz.markup.file, fault.line, f"slip `{id}` is never named: {fault}")
