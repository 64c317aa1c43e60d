"""A worker's background thread: it renews leases, says that the worker is alive, and sweeps."""

import logging
import os
import socket
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import close_old_connections, connection
from django.db.models.functions import Now

from courseapp.submissions import queue
from courseapp.submissions.models import Worker

BEATS_PER_LEASE = 8

log = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self) -> None:
        self._worker = Worker(id=uuid.uuid4(), name=worker_name(os.getpid()))
        self._leases: set[queue.Lease] = set()
        self._stopping = threading.Event()

    @contextmanager
    def beating(self, obstacle: str = "") -> Iterator[None]:
        self._worker.obstacle = obstacle
        self._stopping.clear()
        thread = threading.Thread(target=self._run, name="heartbeat", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()
            Worker.objects.filter(pk=self._worker.pk).delete()

    @contextmanager
    def renewing(self, lease: queue.Lease) -> Iterator[None]:
        self._leases.add(lease)
        try:
            yield
        finally:
            self._leases.remove(lease)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                close_old_connections()
                self._beat()
            except Exception:
                log.exception("A heartbeat failed; the next will try again.")
            self._stopping.wait(settings.LEASE_SECONDS / BEATS_PER_LEASE)
        connection.close()

    def _beat(self) -> None:
        queue.renew(self._leases.copy())
        self._worker.expires_at = queue.lease_end(0.5)
        self._worker.save()
        Worker.objects.filter(expires_at__lt=Now()).delete()
        if not self._worker.obstacle:
            queue.sweep()


def worker_name(pid: int) -> str:
    return f"{pid}@{socket.gethostname()}"
