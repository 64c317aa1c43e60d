"""The author's files, loaded in the checker cell."""

import traceback
from collections.abc import Iterator

from grader.cells.checker import suite
from grader.cells.checker.programs import CallRaised, LocalProgram
from grader.cells.checker.solution import Solution
from grader.cells.checker.trial import Case, Trial, attempt
from grader.cells.messages import Task
from grader.cells.modules import Files
from grader.cells.servant import own_frames


class AuthorFault(BaseException):
    """The exercise is broken. Its text starts with the file and line."""

    @classmethod
    def at(cls, check: suite.Check, message: str) -> "AuthorFault":
        return cls(f"tests.py:{check.function.__code__.co_firstlineno}: {message}")


class Authored:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._files = Files(task.bytecode)
        module = self._files.load("solution.py")
        self.solution = Solution(module, task.bytecode)
        self._stand_in = LocalProgram(module, task.bytecode)
        self.checks = suite.collect(self._files.load("tests.py"))

    def mistakes(self) -> Iterator[tuple[str, str, LocalProgram]]:
        """Each one's id, explanation and program. One is loaded only when it is reached."""
        for mistake, file, explanation in self._task.mistakes:
            yield mistake, explanation, LocalProgram(self._files.load(file), self._task.bytecode)

    def rehearse(self, case: Case) -> Trial:
        """Try the case with the solution in the student's place."""
        return attempt(case, self._stand_in, self.solution)

    def vouch_for(self, case: Case) -> Trial:
        """A student is never failed by a case that the solution would fail too."""
        trial = self.rehearse(case)
        if trial.passed:
            return trial
        trouble = f"the solution does not pass “{case.check.name}”"
        if trial.failure is None:
            raise AuthorFault.at(case.check, f"{trouble}: it scores {trial.score:g}")
        raise AuthorFault(locate(trial.failure, self._task, trouble))


def locate(error: BaseException, task: Task, context: str) -> str:
    """The error as `file:line: what happened`, at the author's innermost line."""
    frames = own_frames(traceback.walk_tb(error.__traceback__), task.bytecode)
    kind, message = type(error).__name__, str(error)
    if isinstance(error, CallRaised):
        frames += error.raised.frames
        kind, message = error.raised.kinds[0], error.raised.message
    file, line, _ = frames[-1] if frames else ("tests.py", 1, "")
    return f"{file}:{line}: {context}: {kind}: {message[:1000]}"
