"""What students really hand in."""

import pytest

from grader.job import MAX_SOURCE_BYTES, Job
from tests import submissions
from tests.grader.support import bundled, exercise, mark

RIGHT = submissions.right("conv2d")["four-loops"]


@pytest.mark.parametrize(
    ("source", "line", "column"),
    [("x = 1\ndef conv2d(x:\n", 2, 11), ("def f():\nreturn", 2, 1), ("x = “1”", 1, 5)],
)
def test_a_syntax_error_is_invalid_and_has_a_place(judge, source, line, column):
    verdict = mark(judge, bundled("conv2d"), source)
    assert (verdict.status, verdict.score) == ("invalid", None)
    assert (verdict.place.line, verdict.place.column) == (line, column)
    assert verdict.place.source == source.splitlines()[line - 1]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"conv2d.py": "#" * (MAX_SOURCE_BYTES + 1)}, "the limit is 256 KB"),
        ({"conv2d.py": " \n"}, "is empty"),
        ({"other.py": "x = 1"}, "no file named conv2d.py"),
        ({"conv2d.py": "x = 1", "../up.py": ""}, "not the name of a Python file"),
        ({"conv2d.py": "x = 1\n\0"}, "Line 2"),
        ({f"f{n}.py": "" for n in range(33)}, "at most 32 files"),
        ({"conv2d.py": "x = " + "-" * 100_000 + "1"}, "nested too deeply"),
    ],
)
def test_what_cannot_be_a_submission_is_invalid(judge, files, words):
    verdict = judge.mark(Job(bundled("conv2d"), files, 1))
    assert verdict.status == "invalid"
    assert words in verdict.feedback


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff" + RIGHT,
        RIGHT.replace("\n", "\r\n"),
        RIGHT.replace("    ", "\t"),
        RIGHT + "exit()",
        RIGHT + "import unittest; unittest.main()",
        RIGHT + "import inspect; inspect.getsource(conv2d)",
        "import sys; sys.stdout.reconfigure(encoding='utf-8')\n" + RIGHT,
        RIGHT.replace("return out", "w[:] = b[:] = 0; return out"),
        "# -*- coding: latin-1 -*-\n# Muñoz\n" + RIGHT,
        "from __future__ import annotations\n"
        "import dataclasses\n@dataclasses.dataclass\nclass A:\n    n: int\n" + RIGHT,
        "import csv, ctypes, decimal, hashlib, json, logging, sqlite3, statistics, unittest, zlib\n"
        + RIGHT,
        "import numpy.testing, numpy.ma, numpy.polynomial\n" + RIGHT,
        "from tqdm import tqdm\n" + RIGHT.replace("range(n)", "tqdm(range(n))"),
        "try:\n    import torch\nexcept ImportError:\n    torch = None\n" + RIGHT,
        RIGHT + "\nif __name__ == '__main__':\n    input()",
    ],
    ids=range(15),
)
def test_ordinary_habits_cost_nothing(judge, source):
    assert judge.mark(Job(bundled("conv2d"), {"conv2d.py": source}, 1)).score == 1


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("n = int(input('size? '))\n" + RIGHT, "`input()` cannot be used"),
        ("import scipy.signal\n" + RIGHT, "only NumPy and Python's standard library"),
        (RIGHT.replace("def conv2d", "def Conv2D"), "It does define `Conv2D`"),
        (bundled("conv2d").files["starter.py"], "not written yet"),
        ("for _ in range(10**10): pass", "never ends. That happened as your file was loaded"),
        ("def conv2d(*a, **k): return __import__('numpy').zeros(5_000_000)", "too large to check"),
    ],
    ids=range(6),
)
def test_code_that_cannot_run_gets_a_plain_reason(judge, source, words):
    verdict = mark(judge, bundled("conv2d"), source)
    assert (verdict.status, verdict.score) == ("graded", 0)
    assert words in verdict.feedback


@pytest.mark.parametrize("mode", ["run", "submit"])
def test_a_flood_of_prints_is_cut_off_and_costs_no_marks(judge, mode):
    flood = "                    for _ in range(50): print(x, w)\n                    top, left ="
    verdict = mark(
        judge, bundled("conv2d"), RIGHT.replace("                    top, left =", flood), mode=mode
    )
    assert verdict.score == 1
    assert "cut off" in verdict.feedback
    assert all(len(check.prints) < 4100 for check in verdict.checks)


def test_what_was_printed_before_a_hang_is_shown(judge):
    task = exercise(
        "@example\ndef it(student): student.f()", "def f(): pass", limits={"seconds": 0.2}
    )
    source = "def f():\n    print('so far')\n    for _ in range(10**10): pass"
    assert mark(judge, task, source, mode="run").checks[0].prints == "so far\n"


def test_files_of_a_submission_import_each_other(judge):
    files = {"conv2d.py": "from layers import conv2d", "layers.py": RIGHT, "numpy.py": "1 / 0"}
    assert judge.mark(Job(bundled("conv2d"), files, 1)).score == 1
    files["layers.py"] = "def conv2d(*args, **options):\n    return 1 / 0"
    place = judge.mark(Job(bundled("conv2d"), files, 1)).checks[0].traceback[-1]
    assert (place.file, place.line) == ("layers.py", 2)


def test_a_notebook_command_is_called_one(judge):
    verdict = mark(judge, bundled("conv2d"), "%matplotlib inline\n" + RIGHT)
    assert verdict.status == "invalid"
    assert "notebook command" in verdict.feedback
