from dataclasses import dataclass
from functools import cached_property

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from courseapp.classes.models import Enrolment
from courseapp.study.models import Draft
from courseapp.study.progress import Standing, standing
from courseapp.submissions.models import Submission
from quizzes.models import QuestionVersion

PAGE_SIZE = 10


@dataclass
class History:
    """A person's submissions and drafts for one exercise, newest first."""

    enrolment: Enrolment
    version: QuestionVersion
    page_number: str | None = None

    @cached_property
    def page(self) -> "Page[Submission]":
        brief = self._submissions().defer("answer", "result")
        return Paginator(brief, PAGE_SIZE).get_page(self.page_number)

    @cached_property
    def latest(self) -> Submission | None:
        return self._submissions().first()

    @cached_property
    def drafts(self) -> list[Draft]:
        return list(self.enrolment.drafts.filter(question=self.version.question_id).defer("files"))

    @property
    def current_draft(self) -> Draft | None:
        return self.drafts[0] if self.drafts else None

    @cached_property
    def standing(self) -> Standing:
        return standing(self.enrolment, self.version)

    def _submissions(self) -> QuerySet[Submission]:
        return self.enrolment.submissions.filter(question=self.version.question_id).order_by("-pk")
