import numpy as np

from grader.checks import assert_close, check, example, fetch, place


def compare(student, solution, function, x, **options):
    assert_close(
        getattr(student, function)(x, **options),
        getattr(solution, function)(x, **options),
        name=f"the output of `{function}`",
    )


@example(name="ReLU, then leaky ReLU")
def rectifiers(student, solution):
    x = np.array([-4.0, -1.0, 0.0, 2.0])
    compare(student, solution, "relu", x)
    compare(student, solution, "leaky_relu", x, slope=0.25)


@example(name="Sigmoid, tanh, then softplus")
def smooth(student, solution):
    for function in ("sigmoid", "tanh", "softplus"):
        compare(student, solution, function, np.array([[-2.0, -1.0], [0.0, 3.0]]))


@example(name="Softplus far from zero")
def far_from_zero(student, solution):
    compare(student, solution, "softplus", np.array([-1000.0, 0.0, 1000.0]))


def random_values(rng, axes, low=0.5, high=3.0):
    """Signs alternate, and magnitudes are from `low` to `high`."""
    shape = [*(rng.size(2, 3) for _ in range(axes - 1)), rng.size(4, 6, smallest=2)]
    return rng.uniform(low, high, shape).round(1) * (-1) ** np.arange(shape[-1])


@check(name="ReLU", hint="Compare each value with 0 on its own.")
def relu(student, solution, rng):
    compare(student, solution, "relu", random_values(rng, axes=4))


@check(name="Leaky ReLU", hint="Multiply the negative values, and only those, by the slope.")
def leaky_relu(student, solution, rng):
    x = random_values(rng, axes=2)
    compare(student, solution, "leaky_relu", x, slope=rng.integers(1, 10) / 10)
    compare(student, solution, "leaky_relu", x)


@check(
    cases=[{"function": "sigmoid"}, {"function": "tanh"}],
    hint="Both rise with x: the sigmoid from 0 to 1, and tanh from −1 to 1.",
)
def sigmoid_and_tanh(student, solution, rng, function):
    compare(student, solution, function, random_values(rng, axes=3))


@check(hint="Use the natural logarithm. The result is a smooth ReLU, a little above it everywhere.")
def softplus(student, solution, rng):
    compare(student, solution, "softplus", random_values(rng, axes=2))


@check(
    points=2,
    cases=[{"function": function} for function in ("sigmoid", "tanh", "softplus")],
    hint="Rewrite the formula so that `np.exp` gets no large positive number: try −|x|.",
)
def values_far_from_zero(student, solution, rng, function):
    compare(student, solution, function, random_values(rng, axes=1, low=750, high=1000))


@check(hint="`x[...] = …` and `x *= …` write into the caller's array. Make a new one.")
def the_input_is_left_unchanged(student, solution, rng):
    x = random_values(rng, axes=1)
    theirs = place(student, x)
    for function in ("relu", "leaky_relu", "sigmoid", "tanh", "softplus"):
        out = getattr(student, function)(theirs)
        assert_close(fetch(theirs), x, name=f"after the call of `{function}`, `x`")
        if function == "relu":
            assert_close(out, solution.relu(x), name="the output of `relu`")
