import time

import numpy as np

from grader.checks import Window, assert_close, check, cpu_seconds, example

SPEED_UP = 16
TRIES = 3
# Few weights in a filter leave little arithmetic, so that even a clumsy vectorisation is far above
# SPEED_UP. A loop over pixels that takes only the filters, or only the images, at once gains at
# most their number, so both numbers are half of SPEED_UP.
TIMED = (8, 1, 32, 33), (8, 1, 3, 3), (8,)


def compare(student, solution, x, w, b, **options):
    assert_close(
        student.conv2d(x, w, b, **options),
        solution.conv2d(x, w, b, **options),
        window=Window(x, w.shape[2:], **options),
    )


def loop_seconds_per_value(x, w, b):
    """The statement's loop, on a sample of outputs: each costs the same, and all take too long."""
    out, (kh, kw), stride = np.zeros((1, 2, 8, 8)), w.shape[2:], 1
    timings = []
    for _ in range(TRIES):
        values, start = 0, time.process_time()
        # More than once only where the clock is coarse.
        while not values or not (seconds := time.process_time() - start):
            for n, k, i, j in np.ndindex(out.shape):
                top, left = i * stride, j * stride
                out[n, k, i, j] = np.sum(x[n, :, top : top + kh, left : left + kw] * w[k]) + b[k]
            values += out.size
        timings.append(seconds / values)
    return min(timings)


def race(student, solution, rng):
    """Noise only ever adds time, so each side's best counts. Each try has new values."""
    best = 0.0
    for _ in range(TRIES):
        layer = [rng.normal(size=shape) for shape in TIMED]
        start = cpu_seconds(student)
        out = student.conv2d(*layer, padding=1)
        seconds = cpu_seconds(student) - start
        expected = solution.conv2d(*layer, padding=1)
        assert_close(out, expected, window=Window(layer[0], 3, padding=1))
        # Sending a list takes many times as long, which would be timed too.
        assert isinstance(out, np.ndarray), "Return a NumPy array: handing back a list is too slow."
        loop_seconds = loop_seconds_per_value(*layer) * expected.size
        if seconds * SPEED_UP <= loop_seconds:
            return
        best = max(best, loop_seconds / seconds)
    raise AssertionError(
        f"Your output is right, but your code is only {np.floor(best * 10) / 10:.1f} times as fast "
        f"as the loop. It needs to be {SPEED_UP} times as fast."
    )


@example(name="Two channels, two filters and a bias")
def two_filters(student, solution, rng):
    x, w = rng.integers(0, 4, (1, 2, 3, 4)), rng.integers(-2, 3, (2, 2, 2, 2))
    compare(student, solution, x.astype(float), w.astype(float), np.array([1.0, -1.0]))


@example(name="A batch, with stride 2 and padding 1")
def strided(student, solution, rng):
    x, w = rng.integers(1, 6, (2, 1, 4, 5)), rng.integers(-2, 3, (1, 1, 2, 3))
    compare(student, solution, x.astype(float), w.astype(float), np.ones(1), stride=2, padding=1)


@example(name="16 times as fast as the loop")
def timed(student, solution, rng):
    race(student, solution, rng)


def random_layer(rng, stride=1):
    """There are more output columns than filters, and a stride leaves spare rows and columns."""
    n, c, k = rng.size(2, 3), rng.size(2, 3), rng.size(2, 3)
    kernel = (3, 2) if stride > 1 else (2, 3)
    steps = rng.size(1, 2, smallest=0), k + rng.size(1, 2, smallest=0)
    image = [side + stride * (more + 1) - 1 for side, more in zip(kernel, steps, strict=True)]
    return (
        rng.normal(size=(n, c, *image)),
        rng.normal(size=(k, c, *kernel)),
        rng.permutation(k) + 1.0,
    )


@check(
    name="Batches, channels and filters",
    hint="Follow each axis through every reshape. Only a transpose changes their order.",
)
def batches_channels_and_filters(student, solution, rng):
    compare(student, solution, *random_layer(rng))


@check(
    cases=[{"stride": 2, "padding": 1}, {"stride": 3, "padding": 3}],
    hint="Pad first, then keep every stride-th window, down and across.",
)
def stride_and_padding(student, solution, rng, stride, padding):
    compare(student, solution, *random_layer(rng, stride), stride=stride, padding=padding)


@check(
    name="Right, and 16 times as fast as the loop",
    points=6,
    hint="Each NumPy call should cover many positions, or all the images and filters at once.",
)
def speed(student, solution, rng):
    # A small layer first, so that wrong code fails quickly and on an input that can be read.
    compare(student, solution, *random_layer(rng, 2), stride=2, padding=1)
    race(student, solution, rng)
