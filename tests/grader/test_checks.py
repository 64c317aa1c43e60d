"""The API that authors write tests in."""

from textwrap import dedent

import pytest

from tests.grader.support import exercise, mark

AFFINE = """
def forward(x, w): return x @ w, (x, w)
def backward(dout, cache):
    x, w = cache
    return dout @ w.T, x.T @ dout
"""
LAYER_TESTS = """
    @check
    def both_ways(student, solution, rng):
        x, w, dout = (rng.normal(size=shape) * 1e-4 for shape in [(2, 3), (3, 4), (2, 4)])
        out, cache = student.forward(x, w)
        assert_close(out, solution.forward(x, w)[0])
        dx = numerical_gradient(lambda x: solution.forward(x, w)[0], x, dout)
        dw = numerical_gradient(lambda w: solution.forward(x, w)[0], w, dout)
        assert_close(student.backward(dout, cache), (dx, dw), name="the gradients")
"""


@pytest.mark.parametrize(
    ("stored", "opened"),
    [
        ("(x, w)", "cache"),
        ("{'x': x, 'w': w, 'f': len}", "cache['x'], cache['w']"),
        ("__import__('collections').namedtuple('C', 'x w')(x, w)", "cache.x, cache.w"),
        ("lambda: (x, w)", "cache()"),
    ],
)
def test_a_cache_of_any_form_goes_back_to_the_backward_pass(judge, stored, opened):
    source = AFFINE.replace("w, (x, w)", f"w, {stored}").replace("= cache", f"= {opened}")
    assert mark(judge, exercise(LAYER_TESTS, AFFINE), source).score == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("x.T @ dout", "0 * w", "The gradients[1] is wrong"),
        ("x @ w, (x, w)", "None", "with no `return`, which the check cannot use"),
    ],
)
def test_a_wrong_layer_is_the_students_fault(judge, old, new, words):
    verdict = mark(judge, exercise(LAYER_TESTS, AFFINE), AFFINE.replace(old, new))
    assert (verdict.status, verdict.score) == ("graded", 0)
    assert words in verdict.feedback


def test_state_kept_in_an_argument_can_be_read_and_set(judge):
    tests = """
        @check
        def it(student, solution, rng):
            x, results = rng.normal(size=3), []
            for program in (student, solution):
                state = place(program, {"total": np.zeros(3), "rate": 1})
                program.add(x, state)
                state["rate"] = 10
                program.add(x, state)
                results.append(fetch(state)["total"])
            assert_close(*results)
    """
    right = "def add(x, state): state['total'] += state['rate'] * x; x[:] = 0"
    mistakes = {"ignores-rate": '"""No rate."""\n' + right.replace("state['rate'] * ", "")}
    task = exercise(tests, right, mistakes=mistakes)
    assert mark(judge, task, right).score == 1
    assert mark(judge, task, "def add(x, state): state['total'] += x").mistake == "ignores-rate"


def test_an_object_stays_in_the_cell_behind_a_handle(judge):
    tests = """
        @check
        def it(student):
            counter = student.Counter(5)
            counter.add(2)
            assert fetch(counter.total) == 7
            assert student.double(counter) == 14
    """
    source = """
        class Counter:
            def __init__(self, total): self.total = total
            def add(self, n): self.total += n
        def double(counter): return 2 * counter.total
    """
    assert mark(judge, exercise(tests, source), source).score == 1


@pytest.mark.parametrize(
    ("body", "score"),
    [("raise UnicodeError", 1), ("return 0", 0), ("raise KeyError", 0)],
)
def test_a_check_can_demand_an_error(judge, body, score):
    tests = "@check\ndef it(student):\n    with raises(ValueError): student.f()"
    task = exercise(tests, "def f(): raise ValueError")
    assert mark(judge, task, f"def f(): {body}").score == score


def test_a_check_cannot_swallow_a_students_error_by_accident(judge):
    tests = "@check\ndef it(student):\n    try: student.f()\n    except Exception: pass"
    assert mark(judge, exercise(tests, "def f(): pass"), "def f(): 1 / 0").score == 0


