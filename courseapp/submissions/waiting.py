"""Waiting for a verdict in a web request, and saying why it has not come."""

import threading
import time

from django.db.models import QuerySet
from django.db.models.functions import Now

from courseapp.submissions.models import State, Submission, Worker

WAIT_SECONDS = 0.5
MAX_WAITERS = 4

# Only a few of a web process's threads may wait. The rest answer at once, and the page asks again.
_seats = threading.BoundedSemaphore(MAX_WAITERS)


def settle(submission: Submission) -> None:
    """Brings `submission` up to date, after waiting a moment for its verdict if there is a seat."""
    if submission.is_done or not _seats.acquire(blocking=False):
        return
    try:
        done = Submission.objects.filter(pk=submission.pk, state=State.DONE)
        start = time.monotonic()
        while (waited := time.monotonic() - start) < WAIT_SECONDS and not done.exists():
            time.sleep(max(0.002, waited / 10))
    finally:
        _seats.release()
    submission.refresh_from_db(fields=["state", "result", "status", "score", "mistake"])


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(expires_at__gt=Now())


def obstacle() -> str | None:
    """Why no code is being marked, by the workers' own reports: this host may not be one."""
    reports = set(live_workers().values_list("obstacle", flat=True))
    if not reports:
        return "No worker is running."
    return None if "" in reports else " ".join(sorted(reports))
