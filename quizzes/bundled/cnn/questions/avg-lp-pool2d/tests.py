import numpy as np

from grader.checks import Window, assert_close, check, example


def compare_average(student, solution, x, size, stride, **options):
    assert_close(
        student.avg_pool2d(x, size, stride, **options),
        solution.avg_pool2d(x, size, stride, **options),
        window=Window(x, size, stride, per_channel=True, **options),
    )


def compare_lp(student, solution, x, p, size, stride):
    assert_close(
        student.lp_pool2d(x, p, size, stride),
        solution.lp_pool2d(x, p, size, stride),
        window=Window(x, size, stride, per_channel=True),
    )


@example(name="Averages of 2 × 2 windows")
def averages(student, solution, rng):
    compare_average(student, solution, rng.integers(0, 10, (1, 1, 4, 6)).astype(float), 2, 2)


@example(name="Averages with padding")
def padded(student, solution):
    compare_average(student, solution, np.full((1, 1, 3, 4), 9.0), 3, 1, padding=1)


@example(name="L2 pooling")
def lengths(student, solution):
    x = np.array([[[[3.0, 0.0, 1.0, -1.0], [0.0, -4.0, 1.0, 1.0]]]])
    compare_lp(student, solution, x, 2, 2, 2)


def random_images(rng, size, stride, spare=0):
    """Tall for odd windows and wide for even ones. `spare` rows and columns fit no window."""
    short = size + stride * rng.size(1, 2, smallest=0) + spare
    long = short + stride * rng.size(1, 2, smallest=0)
    image = (long, short) if size % 2 else (short, long)
    return rng.normal(size=(rng.size(2, 3), rng.size(2, 3), *image))


@check(hint="Add up each window of each channel, and divide by its number of cells.")
def averages_side_by_side(student, solution, rng):
    size = rng.integers(2, 4)
    compare_average(student, solution, random_images(rng, size, size), size, size)


@check(
    cases=[{"size": 3, "stride": 2}, {"size": 2, "stride": 3}],
    hint="The window moves by the stride, and a last window that does not fit is left out.",
)
def averages_with_any_stride(student, solution, rng, size, stride):
    compare_average(student, solution, random_images(rng, size, stride, stride - 1), size, stride)


@check(hint="Pad all four sides with zeros, and count those zeros in the mean.")
def averages_with_padding(student, solution, rng):
    padding = rng.size(1, 2)
    size = 2 * padding + 1
    compare_average(student, solution, random_images(rng, size, 2), size, 2, padding=padding)


@check(name="L2 pooling", hint="Square each value, add up the window, then take the square root.")
def l2_pooling(student, solution, rng):
    compare_lp(student, solution, random_images(rng, 2, 2), 2, 2, 2)


@check(
    name="Lp pooling with any power and stride",
    points=2,
    cases=[{"p": 3, "size": 3, "stride": 2}, {"p": 1.5, "size": 2, "stride": 3}],
    hint="Raise each value to the power p, and each window's sum to the power 1 / p.",
)
def any_power(student, solution, rng, p, size, stride):
    x = np.abs(random_images(rng, size, stride, stride - 1))
    compare_lp(student, solution, x, p, size, stride)
