"""Receiving answers."""

import hashlib
import json
from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from courseapp.classes.models import Enrolment
from courseapp.refusals import Refusal
from courseapp.submissions import queue
from courseapp.submissions.models import CPU_QUEUE, Submission
from grader import job
from quizzes.code_question import CodeQuestion
from quizzes.models import QuestionVersion
from quizzes.storage import load_question


def submit_code(
    enrolment: Enrolment, version: QuestionVersion, files: Mapping[str, str], mode: str, token: str
) -> Submission:
    """Stores the files, then queues them. Requests alike in token and content are one."""
    question = load_question(version)
    assert isinstance(question, CodeQuestion)
    if reason := job.refusal(files, question.exercise.settings.file):
        raise Refusal(reason)
    content = json.dumps([token, version.question_id, mode, files], sort_keys=True)
    key = hashlib.sha256(content.encode()).hexdigest()
    with transaction.atomic():
        enrolment.lock()
        if first := enrolment.submissions.exclude(request_key="").filter(request_key=key).first():
            return first
        check_rate(enrolment)
        # Robust, because the submission is safe once committed: the sweep will queue it.
        transaction.on_commit(lambda: queue.dispatch(CPU_QUEUE), robust=True)
        return enrolment.submissions.create(
            question_id=version.question_id,
            version=version,
            mode=mode,
            answer=dict(files),
            seed=str(job.new_seed()),
            request_key=key,
            queue=CPU_QUEUE,
        )


def check_rate(enrolment: Enrolment) -> None:
    """Exact only while the caller holds `enrolment.lock()`."""
    limit = settings.SUBMISSIONS_PER_MINUTE
    recent = enrolment.submissions.filter(received_at__gt=timezone.now() - timedelta(minutes=1))
    if recent.count() >= limit:
        message = f"The limit is {limit} answers a minute. Wait a moment, then send this one again."
        raise Refusal(message, 429)
