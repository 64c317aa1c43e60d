"""What a student is told when their code meets a limit or its process ends."""

import signal

from grader.exercise import Limits
from grader.sandbox.watch import OPEN_FILES, SCRATCH_ENTRIES


def advice(limits: Limits) -> dict[str, str]:
    """By the name of the breach."""
    seconds = f"{limits.seconds:g} second{'' if limits.seconds == 1 else 's'}"
    return {
        "TIME": f"Your code ran for more than {seconds}. Look for a loop that never ends.",
        "SLEEP": f"Your code waited for more than {seconds} without computing anything.",
        "MEMORY": (
            f"Your code asked for more than {limits.memory_mb} MB of memory. "
            "Look for a huge array, or a list that keeps growing."
        ),
        "THREADS": f"Your code started too many threads; the limit is {limits.threads}.",
        "SCRATCH": (
            f"Your code wrote more than {limits.scratch_mb} MB or {SCRATCH_ENTRIES} files to disk."
        ),
        "FILES": f"Your code had more than {OPEN_FILES} files open at once.",
        "HEADLESS": "Your code ended its main thread before it returned.",
    }


def ending(exit_code: int) -> str:
    if exit_code >= 0:
        return "Your code ended its own process before it returned."
    reason = (signal.strsignal(-exit_code) or "unknown signal").lower()
    return f"Your code crashed Python ({reason}). Look for a view that reaches outside its array."
