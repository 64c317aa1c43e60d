import numpy as np

from grader.checks import Window, assert_close, check, example


def compare(student, solution, image, kernel):
    assert_close(
        student.cross_correlate(image, kernel),
        solution.cross_correlate(image, kernel),
        axes=("height", "width"),
        window=Window(image, kernel.shape),
    )


@example(name="An edge detector on a bright stripe")
def stripe(student, solution):
    image = np.zeros((5, 5))
    image[:, 2] = 1
    compare(student, solution, image, np.array([[-1.0, 0.0, 1.0]] * 3))


@example(name="A wide kernel of fractions on an image of integers")
def fractions(student, solution, rng):
    kernel = np.array([[0.5, 0.25, 0.0], [0.0, -0.5, 1.0]])
    compare(student, solution, rng.integers(0, 10, (3, 6)), kernel)


def oblong(rng, side, tall):
    long = side + rng.size(1, 2)
    return (long, side) if tall else (side, long)


BOTH_WAYS = [{"tall": True}, {"tall": False}]


@check(points=2, hint="Multiply each patch by the kernel, cell by cell, and add it all up.")
def square_image_and_kernel(student, solution, rng):
    k = rng.size(2, 4, smallest=2)
    side = k + rng.size(2, 4)
    compare(student, solution, rng.normal(size=(side, side)), rng.normal(size=(k, k)))


@check(cases=BOTH_WAYS, hint="Axis 0 counts rows, and axis 1 counts columns.")
def images_that_are_not_square(student, solution, rng, tall):
    k = rng.size(2, 3, smallest=2)
    image = rng.normal(size=oblong(rng, k + rng.size(1, 3), tall))
    compare(student, solution, image, rng.normal(size=(k, k)))


@check(cases=BOTH_WAYS, hint="The kernel's height sets the rows, and its width sets the columns.")
def kernels_that_are_not_square(student, solution, rng, tall):
    kernel = rng.normal(size=oblong(rng, rng.size(1, 3), tall))
    side = max(kernel.shape) + rng.size(1, 3)
    compare(student, solution, rng.normal(size=(side, side)), kernel)


@check(hint="An array of integers drops the fraction of whatever you store in it.")
def an_image_of_integers(student, solution, rng):
    side = 2 + rng.size(2, 4)
    # Odd pixels under whole weights and one half: every output ends in .5.
    kernel = rng.integers(1, 4, (2, 2)) + np.array([[0.5, 0], [0, 0]])
    compare(student, solution, 2 * rng.integers(0, 10, (side, side)) + 1, kernel)
