"""The parts of the benchmarks that run inside a site, through its `shell` command."""

import itertools
import json
import time
from collections import defaultdict
from statistics import median

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from courseapp.accounts.models import User
from courseapp.classes.models import Class, Enrolment
from courseapp.study import practice
from courseapp.study.sheets import sheets
from courseapp.submissions.models import State, Submission
from courseapp.submissions.submit import submit_code
from quizzes.models import Question, QuestionVersion
from quizzes.storage import load_question
from quizzes.types.base import Entry
from tests import submissions

_STATEMENTS = ("SELECT", "INSERT", "UPDATE", "DELETE")


def mark_jobs(count: int) -> None:
    """Submit right and wrong code, a fifth of it torch, and wait until a worker has marked it."""
    work = []
    for slug in ("conv2d", "conv2d", "max-pool2d", "max-pool2d", "small-cnn"):
        version = Question.objects.get(slug=slug).current
        sources = [*submissions.right(slug).values(), *dict(submissions.wrong(slug)).values()]
        files = map(load_question(version).exercise.submission_of, sources)
        work.append((version, itertools.cycle(list(files))))
    students = [_new_student() for _ in range(20)]
    for number in range(count):
        version, files = work[number % len(work)]
        submit_code(students[number % len(students)], version, next(files), "submit", str(number))
    while Submission.objects.exclude(state=State.DONE).exists():
        time.sleep(0.1)
    if failed := Submission.objects.exclude(status="graded").first():
        raise SystemExit(f"A job was not graded: {failed.result}")


def _new_student() -> Enrolment:
    user = User.objects.create(username=f"s{User.objects.count()}")
    return Class.objects.get().enrolments.create(user=user, role="student")


def answer_quizzes() -> None:
    """Answer each bundled quiz on new variants, and print the medians for each type as JSON."""
    marking, requests, queries = defaultdict(list), defaultdict(list), defaultdict(set)
    client = Client(headers={"host": "localhost"})
    for question in list(Question.objects.exclude(current__type="code")) * 3:
        version = question.current
        direct, through_the_page = _new_student(), _new_student()
        client.force_login(through_the_page.user)
        url = reverse("quiz", args=["demo", question.slug])
        as_the_page_sends = {"X-Page-User": str(through_the_page.user_id)}

        seen, form = _right_answer(direct, version)
        start = time.perf_counter()
        practice.answer(direct, version, seen, form)
        marking[version.type].append(time.perf_counter() - start)

        seen, form = _right_answer(through_the_page, version)
        with CaptureQueriesContext(connection) as captured:
            start = time.perf_counter()
            client.post(url, {**form, "_seen": seen}, headers=as_the_page_sends)
            requests[version.type].append(time.perf_counter() - start)
        queries[version.type].add(sum(q["sql"].startswith(_STATEMENTS) for q in captured))
        for student in (direct, through_the_page):
            assert student.submissions.get().score in (1, None), question.slug
    rows = {t: [median(marking[t]), median(requests[t]), sorted(queries[t])] for t in marking}
    print(json.dumps(rows, sort_keys=True))


def _right_answer(student: Enrolment, version: QuestionVersion) -> tuple[str, Entry]:
    sheet = sheets(student, [version])[version.question.slug]
    return sheet.fingerprint, sheet.variant.entry_from_text(sheet.variant.typed_key())
