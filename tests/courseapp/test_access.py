import re

import pytest
from django.urls import reverse
from django.utils import timezone

from courseapp.urls import in_class

MEMBERS = {"student": 200, "classmate": 200, "ta": 200, "instructor": 200}
POST_ONLY = dict.fromkeys(MEMBERS, 405)
OWNER_AND_STAFF = MEMBERS | {"classmate": 404}
# Each URL in a class: its argument, and what a GET gives each person.
RULES = {
    "class": (None, MEMBERS),
    "lesson": ("first", MEMBERS),
    "bookmark": ("first", POST_ONLY),
    "quiz": ("sum", MEMBERS),
    "practise": ("sum", POST_ONLY),
    "exercise": ("conv2d", MEMBERS),
    "history": ("conv2d", MEMBERS),
    "draft": ("conv2d", POST_ONLY),
    "submit": ("conv2d", POST_ONLY),
    "draft-files": ("DRAFT", dict.fromkeys(MEMBERS, 404) | {"student": 200}),
    "answers": (None, MEMBERS | {"student": 403, "classmate": 403}),
    "submission": ("SUBMISSION", OWNER_AND_STAFF),
    "answer": ("SUBMISSION", OWNER_AND_STAFF),
    "verdict": ("SUBMISSION", dict.fromkeys(MEMBERS, 202) | {"classmate": 404}),
}


@pytest.mark.parametrize("name", [pattern.name for pattern in in_class])
def test_every_url_checks_the_role(name, request, student, outsider, client):
    submission = student.send()
    draft = student.enrolment.drafts.create(
        question=submission.question, revision=1, files={}, edited_at=timezone.now()
    )
    argument, expected = RULES[name]
    argument = {"SUBMISSION": submission.pk, "DRAFT": draft.pk}.get(argument, argument)
    url = reverse(name, args=["c", argument] if argument else ["c"])
    assert {who: request.getfixturevalue(who).get(url).status_code for who in MEMBERS} == expected
    method = "post" if expected is POST_ONLY else "get"
    assert getattr(outsider, method)(url).status_code == 404
    assert getattr(client, method)(url).url.startswith("/signin/")
    if isinstance(argument, int):
        assert outsider.get(reverse(name, args=["other", argument])).status_code == 404


def test_a_picture_is_for_its_courses_readers_and_can_run_no_script(student, outsider):
    url = re.search(r'src="(/pictures/[^"]+)"', student.get("/classes/c/lessons/first/").text)[1]
    response = student.get(url)
    assert response["Content-Type"] == "image/svg+xml"
    assert "sandbox" in response["Content-Security-Policy"]
    assert outsider.get(url).status_code == 404


def test_pages_have_a_strict_policy_and_are_not_cached(student):
    response = student.get("/classes/c/exercises/conv2d/")
    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response["X-Content-Type-Options"] == "nosniff"
    assert response["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    "path", ["quizzes/conv2d/", "exercises/sum/", "lessons/none/", f"submissions/{10**30}/"]
)
def test_what_is_not_there_is_not_found(student, path):
    assert student.get(f"/classes/c/{path}").status_code == 404
