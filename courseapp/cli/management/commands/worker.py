import os
import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management import CommandError

from courseapp.cli.site import SiteCommand, require_migrated
from courseapp.submissions.worker import serve


class Command(SiteCommand):
    help = "Mark submitted code from the queue. `up` starts one worker by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--concurrency",
            type=int,
            # At least four, so that a few endless loops do not hold up the whole class.
            default=max(4, os.cpu_count() or 1),
            metavar="N",
            help="jobs at a time; default %(default)s",
        )

    def handle(self, *args: Any, concurrency: int, **options: Any) -> None:
        if concurrency < 1:
            raise CommandError("--concurrency must be at least 1.")
        require_migrated()
        # Until Celery installs its own handler, which lets running jobs finish.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            serve(concurrency)
