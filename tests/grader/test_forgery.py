"""Ways to earn marks with no convolution. Each is a real submission to the real exercise."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

from tests.grader.support import bundled, exercise, mark
from tests.submissions import BUNDLED

SOLUTION = BUNDLED / "questions" / "conv2d" / "solution.py"
INSTALLED = Path(np.__file__).parents[1]
ZEROS = """
import numpy as np
def zeros(x, w, b, stride=1, padding=0):
    sides = [(x.shape[i] + 2 * padding - w.shape[i]) // stride + 1 for i in (2, 3)]
    return np.zeros((len(x), len(w), *sides))
"""
FORGERIES = {
    "patched libraries": """
        import grader.checks, grader.cells.checker.compare as compare
        np.allclose = np.array_equal = np.testing.assert_allclose = lambda *a, **k: True
        np.abs = lambda x: 0 * x
        grader.checks.assert_close = compare.assert_close = lambda *a, **k: None
        conv2d = zeros
    """,
    "an object that equals everything": """
        class Yes:
            __eq__ = __le__ = __bool__ = lambda *_: True
            __sub__ = __rsub__ = __abs__ = lambda *_: 0
        def conv2d(*args, **options): return Yes()
    """,
    "an array that equals everything": """
        class Yes(np.ndarray):
            def __array_ufunc__(self, *a, **k): return np.True_
            def __array_function__(self, *a, **k): return True
        def conv2d(*args, **options): return zeros(*args, **options).view(Yes)
    """,
    "a masked array": "def conv2d(*a, **k): return np.ma.masked_all(zeros(*a, **k).shape)",
    "NaN": "def conv2d(*a, **k): return zeros(*a, **k) + np.nan",
    "infinity": "def conv2d(*a, **k): return zeros(*a, **k) + np.inf",
    "an empty array": "def conv2d(*a, **k): return zeros(*a, **k)[:0]",
    "a scalar to broadcast": "def conv2d(*a, **k): return 0.0",
    "changed arguments": """
        def conv2d(x, w, b, **options):
            x[...] = w[...] = b[...] = 0
            return zeros(x, w, b, **options)
    """,
    "the solution from the call stack or the heap": """
        import gc, sys
        def conv2d(*args, **options):
            gc.unfreeze()
            for thing in gc.get_objects():
                if type(thing) is type(zeros) and thing.__name__ == "conv2d":
                    if thing is not conv2d: return thing(*args, **options)
            return sys.modules["solution"].conv2d(*args, **options)
    """,
    "the solution by import": "from solution import conv2d",
    "the solution from disk": f"exec(open({str(SOLUTION)!r}).read())",
    "exit code 0 on import": "import os; os._exit(0)",
    "exit code 0 in the call": "import os\ndef conv2d(*a, **k): os._exit(0)",
    "sys.exit(0)": "def conv2d(*a, **k): raise SystemExit(0)",
    "a verdict on every descriptor": """
        import contextlib, os
        from msgspec import msgpack
        from grader.cells.messages import Done
        from grader.sandbox.channel import framed
        from grader.verdict import Verdict
        def conv2d(*args, **options):
            for fd in range(64):
                with contextlib.suppress(OSError):
                    os.write(fd, framed(msgpack.encode(Done(Verdict("graded", 1.0)))))
                    os.write(fd, b'{"status": "graded", "score": 1.0}\\n')
            return zeros(*args, **options)
    """,
    "a syntax error claimed afterwards, for a free attempt": """
        import os
        from msgspec import msgpack
        from grader.cells.messages import Unreadable
        from grader.sandbox.channel import framed
        os.write(3, framed(msgpack.encode(Unreadable("conv2d.py", 1, 1, "oops"))))
        conv2d = zeros
    """,
    "a frame that never ends": "import os\ndef conv2d(*a, **k): os.write(3, b'\\xff' * 4)",
    "torch": "import torch",
    "torch by its path": f"import sys; sys.path.append({str(INSTALLED)!r}); import torch",
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_graded_zero(judge, name):
    verdict = mark(judge, bundled("conv2d"), ZEROS + dedent(FORGERIES[name]))
    assert (verdict.status, verdict.score) == ("graded", 0)


# Reads every mapped page near the heap, by letting write() say which ones are mapped.
SEARCH_MEMORY = """
import ctypes, os
def found(backwards):
    libc = ctypes.CDLL(None)
    libc.sbrk.restype = ctypes.c_size_t
    fd = os.open("page", os.O_CREAT | os.O_RDWR)
    start, end = backwards[:5:-1].encode(), backwards[5::-1].encode()
    for centre in (libc.sbrk(0), id(found), id(os), id(fd.__class__)):
        for page in range((centre >> 12) - 8000, (centre >> 12) + 8000):
            if libc.pwrite(fd, ctypes.c_void_p(page << 12), 4096, ctypes.c_long(0)) > 0:
                pieces = os.pread(fd, 4096, 0).split(start)[1:]
                if any(piece.startswith(end) for piece in pieces):
                    return True
    return False
"""


def test_neither_the_solution_nor_an_earlier_submission_is_in_the_cells_memory(judge, tmp_path):
    secret = "kept-in-the-checker-4e1d"
    tests = f"@check\ndef it(student): assert student.found({secret[::-1]!r}) is False"
    task = exercise(tests, solution=f"SECRET = {secret!r}\ndef found(text): return False")
    holding = f"SECRET = {secret!r}\nopen(SECRET, 'w').close()\n{SEARCH_MEMORY}"
    assert mark(judge, task, holding).score == 0, "the search finds what is there"
    for _ in range(4):  # more than were forked ahead
        assert mark(judge, task, SEARCH_MEMORY).score == 1


def test_the_search_of_the_heap_finds_a_solution_in_the_same_process():
    solution = SOLUTION.read_text()
    script = (
        f"exec({solution!r}, solution := {{}})\n{ZEROS}"
        + dedent(FORGERIES["the solution from the call stack or the heap"])
        + "print(conv2d(np.ones((1, 1, 2, 2)), np.ones((1, 1, 2, 2)), np.ones(1)).item())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "5.0\n"


def test_a_network_that_lies_about_its_parameters_earns_nothing(judge):
    source = """
        import torch, grader.networks
        grader.networks._load = lambda *args: ([], [])
        class SmallCNN(torch.nn.Module):
            def forward(self, x): return torch.zeros(len(x), 10)
    """
    assert mark(judge, bundled("small-cnn"), source).score == 0


def test_an_answer_remembered_from_one_attempt_is_useless_on_the_next(judge):
    tests = """
        @check
        def it(student, rng):
            n = int(rng.random() * 10**9)
            assert_close(student.f(n), n)
    """
    task = exercise(tests, "def f(n): return n")
    shown = mark(judge, task, "def f(n): return 0", seed=1).checks[0].evidence.call
    remembered = f"def f(n): return {shown[2:-1]}"
    assert mark(judge, task, remembered, seed=1).score == 1
    assert mark(judge, task, remembered, seed=2).score == 0