def test_points_weigh_checks_and_a_check_can_give_part_of_them(judge):
    tests = """
        @check(points=3, cases=[{"n": 1}, {"n": 2}])
        def part(student, n): return student.f(n)

        @check
        def whole(): pass

        @check(points=0)
        def for_nothing(student): assert student.f(1) == 1
    """
    verdict = mark(judge, exercise(tests, "def f(n): return 1"), "def f(n): return 0.5 / n")
    assert [check.earned for check in verdict.checks] == [0.75, 1, 0]
    assert verdict.score == 1.75 / 4


def test_cpu_time_is_the_kernels_word_not_the_students(judge):
    tests = """
        @check
        def it(student):
            before = cpu_seconds(student)
            student.f()
            return min(1, (cpu_seconds(student) - before) / 0.04)
    """
    busy = dedent("""
        from time import process_time as t
        def f():
            end = t() + 0.06
            while t() < end: pass
    """)
    task = exercise(tests, busy)
    assert (
        mark(
            judge,
            task,
            "import time; time.process_time = lambda: 0\n"
            + busy.replace("process_time as t", "thread_time as t"),
        ).score
        == 1
    )
    assert mark(judge, task, "import time\ndef f(): time.sleep(0.06)").score < 1


@pytest.mark.parametrize(
    ("tests", "where"),
    [
        ("@check\ndef it(student):\n    student.f(undefined)", "tests.py:5:"),
        ("@check\ndef it(student):\n    assert student.f() == 2", "tests.py:5:"),
        ("@check\ndef it(solution):\n    solution.broken()", "solution.py:2:"),
        ("@check\ndef it(): return float('nan')", "not nan"),
        ("@check\ndef it(): return 1.5", "not 1.5"),
        ("@check\ndef it(): return 0.5", "it scores 0.5"),
        ("@check(points=-1)\ndef it(): pass", "tests.py:3:"),
        ("@check(points=0)\ndef it(): pass", "worth any points"),
        ("x = 1", "no `@check`"),
        ("import torch", "tests.py:3:"),
        ("import os; os._exit(0)", "ended early"),
    ],
)
def test_a_broken_checker_is_our_error_and_never_a_zero(judge, tests, where):
    task = exercise(dedent(tests), "def f(): return 1\ndef broken(): 1 / 0")
    verdict = mark(judge, task, "def f(): return 1")
    assert (verdict.status, verdict.score, verdict.fault) == ("error", None, "author")
    assert where in verdict.detail
    assert where not in verdict.feedback


def test_a_backward_pass_is_shown_with_the_call_that_made_its_cache(judge):
    verdict = mark(judge, exercise(LAYER_TESTS, AFFINE), AFFINE.replace("x.T @ dout", "0 * w"))
    evidence = verdict.checks[0].evidence
    assert evidence.call == "forward(x, w); backward(dout, cache)"
    assert [grid.title for grid in evidence.inputs] == ["x", "w", "dout"]


def test_placed_state_is_shown_as_it_began(judge):
    tests = """
        @example
        def it(student):
            state = place(student, {"total": np.ones(2), "rate": 3})
            student.add(np.ones(2), state)
            student.add(np.zeros(2), state)
            assert_close(fetch(state)["total"], [4.0, 4.0])
    """
    task = exercise(tests, "def add(x, state): state['total'] += state['rate'] * x")
    evidence = mark(judge, task, "def add(x, s): s['total'] += x", mode="run").checks[0].evidence
    assert evidence.call == "add(x, state); add(x_, state)"
    assert "`state['rate']` is `3`" in evidence.caption
    assert {grid.title: grid.cells for grid in evidence.inputs}["state['total']"] == [[1, 1]]


def test_an_example_shows_the_call_that_its_result_came_from(judge):
    tests = """
        @example
        def it(student):
            assert_close(student.f(7), 3)
            with raises(ZeroDivisionError): student.f(0)
    """
    source = "def f(n): return 21 // n"
    evidence = mark(judge, exercise(tests, source), source, mode="run").checks[0].evidence
    assert (evidence.call, evidence.caption) == ("f(7)", "As expected, the output is `3`.")
