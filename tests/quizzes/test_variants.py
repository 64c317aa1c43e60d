import pytest

from grader.document import ContentError
from quizzes.validation import validate_quiz
from tests.quizzes.samples import mark, quiz

SIZES = """
type: number
variables:
  n: between(1, 9)
  k: choose(3, 5, 7)
  out: out_size(n, k)
require:
  - n >= k
answer: out
"""


def test_a_seed_gives_the_same_numbers_in_every_release():
    drawn = [str(quiz(SIZES).variant(seed).scope) for seed in (0, 2**100)]
    assert drawn == ["n = 7, k = 7, out = 1", "n = 6, k = 5, out = 2"]


def test_requirements_hold_and_guard_later_formulas():
    sizes = quiz(SIZES)
    drawn = {tuple(sizes.draw(seed).scope.variables.values()) for seed in range(300)}
    assert drawn == {(n, k, n - k + 1) for k in (3, 5, 7) for n in range(k, 10)}


def test_an_edit_leaves_each_students_numbers_alone():
    edited = quiz(SIZES.replace("variables:", "variables:\n  extra: between(1, 99)"), "Reworded")
    for seed in range(20):
        before = quiz(SIZES).draw(seed).scope.variables
        assert before.items() < edited.draw(seed).scope.variables.items()


def test_formulas_are_filled_in_beside_latex_braces():
    body = r"$\frac{<<n * 2>>}{{2}}$ << 1 if n > 3 else 0 >> `<<(n,)>>`" "\n## Solution\n<<n / 8>>"
    variant = quiz("type: number\nvariables: {n: 6}\nanswer: n", body).variant(0)
    assert "<mfrac><mn>12</mn><mn>2</mn></mfrac></math> 1 <code>(6,)</code>" in variant.statement
    assert variant.solution.explanation == "<p>0.75</p>"


def test_a_value_that_ends_a_sentence_starts_no_list():
    variant = quiz("type: number\nvariables: {p: 1}\nanswer: p", "Pad by\n<<p>>. Go.").variant(0)
    assert variant.statement == "<p>Pad by\n1. Go.</p>"


def test_without_variables_angle_brackets_are_text():
    assert (
        "a &lt;&lt; b &gt;&gt; c"
        in quiz("type: number\nanswer: 1", "`a << b >> c`").variant(0).statement
    )


def test_a_slip_is_never_named_where_it_gives_the_key():
    squares = quiz("""
type: number
variables: {n: "choose(2, 3)"}
answer: n * n
slips:
  doubled: {answer: 2 * n, explanation: Not twice <<n>>.}""")
    marks = {}
    for seed in range(20):
        variant = squares.variant(seed)
        n = variant.scope.variables["n"]
        result = mark(variant, str(2 * n))
        marks[n] = (result.score, result.slip, result.feedback)
    assert marks == {2: (1, None, ""), 3: (0, "doubled", "Not twice 3.")}


def test_a_seed_that_fails_is_reported_to_the_author_and_spares_the_student():
    fragile = quiz("type: number\nvariables:\n  n: between(0, 3)\nanswer: 12 / (3 - n)")
    [problem] = validate_quiz(fragile, seeds=30)
    assert (problem.line, "divides by zero (with n = 3) (seed" in problem.message) == (6, True)
    assert {fragile.variant(seed).expected for seed in range(30)} == {12, 6, 4}


def test_a_slip_that_is_never_named_is_reported():
    idle = quiz("type: number\nanswer: 4\nslips:\n  same: {answer: 2 + 2, explanation: x}")
    assert [(p.line, "never named" in p.message) for p in validate_quiz(idle, 1)] == [(6, True)]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("9 ** 9 ** 9", "too large"),
        ("0.5 ** -(10 ** 9)", "too large"),
        ("prod(random_grid(32, 32, 2 ** 2000, 2 ** 2001))", "too large"),
        ("random_grid(9999, 9999, 0, 1)", "at most 1024 cells"),
        ("pad([[1]], 10 ** 9)", "too much"),
        ("len('a' * 10 ** 9)", "needs numbers"),
        ("().__class__", "formulas do not have"),
        ("(x for x in (1, 2))", "formulas do not have"),
        ("open('x')", "no function named `open`"),
        ("-" * 900 + "1", "nested"),
        ("2 ^ 3", r"with `\*\*`"),
        ("<<n>>", "leave out"),
        ("later", "not a variable defined above"),
        ("(-1) ** 0.5", "finite real"),
        ("between(0.1, 0.5)", "give a step"),
        ("1 / 3", "give a `tolerance`"),
        ("4,640", "expected a number"),
    ],
)
def test_a_bad_formula_is_refused(formula, message):
    with pytest.raises(ContentError, match=f"q.md:[56]: .*{message}"):
        quiz(f"type: number\nvariables:\n  v: {formula}\nanswer: v").draw(0)


def test_the_cost_of_redrawing_is_bounded():
    greedy = (
        "type: number\nanswer: 1\nvariables:\n  x: random_grid(32, 32, 0, 9)\nrequire: [sum(x) < 0]"
    )
    with pytest.raises(ContentError, match="too much computing"):
        quiz(greedy).draw(0)
    with pytest.raises(ContentError, match="`n > 9` held in none"):
        quiz(SIZES.replace("n >= k", "n > 9")).draw(0)


@pytest.mark.parametrize(
    ("settings", "right", "wrong"),
    [
        ("answer: 0.1 + 0.2", "0.3", "0.30001"),
        ("answer: 10 ** 30 / 2 + 1", "5" + "0" * 28 + "1", "5e29"),
        ("answer: round(2.5) + round(0.125, 2)", "3.13", "2.12"),
        ("answer: -200\ntolerance: 1%", "-202", "-202.01"),
        ("answer: 0.3\ntolerance: 0.1", "0.4", "0.41"),
    ],
)
def test_numbers_compare_as_written(settings, right, wrong):
    variant = quiz(f"type: number\n{settings}").variant(0)
    assert (mark(variant, right).score, mark(variant, wrong).score) == (1, 0)
