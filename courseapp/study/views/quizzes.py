from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from courseapp.classes import access
from courseapp.refusals import from_script
from courseapp.study import practice
from courseapp.study.progress import standings
from courseapp.study.sheets import sheets


@require_http_methods(["GET", "HEAD", "POST"])
def quiz(request: HttpRequest, class_slug: str, slug: str) -> HttpResponse:
    enrolment = access.member(request, class_slug)
    version = access.quiz(enrolment, slug)
    action, stale = request.POST.get("_action"), False
    if request.method == "POST":
        seen = request.POST.get("_seen", "")
        try:
            match action:
                case "solution":
                    practice.show_solution(enrolment, version, seen)
                case "another":
                    practice.try_another(enrolment, version, seen)
                case _:
                    practice.answer(enrolment, version, seen, request.POST.dict())
        except practice.StalePage:
            stale = True
    sheet = sheets(enrolment, [version])[slug]
    context = {
        "enrolment": enrolment,
        "standing": standings(enrolment, [slug])[slug],
        "sheet": sheet.holding(request.POST.dict())
        if action == "solution" and not stale
        else sheet,
        "stale": stale,
    }
    template = "study/quiz.html" if from_script(request) else "study/quiz_page.html"
    return render(request, template, context)
