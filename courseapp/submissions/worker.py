"""A worker process: one judge, Celery's thread pool in front of it, and a heartbeat beside it."""

import logging
import threading
import time
import traceback
import warnings

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import close_old_connections

from courseapp.submissions import broker, queue
from courseapp.submissions.heartbeat import Heartbeat
from courseapp.submissions.models import CPU_QUEUE, Mode, Submission
from grader.job import Job
from grader.judge import Judge
from grader.runtimes import RUNTIMES
from grader.sandbox.errors import SandboxError
from grader.verdict import Verdict
from quizzes.code_question import CodeQuestion
from quizzes.folder import BUNDLED
from quizzes.storage import load_question

RETRY_SANDBOX_SECONDS = 60

log = logging.getLogger(__name__)


def new_judge() -> Judge:
    return Judge(hidden=[settings.DATA_DIR, BUNDLED])


def serve(threads: int) -> None:
    # Celery warns root about the code in tasks. Submitted code runs in cells, with no privileges.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    heartbeat = Heartbeat()
    with new_judge() as judge:
        _wait_for_walls(judge, heartbeat)

        @broker.app().task(name=broker.MARK_TASK, shared=False)  # type: ignore[untyped-decorator]
        def mark_task(submission_id: int) -> None:
            close_old_connections()
            mark(submission_id, judge, heartbeat)

        with heartbeat.beating():
            # Beside the first jobs, which wait only for their own runtime. Stopping waits for none.
            threading.Thread(target=_warm, args=[judge], name="warming", daemon=True).start()
            broker.app().Worker(
                pool="threads",
                concurrency=threads,
                queues=[CPU_QUEUE],
                quiet=True,
                redirect_stdouts=False,
                without_gossip=True,
                without_heartbeat=True,
                without_mingle=True,
            ).start()


def _wait_for_walls(judge: Judge, heartbeat: Heartbeat) -> None:
    """Takes no job until a cell is proven confined. Meanwhile, pages can say why."""
    while True:
        try:
            judge.prove("numpy")
            return
        except SandboxError as error:
            with heartbeat.beating(obstacle=str(error)):
                log.warning("Code cannot be marked here. %s", error)
                time.sleep(RETRY_SANDBOX_SECONDS)


def _warm(judge: Judge) -> None:
    for runtime in RUNTIMES:
        try:
            judge.prove(runtime)
        except SandboxError as error:
            log.warning(
                "The %s runtime did not start; its first job tries again. %s", runtime, error
            )


def mark(submission_id: int, judge: Judge, heartbeat: Heartbeat) -> None:
    if not (lease := queue.claim(submission_id)):
        return
    with heartbeat.renewing(lease):
        submission = Submission.objects.select_related("version").get(pk=submission_id)
        queue.finish(lease, _verdict(submission, judge))
    queue.dispatch(submission.queue)


def _verdict(submission: Submission, judge: Judge) -> Verdict:
    try:
        question = load_question(submission.version)
        assert isinstance(question, CodeQuestion)
        job = Job(
            question.exercise,
            submission.answer,
            int(submission.seed),
            "run" if submission.mode == Mode.RUN else "submit",
        )
        return judge.mark(job)
    except Exception:
        return Verdict("error", fault="platform", detail=traceback.format_exc())
