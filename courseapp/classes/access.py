"""The only way for a view to reach a class: 404 to outsiders, 403 to the wrong role."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from courseapp.classes.models import Enrolment
from quizzes.code_question import CodeQuestion
from quizzes.lesson import Lesson
from quizzes.models import QuestionVersion

_WITH_COURSE = Enrolment.objects.select_related("klass__course__current").defer(
    "klass__course__current__files"
)


def enrolments(request: HttpRequest) -> QuerySet[Enrolment]:
    assert request.user.is_authenticated
    return _WITH_COURSE.filter(user=request.user.pk)


def member(request: HttpRequest, class_slug: str) -> Enrolment:
    return get_object_or_404(enrolments(request), klass__slug=class_slug)


def staff(request: HttpRequest, class_slug: str) -> Enrolment:
    enrolment = member(request, class_slug)
    if not enrolment.is_staff:
        raise PermissionDenied
    return enrolment


def lesson(enrolment: Enrolment, lesson_id: str) -> Lesson:
    if found := enrolment.klass.outline().lessons.get(lesson_id):
        return found
    raise Http404


def quiz(enrolment: Enrolment, slug: str) -> QuestionVersion:
    return _question(enrolment, slug, is_code=False)


def exercise(enrolment: Enrolment, slug: str) -> QuestionVersion:
    return _question(enrolment, slug, is_code=True)


def _question(enrolment: Enrolment, slug: str, is_code: bool) -> QuestionVersion:
    version = enrolment.klass.questions().get(slug)
    if version and (version.type == CodeQuestion.type) == is_code:
        return version
    raise Http404
