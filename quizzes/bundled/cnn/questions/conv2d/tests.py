import numpy as np

from grader.checks import Window, assert_close, check, example


def compare(student, solution, x, w, b, **options):
    assert_close(
        student.conv2d(x, w, b, **options),
        solution.conv2d(x, w, b, **options),
        window=Window(x, w.shape[2:], **options),
    )


@example(name="An edge detector on one image")
def edge(student, solution):
    x = np.zeros((1, 1, 4, 5))
    x[..., 2:] = 1
    w = np.array([[[[-1.0, 1.0], [-2.0, 2.0]]]])
    compare(student, solution, x, w, np.zeros(1))


@example(name="Two channels, two filters and a bias")
def two_filters(student, solution, rng):
    x, w = rng.integers(0, 4, (1, 2, 3, 4)), rng.integers(-2, 3, (2, 2, 2, 2))
    compare(student, solution, x.astype(float), w.astype(float), np.array([1.0, -1.0]))


@example(name="A batch, with stride 2 and padding 1")
def strided(student, solution, rng):
    x, w = rng.integers(1, 6, (2, 1, 4, 5)), rng.integers(-2, 3, (1, 1, 2, 3))
    compare(student, solution, x.astype(float), w.astype(float), np.ones(1), stride=2, padding=1)


def random_layer(rng, tall, stride=1, padding=0, spare=0, batch=True, channels=True, bias=True):
    """Both image and kernel are tall, wide or (for None) square. `spare` rows fit no window."""
    # A window that is cut down to one cell would broadcast, and hide that it ran off the image.
    short = rng.size(3 if spare else 2, 3)
    longer = (0, 0) if tall is None else (1, 1 if spare else 2)
    kernel = [short, short + rng.size(*longer, smallest=0)]
    image = [kernel[0] + stride * rng.size(1, 2, smallest=0)]
    image.append(kernel[1] + image[0] - short + stride * rng.size(*longer, smallest=0))
    image = [side + (spare - 2 * padding) % stride for side in image]
    if tall:
        image, kernel = image[::-1], kernel[::-1]
    n = rng.size(2, 3) if batch else 1
    c, k = (rng.size(2, 3), rng.size(2, 4)) if channels else (1, 1)
    b = rng.normal(size=k) + np.sign(rng.normal(size=k)) * 4 if bias else np.zeros(k)
    return rng.normal(size=(n, c, *image)), rng.normal(size=(k, c, *kernel)), b


BOTH_WAYS = [{"tall": True}, {"tall": False}]


@check(
    cases=[*BOTH_WAYS, {"tall": None}],
    hint="Multiply each window by the kernel, cell by cell, and add it all up.",
)
def one_image_and_one_kernel(student, solution, rng, tall):
    layer = random_layer(rng, tall, batch=False, channels=False, bias=False)
    compare(student, solution, *layer)


@check(cases=BOTH_WAYS, hint="A filter spans every input channel, and makes one output channel.")
def channels_and_filters(student, solution, rng, tall):
    compare(student, solution, *random_layer(rng, tall, batch=False, bias=False))


@check(cases=BOTH_WAYS, hint="Each filter has one bias, added once to each of its outputs.")
def bias(student, solution, rng, tall):
    compare(student, solution, *random_layer(rng, tall, batch=False))


@check(cases=BOTH_WAYS, hint="The same filters go over each image of the batch.")
def a_batch_of_images(student, solution, rng, tall):
    compare(student, solution, *random_layer(rng, tall))


@check(
    points=2,
    cases=[{"step": step, "spare": spare} for step, spare in [(2, 0), (3, 0), (3, 2), (2, 1)]],
    hint="Output (i, j) starts at row i × stride and column j × stride. Round the size down.",
)
def stride(student, solution, rng, step, spare):
    layer = random_layer(rng, tall=spare > 0, stride=step, spare=spare, batch=False)
    compare(student, solution, *layer, stride=step)


@check(
    points=2,
    cases=[{"zeros": zeros} for zeros in (1, 2, 3)],
    hint="Put `padding` zeros on all four sides of each image, and on no other axis.",
)
def padding(student, solution, rng, zeros):
    layer = random_layer(rng, tall=zeros == 2, batch=False, channels=zeros < 3)
    compare(student, solution, *layer, stride=1, padding=zeros)


@check(
    points=2,
    cases=[{"step": step, "zeros": zeros} for step, zeros in [(2, 1), (3, 2), (3, 1)]],
    hint="Pad first, then move the window by the stride.",
)
def stride_and_padding_on_a_batch(student, solution, rng, step, zeros):
    layer = random_layer(rng, tall=step == 2, stride=step, padding=zeros, spare=step - 1)
    compare(student, solution, *layer, stride=step, padding=zeros)
