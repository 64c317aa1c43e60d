import pytest

from tests.grader.support import exercise, mark, passes

LIMITS = {"seconds": 0.3, "memory_mb": 64, "threads": 8, "scratch_mb": 2}
# Long enough for the supervisor to look, and short of the limit on sleep.
LINGER = "\nimport time; time.sleep(0.25)"

# Each is bounded, and well past its limit: what it does, and what the student is told.
HOGS = {
    "time": ("import time\nwhile time.process_time() < 1: pass", "ran for more than 0.3 seconds"),
    "time, with signals ignored": (
        "import signal, time\n"
        "for number in (1, 2, 14, 15, 24): signal.signal(number, signal.SIG_IGN)\n"
        "while time.process_time() < 1: pass",
        "ran for more than",
    ),
    "sleep": ("import time; time.sleep(1)", "waited for more than"),
    "one allocation": ("bytearray(400 << 20)", "64 MB of memory"),
    "growth": ("held = [b'x' * (1 << 20) for _ in range(100)]" + LINGER, "64 MB of memory"),
    "shared memory": (
        "import mmap; held = mmap.mmap(-1, 100 << 20); held[::4096] = b'x' * (25 << 10)" + LINGER,
        "64 MB of memory",
    ),
    "threads": (
        "import threading, time; threading.stack_size(1 << 16)\n"
        "for _ in range(40): threading.Thread(target=time.sleep, args=[0.25]).start()" + LINGER,
        "too many threads",
    ),
    "open files": ("held = [os.open('.', os.O_RDONLY) for _ in range(200)]", "files open"),
    "one file": ("with open('f', 'wb') as file: file.write(bytes(3 << 20))", "2 MB"),
    "many files": ("for n in range(6): open(str(n), 'wb').write(bytes(1 << 20))" + LINGER, "2 MB"),
    "empty files": ("for n in range(1500): open(str(n), 'w').close()" + LINGER, "1000 files"),
    "deleted files": (
        "import tempfile; held = [tempfile.TemporaryFile() for _ in range(6)]\n"
        "for file in held: file.write(bytes(1 << 20))" + LINGER,
        "2 MB",
    ),
    "deleted files held by a mapping": (
        "for n in range(6):\n"
        "    with open('f', 'w+b') as file:\n"
        "        file.write(bytes(1 << 20))\n"
        "        libc.mmap(None, 4096, 1, 1, file.fileno(), ctypes.c_long(0))\n"
        "    os.remove('f')" + LINGER,
        "2 MB",
    ),
}


def hog(body):
    return "import ctypes, os\nlibc = ctypes.CDLL(None)\n" + body


@pytest.mark.parametrize("name", HOGS)
def test_a_students_hog_fails_its_check_alone(judge, name):
    body, message = HOGS[name]
    tests = """
        @example
        def greedy(student): student.greedy()

        @example
        def modest(student): assert student.modest() == 1
    """
    source = f"def greedy(): exec({hog(body)!r}, {{}})\ndef modest(): return 1"
    task = exercise(tests, "def greedy(): pass", limits=LIMITS)
    verdict = mark(judge, task, source, mode="run")
    assert passes(verdict) == [False, True]
    assert message in verdict.checks[0].message


@pytest.mark.parametrize("name", HOGS)
def test_the_hogs_succeed_unconfined(unconfined, name):
    assert unconfined("exec(HOG, {})", HOG=hog(HOGS[name][0]))


@pytest.mark.parametrize(
    "body",
    [
        "bytearray(4 << 30)",
        "import time; time.sleep(3)",
        *(HOGS[name][0] for name in ("threads", "open files", "many files", "deleted files")),
    ],
)
def test_an_authors_hog_is_our_error(judge, body):
    tests = f"@check\ndef greedy(): exec({hog(body)!r}, {{}})"
    verdict = mark(judge, exercise(tests, limits=LIMITS), "pass")
    assert (verdict.status, verdict.fault, verdict.score) == ("error", "author", None)


def test_a_limit_cannot_be_raised(confined, unconfined):
    attack = "import resource as r; r.setrlimit(r.RLIMIT_AS, (-1, -1))"
    assert not confined(f"try: {attack}\nexcept ValueError: return False")
    assert unconfined(attack)


def test_code_that_leaves_its_main_thread_is_stopped(judge):
    source = """
        import ctypes, threading, time
        def f():
            threading.Thread(target=time.sleep, args=[3]).start()
            ctypes.CDLL(None).pthread_exit(None)
    """
    task = exercise("@example\ndef it(student): student.f()", "def f(): pass")
    assert "main thread" in mark(judge, task, source, mode="run").feedback


def test_the_runtimes_imports_are_not_charged(judge):
    tests = "@check\ndef it(student): assert student.f() == 24 << 20"
    source = """
        import time
        def f():
            held = b"x" * (24 << 20)
            time.sleep(0.05)
            return len(held)
    """
    task = exercise(tests, runtime="torch", limits={"seconds": 0.3, "memory_mb": 32})
    assert mark(judge, task, source).score == 1
