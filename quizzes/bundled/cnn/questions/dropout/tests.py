import numpy as np

from grader.checks import assert_close, check, example

# Each share below is a mean of at least n = 8,192 independent trials. By Hoeffding's inequality,
# right code misses it by more than MARGIN with probability at most 2 exp(-2 n MARGIN²) < 4e-18.
# A submission meets eight such shares, so it misses one with probability below 1e-16.
# That is why no size is drawn with `rng.size`, which would let a report shrink it.
MARGIN = 0.05
MATRIX = (2, 8192)
IMAGES = (8, 8, 16, 16)


def output(student, x, p, training=True):
    out = student.dropout(x, p, training=training)
    # Values cannot be compared with the solution's, whose draws differ. This checks the shape.
    if np.shape(out) != x.shape:
        assert_close(out, x)
    return np.asarray(out, dtype=float)


def assert_share(flags, expected, name):
    name = f"the share of {name}, give or take {MARGIN},"
    assert_close(flags.mean(), expected, atol=MARGIN, name=name)


@example(name="Evaluation changes nothing")
def evaluation(student):
    x = np.array([[1.0, -2.0, 3.0], [4.0, 5.0, -6.0]])
    assert_close(student.dropout(x, 0.5, training=False), x)


@example(name="With p = 0.75, each value becomes 0 or four times as large")
def zero_or_scaled(student):
    x = np.arange(1.0, 25.0).reshape(4, 6)
    out = output(student, x, 0.75)
    assert_close(out, np.where(out == 0, 0, 4 * x))


@example(name="With p = 0.2, about a fifth of the values become 0")
def a_fifth(student):
    assert_share(output(student, np.ones(MATRIX), 0.2) == 0, 0.2, "values that are dropped")


def random_values(rng, shape):
    """None is zero, so a zero in the output was dropped."""
    values = rng.integers(-9, 9, shape)
    return values + (values >= 0.0) * 1.0


def random_p(rng, near):
    return round(near + rng.uniform(-0.05, 0.05), 2)


LOW_AND_HIGH = [{"near": 0.2}, {"near": 0.7}]


@check(points=2, cases=LOW_AND_HIGH, hint="p is the probability that a value is dropped.")
def the_share_that_is_dropped(student, rng, near):
    p = random_p(rng, near)
    assert_share(output(student, random_values(rng, MATRIX), p) == 0, p, "values that are dropped")


@check(points=2, cases=LOW_AND_HIGH, hint="Divide each value that is kept by 1 − p.")
def kept_values_are_scaled_up(student, rng, near):
    # Right code drops all 1,024 values with probability at most 0.75 ** 1024.
    x, p = random_values(rng, (1024,) if near < 0.5 else (2, 512)), random_p(rng, near)
    factors = output(student, x, p) / x
    factors = factors[factors != 0]
    assert factors.size, "Every value was dropped."
    worst = factors[np.abs(factors - 1 / (1 - p)).argmax()]
    assert_close(worst, 1 / (1 - p), name="the factor by which a kept value is multiplied")


@check(hint="Draw one random number for each value: the mask needs the whole shape of `x`.")
def each_value_is_dropped_on_its_own(student, rng):
    dropped = output(student, random_values(rng, IMAGES), 0.5) == 0
    for axis in range(dropped.ndim):
        rows = np.moveaxis(dropped, axis, 0)
        pairs = f"pairs of neighbours along axis {axis} in which just one is dropped"
        assert_share(rows[::2] != rows[1::2], 0.5, pairs)


@check(hint="Do not fix how many values to drop. Draw one random number for each value.")
def the_number_dropped_is_left_to_chance(student, rng):
    # No count among 1,024 fair trials has a probability above 0.025, so right code gives the same
    # count eight times with probability below 0.025 ** 7 < 1e-11.
    x = random_values(rng, (1024,))
    counts = {np.count_nonzero(output(student, x, 0.5) == 0) for _ in range(8)}
    name = "whether the number of dropped values varies over eight calls (1 for yes, 0 for no)"
    assert_close(float(len(counts) > 1), 1.0, name=name)


@check(hint="Draw a new mask in every call, from a generator that you do not seed again.")
def a_new_mask_for_each_call(student, rng):
    x = random_values(rng, MATRIX)
    first, second = (output(student, x, 0.5) == 0 for _ in range(2))
    assert_share(first != second, 0.5, "values that are dropped in just one of two calls")


@check(hint="When `training` is false, drop nothing and scale nothing. When it is true, do both.")
def only_in_training(student, rng):
    x, p = random_values(rng, MATRIX), random_p(rng, 0.3)
    out = output(student, x, p, training=False)
    assert_share(out == 0, 0.0, "values that are dropped in evaluation")
    assert_close(out, x)
    assert_share(output(student, x, 0.5) == 0, 0.5, "values that are dropped in training")
