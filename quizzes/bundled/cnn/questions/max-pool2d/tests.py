import numpy as np

from grader.checks import Window, assert_close, check, example


def compare(student, solution, x, size, stride):
    assert_close(
        student.max_pool2d(x, size, stride),
        solution.max_pool2d(x, size, stride),
        window=Window(x, size, stride, per_channel=True),
    )


@example(name="Windows of 2 × 2, side by side")
def side_by_side(student, solution, rng):
    compare(student, solution, rng.integers(0, 10, (1, 1, 4, 6)).astype(float), 2, 2)


@example(name="Overlapping windows on two channels")
def overlapping(student, solution, rng):
    compare(student, solution, rng.integers(-9, 3, (1, 2, 5, 6)).astype(float), 3, 2)


def random_images(rng, size, stride, spare=0, many=True):
    """Tall for odd windows and wide for even ones. `spare` rows and columns fit no window."""
    short = size + stride * rng.size(1, 3, smallest=0) + spare
    long = short + stride * rng.size(1, 2, smallest=0)
    leading = (rng.size(2, 3), rng.size(2, 4)) if many else (1, 1)
    return np.abs(rng.normal(size=(*leading, *((long, short) if size % 2 else (short, long)))))


def windows(*settings):
    return [dict(zip(("size", "stride", "spare"), s, strict=False)) for s in settings]


@check(hint="Keep the largest value of each window.")
def a_square_image(student, solution, rng):
    side = 2 * rng.size(2, 4)
    compare(student, solution, np.abs(rng.normal(size=(1, 1, side, side))), 2, 2)


@check(cases=windows((2, 2), (3, 3)), hint="Rows are axis 2, and columns axis 3.")
def tall_and_wide_images(student, solution, rng, size, stride):
    compare(student, solution, random_images(rng, size, stride, many=False), size, stride)


@check(cases=windows((2, 2), (3, 3)), hint="Pool each channel of each image on its own.")
def batches_and_channels(student, solution, rng, size, stride):
    compare(student, solution, random_images(rng, size, stride), size, stride)


@check(cases=windows((2, 2), (3, 3)), hint="The largest of negative numbers is negative.")
def negative_values(student, solution, rng, size, stride):
    compare(student, solution, -(10**size) * (2 + random_images(rng, size, stride)), size, stride)


@check(
    cases=windows((3, 2), (2, 1), (2, 3), (1, 2)),
    hint="The window's size and the distance that it moves are two separate numbers.",
)
def a_stride_unlike_the_size(student, solution, rng, size, stride):
    compare(student, solution, random_images(rng, size, stride), size, stride)


@check(
    cases=windows((2, 2, 1), (3, 3, 2), (3, 2, 1), (4, 3, 1)),
    hint="Rows and columns that do not fill a last window are left out.",
)
def sizes_that_do_not_divide(student, solution, rng, size, stride, spare):
    compare(student, solution, random_images(rng, size, stride, spare) - 4, size, stride)
