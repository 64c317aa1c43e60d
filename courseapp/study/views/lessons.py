from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from courseapp.classes import access
from courseapp.study.progress import Tally, standings
from courseapp.study.sheets import sheets


@require_safe
def contents(request: HttpRequest, class_slug: str) -> HttpResponse:
    enrolment = access.member(request, class_slug)
    outline = enrolment.klass.outline()
    unplaced = standings(enrolment)
    lessons = [
        (lesson, Tally([unplaced.pop(id) for id in lesson.question_ids]))
        for lesson in outline.lessons.values()
    ]
    context = {"outline": outline, "lessons": lessons, "others": list(unplaced.values())}
    return render(request, "study/contents.html", {"enrolment": enrolment, **context})


@require_safe
def lesson(request: HttpRequest, class_slug: str, lesson_id: str) -> HttpResponse:
    enrolment = access.member(request, class_slug)
    lessons = enrolment.klass.outline().lessons
    if not (lesson := lessons.get(lesson_id)):
        raise Http404
    placed = standings(enrolment, lesson.question_ids)
    quizzes = sheets(enrolment, [s.version for s in placed.values() if not s.is_code])
    order = [None, *lessons.values(), None]
    context = {
        "enrolment": enrolment,
        "lesson": lesson,
        "parts": [(p.html, placed.get(p.question), quizzes.get(p.question)) for p in lesson.parts],
        "previous": order[order.index(lesson) - 1],
        "next": order[order.index(lesson) + 1],
    }
    return render(request, "study/lesson.html", context)
