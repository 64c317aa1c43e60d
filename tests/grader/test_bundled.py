"""The three exercises with fixed ids, against submissions written apart from their solutions."""

import runpy

import numpy as np
import pytest
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import from_numpy

from grader.cells.checker.draws import Draws
from grader.cells.checker.suite import Check
from grader.job import Job
from tests import submissions
from tests.grader.support import bundled, mark

NAMES = ["conv2d", "max-pool2d", "small-cnn"]


def verdicts(judge, name, source):
    exercise = bundled(name)
    return list(judge.mark_many(Job(exercise, exercise.submission_of(source), s) for s in range(8)))


@pytest.mark.parametrize(("name", "style"), [(n, s) for n in NAMES for s in submissions.right(n)])
def test_every_right_style_gets_full_marks(judge, name, style):
    source = submissions.right(name)[style]
    assert {(v.score, v.mistake) for v in verdicts(judge, name, source)} == {(1, None)}
    assert mark(judge, bundled(name), source, mode="run").score == 1


@pytest.mark.parametrize(
    ("name", "mistake", "source"),
    [pytest.param(n, m, s, id=f"{n}-{m}") for n in NAMES for m, s in submissions.wrong(n)],
)
def test_a_mistake_loses_marks_under_its_own_name(judge, name, mistake, source):
    assert {(v.score < 1, v.mistake) for v in verdicts(judge, name, source)} == {(True, mistake)}


def test_stride_one_alone_earns_something(judge):
    source = dict(submissions.wrong("conv2d"))["ignores-stride"]
    assert mark(judge, bundled("conv2d"), source).score == pytest.approx(0.6)


def loaded(name, file):
    return runpy.run_path(str(submissions.BUNDLED / "questions" / name / file))


@settings(max_examples=25)
@given(st.integers(0, 2**64))
def test_hidden_convolutions_cover_every_feature_on_every_seed_and_agree_with_torch(seed):

    calls = []

    class Torch:
        @staticmethod
        def conv2d(x, w, b, stride=1, padding=0):
            calls.append((x.shape, w.shape, stride, padding))
            return F.conv2d(from_numpy(x), from_numpy(w), from_numpy(b), stride, padding)

    solution = type("Solution", (), loaded("conv2d", "solution.py"))
    for check in loaded("conv2d", "tests.py").values():
        for case in range(len(check.cases) if isinstance(check, Check) and check.points else 0):
            check.call(case, student=Torch, solution=solution, rng=Draws(seed + len(calls)))
    assert {stride for _, _, stride, _ in calls} == {1, 2, 3}
    assert {padding for *_, padding in calls} == {0, 1, 2, 3}
    assert sum(x[2] == x[3] or w[2] == w[3] for x, w, _, _ in calls) == 1
    assert any(min(x[0], x[1], w[0], stride, padding + 1) > 1 for x, w, stride, padding in calls)


@given(st.integers(1, 4), st.integers(1, 4), st.integers(4, 9), st.integers(4, 9))
def test_the_pooling_solution_agrees_with_torch(size, stride, height, width):
    x = np.random.default_rng(height).normal(size=(2, 3, height, width))
    ours = loaded("max-pool2d", "solution.py")["max_pool2d"](x, size, stride)
    np.testing.assert_array_equal(ours, F.max_pool2d(from_numpy(x), size, stride))


@pytest.mark.parametrize(
    ("name", "line"), [("conv2d", "import numpy as np"), ("small-cnn", "import torch")]
)
def test_a_starter_imports_what_students_need(name, line):
    assert line in bundled(name).files["starter.py"].splitlines()
