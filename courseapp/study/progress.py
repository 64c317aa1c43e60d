"""Progress is read from the submissions, so it cannot disagree with them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max

from courseapp.classes.models import Enrolment
from courseapp.submissions.models import Mode
from quizzes.code_question import CodeQuestion
from quizzes.models import QuestionVersion


@dataclass(frozen=True)
class Standing:
    version: QuestionVersion
    # The best score on any version and variant; None before the first graded answer.
    best: float | None

    @property
    def slug(self) -> str:
        return self.version.question.slug

    @property
    def is_code(self) -> bool:
        return self.version.type == CodeQuestion.type


@dataclass(frozen=True)
class Tally:
    standings: Sequence[Standing]

    @property
    def solved(self) -> int:
        return sum(standing.best == 1 for standing in self.standings)


def standings(enrolment: Enrolment, slugs: Sequence[str] | None = None) -> dict[str, Standing]:
    """By question id: for those named, or for the whole course."""
    versions = enrolment.klass.questions().order_by("question__slug")
    counted = enrolment.submissions.filter(mode=Mode.SUBMIT, status="graded")
    if slugs is not None:
        versions = versions.filter(question__slug__in=slugs)
        counted = counted.filter(question__slug__in=slugs)
    best = dict(counted.values_list("question").annotate(Max("score")))
    return {v.question.slug: Standing(v, best.get(v.question_id)) for v in versions}
