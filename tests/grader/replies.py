"""The checker's whole path from a student's bytes to a comparison, for property tests and fuzzing.

pip install atheris
python -m tests.grader.replies -max_total_time=120 -timeout=2 -rss_limit_mb=1024
"""

import contextlib
import sys


def read(data):
    """A value or a refusal. Any other exception is a bug."""
    from grader.cells import messages
    from grader.cells.checker.compare import Mismatch, assert_close, assert_equal, recorded
    from grader.cells.checker.programs import Program, ProgramLost
    from grader.cells.checker.student import decode_reply

    reply = decode_reply(data)
    if not isinstance(reply, messages.Returned):
        return reply

    class Hostile(Program):
        def exchange(self, request):
            return reply

    try:
        value = Hostile().module.f()
    except ProgramLost:
        return None
    for expected in ([[1.0, 2.0]], 3, (1.0, [2.0]), {"a": 1.0}, "text"):
        for compare in (assert_close, assert_equal):
            with contextlib.suppress(Mismatch):
                compare(value, expected)
    recorded.clear()
    return value


def fuzz():
    import atheris

    with atheris.instrument_imports(include=["grader"]):
        read(b"")
    # Half of the inputs start as a reply does, or few would get past the first bytes.
    atheris.Setup(sys.argv, lambda data: (read(data), read(b"\x92\xa8Returned" + data)))
    atheris.Fuzz()


if __name__ == "__main__":
    fuzz()
