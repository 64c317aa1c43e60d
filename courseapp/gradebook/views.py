"""The record: who answered what."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from courseapp.classes.access import member, staff
from courseapp.study.sheets import Sheet
from courseapp.submissions import access, waiting

PAGE_SIZE = 50


@require_safe
def answers(request: HttpRequest, class_slug: str) -> HttpResponse:
    enrolment = staff(request, class_slug)
    everything = (
        access.submissions(enrolment)
        .select_related("enrolment__user", "version")
        .defer("answer", "result", "version__files")
        .order_by("-pk")
    )
    errors = everything.filter(status="error")
    only_errors = "errors" in request.GET
    paginator = Paginator(errors if only_errors else everything, PAGE_SIZE)
    context = {
        "enrolment": enrolment,
        "page": paginator.get_page(request.GET.get("page")),
        "error_count": errors.count(),
        "only_errors": only_errors,
        "obstacle": waiting.obstacle(),
    }
    return render(request, "gradebook/answers.html", context)


@require_safe
def submission(request: HttpRequest, class_slug: str, pk: int) -> HttpResponse:
    enrolment = member(request, class_slug)
    found = access.submission(enrolment, pk)
    context = {
        "enrolment": enrolment,
        "submission": found,
        "sheet": None if found.is_code else Sheet.of_submission(found, enrolment.is_staff),
        "obstacle": waiting.obstacle,
    }
    return render(request, "gradebook/submission.html", context)
