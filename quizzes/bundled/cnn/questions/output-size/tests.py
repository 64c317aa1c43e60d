from grader.checks import assert_close, check, example, raises


def expect(student, expected, size, **layer):
    assert_close(student.output_size(size, **layer), expected, name="the output size")


@example(name="A kernel of 3 on 28 cells")
def plain(student):
    expect(student, 26, 28, kernel=3)


@example(name="A kernel of 3, stride 2 and padding 1")
def strided(student):
    expect(student, 14, 28, kernel=3, stride=2, padding=1)


@example(name="A dilated kernel that fits in 7 cells, but not in 4")
def dilated(student):
    with raises(ValueError, when="when the window does not fit"):
        student.output_size(4, kernel=3, dilation=2)
    expect(student, 3, 7, kernel=3, dilation=2)


def compare(student, solution, rng, spare=0, **layer):
    """Two inputs, one step apart. `spare` cells are left over after the last window."""
    stride = layer.get("stride", 1)
    size = layer.get("dilation", 1) * (layer["kernel"] - 1) + 1 + stride * rng.size(3, 30)
    size += (spare - 2 * layer.get("padding", 0)) % stride
    for cells in (size, size + stride):
        expect(student, solution.output_size(cells, **layer), cells, **layer)


@check(hint="Count the window's first position as well as each step that it takes.")
def kernel_alone(student, solution, rng):
    compare(student, solution, rng, kernel=rng.integers(2, 8))


@check(hint="The padding goes on both ends of the input.")
def padding(student, solution, rng):
    padding = rng.size(1, 4)
    compare(student, solution, rng, kernel=2 * padding + rng.integers(2, 5), padding=padding)


@check(hint="Divide the distance that the window can travel by the length of one step.")
def stride(student, solution, rng):
    compare(student, solution, rng, kernel=rng.integers(2, 8), stride=rng.integers(2, 5))


@check(
    cases=[{"spare": 1}, {"spare": 2}],
    hint="Cells that are left over after the last whole step add no position: round down.",
)
def a_stride_that_does_not_divide(student, solution, rng, spare):
    compare(student, solution, rng, spare, kernel=rng.integers(2, 8), stride=3)


@check(hint="A kernel of k cells has k − 1 gaps, and the dilation stretches each gap.")
def dilation(student, solution, rng):
    compare(student, solution, rng, kernel=rng.integers(2, 6), dilation=rng.integers(2, 5))


@check(points=2, hint="Pad, find the window's span, then count steps. An exact fit is allowed.")
def everything_down_to_a_window_that_does_not_fit(student, solution, rng):
    kernel, padding, dilation = rng.integers(4, 8), rng.integers(2, 4), rng.integers(3, 5)
    layer = {"kernel": kernel, "stride": 3, "padding": padding, "dilation": dilation}
    # A wrong formula fails here, so its name does not depend on how it tests for a fit.
    compare(student, solution, rng, spare=1, **layer)
    exact_fit = dilation * (kernel - 1) + 1 - 2 * padding
    expect(student, 1, exact_fit, **layer)
    with raises(ValueError, when="when the window does not fit"):
        student.output_size(exact_fit - 1, **layer)
