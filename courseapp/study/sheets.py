"""What a person sees of a quiz: their variant, their last answer, and what was said of it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec

from courseapp.classes.models import Enrolment
from courseapp.study.models import Draw
from courseapp.submissions.models import Submission
from grader.job import new_seed
from quizzes.models import QuestionVersion
from quizzes.quiz import Quiz
from quizzes.reading.typed import Unreadable
from quizzes.storage import load_question, load_questions
from quizzes.types.base import Entry, Mark, Solution, Variant, Widget


@dataclass(frozen=True)
class Sheet:
    version: QuestionVersion
    quiz: Quiz
    seed: str
    submission: Submission | None
    solution_shown: bool
    earns: bool = False
    # Tells the browser whether what it kept was typed before or after the last Check.
    last_answer_id: int | None = None
    # Typed, but not sent to be marked.
    unmarked: Entry | None = None

    @classmethod
    def of_draw(cls, version: QuestionVersion, draw: Draw) -> "Sheet":
        latest = draw.latest if draw.latest and draw.latest.version_id == version.pk else None
        shown, earns = draw.solution_shown, draw.earns
        return cls(version, _quiz(version), draw.seed, latest, shown, earns, draw.latest_id)

    @classmethod
    def of_submission(cls, submission: Submission, solution_shown: bool) -> "Sheet":
        version = submission.version
        return cls(version, _quiz(version), submission.seed, submission, solution_shown)

    def holding(self, form: Mapping[str, object]) -> "Sheet":
        """With what the form held left in its inputs, to be compared with the solution."""
        entry = self.variant.entry_from_form(form)
        if self.submission and self.submission.answer == entry:
            return self
        return replace(self, submission=None, unmarked=entry)

    @property
    def variant(self) -> Variant[Any, Any]:
        return self.quiz.variant(int(self.seed))

    @property
    def fingerprint(self) -> str:
        """Tells which variant a form was showing. The seed itself would give away the key."""
        return hashlib.sha256(f"{self.version.pk}/{self.seed}".encode()).hexdigest()[:16]

    @cached_property
    def mark(self) -> Mark | None:
        if self.submission and self.submission.status != "invalid":
            return msgspec.convert(self.submission.result, Mark)
        return None

    @property
    def unreadable(self) -> Unreadable | None:
        if self.submission and self.submission.status == "invalid":
            result: Any = self.submission.result
            return Unreadable(result["message"], result["field"])
        return None

    @property
    def widget(self) -> Widget:
        entry = self.submission.answer if self.submission else self.unmarked
        return self.variant.widget(f"q-{self.quiz.id}", entry, self.mark, self.unreadable)

    @property
    def solution(self) -> Solution | None:
        return self.variant.solution if self.solution_shown else None


def sheets(enrolment: Enrolment, versions: Sequence[QuestionVersion]) -> dict[str, Sheet]:
    """By question id. A quiz that is seen for the first time gets its seed here."""
    load_questions(versions)
    found = draws(enrolment, [version.question_id for version in versions])
    return {v.question.slug: Sheet.of_draw(v, found[v.question_id]) for v in versions}


def draws(enrolment: Enrolment, question_ids: Sequence[int]) -> dict[int, Draw]:
    rows = enrolment.draws.filter(question_id__in=question_ids).select_related("latest")
    found = {draw.question_id: draw for draw in rows}
    if missing := [pk for pk in question_ids if pk not in found]:
        new = [Draw(enrolment=enrolment, question_id=pk, seed=str(new_seed())) for pk in missing]
        Draw.objects.bulk_create(new, ignore_conflicts=True)
        found = {draw.question_id: draw for draw in rows.all()}
    return found


def _quiz(version: QuestionVersion) -> Quiz:
    quiz = load_question(version)
    assert isinstance(quiz, Quiz)
    return quiz
