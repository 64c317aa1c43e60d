import numpy as np

from grader.checks import assert_close, check, example, numerical_gradient

AXES = {
    "dx": ("batch", "channel", "height", "width"),
    "dw": ("filter", "channel", "height", "width"),
    "db": ("filter",),
}


def parts(result, function, *names):
    wanted = f"`{function}` should return `({', '.join(names)})`."
    assert isinstance(result, tuple | list) and len(result) == len(names), wanted
    return dict(zip(names, result, strict=True))


def forward(program, layer, options):
    return parts(program.conv2d_forward(*layer, **options), "conv2d_forward", "out", "cache")


def backward(program, dout, cache):
    return parts(program.conv2d_backward(dout, cache), "conv2d_backward", *AXES)


def assert_gradient(got, expected, name):
    assert_close(got[name], expected, name=f"the gradient `{name}`", axes=AXES[name])


def compare(student, solution, rng, layer, names, decoy=None, **options):
    """`decoy` is another layer, whose forward pass comes before this one's backward pass."""
    yours, right = forward(student, layer, options), forward(solution, layer, options)
    assert_close(yours["out"], right["out"], name="`out`")
    if decoy:
        forward(student, decoy, {})
    dout = upstream(rng, right["out"].shape)
    got, expected = (
        backward(student, dout, yours["cache"]),
        backward(solution, dout, right["cache"]),
    )
    for name in names:
        assert_gradient(got, expected[name], name)


def compare_numerically(student, solution, rng, layer, **options):
    yours = forward(student, layer, options)
    out = forward(solution, layer, options)["out"]
    assert_close(yours["out"], out, name="`out`")
    dout = upstream(rng, out.shape)
    got = backward(student, dout, yours["cache"])
    for position, name in enumerate(AXES):

        def output(value, at=position):
            return solution.conv2d_forward(*layer[:at], value, *layer[at + 1 :], **options)[0]

        assert_gradient(got, numerical_gradient(output, layer[position], dout), name)


def upstream(rng, shape):
    """Whole numbers whose sums cannot cancel, and differ from one filter to the next."""
    filters = np.arange(shape[1])[:, None, None]
    return (rng.integers(1, 5, shape) + 4.0 * (filters // 2)) * (-1) ** filters


def small_layer(rng, image, filters):
    x, w = rng.integers(1, 6, image), rng.integers(1, 4, filters)
    return x.astype(float), w.astype(float), np.ones(len(w))


@example(name="The gradients for the weights and the bias")
def weights(student, solution, rng):
    compare(student, solution, rng, small_layer(rng, (1, 1, 2, 3), (1, 1, 2, 2)), ["db", "dw"])


@example(name="The gradient for the image, where two windows overlap")
def image(student, solution, rng):
    compare(student, solution, rng, small_layer(rng, (1, 1, 2, 3), (1, 1, 2, 2)), ["dx"])


@example(name="A numerical check of a batch, with stride 2 and padding 1")
def numerically(student, solution, rng):
    layer = small_layer(rng, (2, 1, 3, 4), (2, 1, 3, 3))
    compare_numerically(student, solution, rng, layer, stride=2, padding=1)


def random_layer(rng, stride=1, tall=False):
    """Windows overlap, and a stride leaves rows and columns that no window reads."""
    kernel = [2, stride + 1 + rng.size(1, 1, smallest=0)]
    image = [side + stride * rng.size(1, 2, smallest=0) + stride - 1 for side in kernel]
    if tall:
        image, kernel = image[::-1], kernel[::-1]
    n, c, k = rng.size(2, 3), rng.size(2, 3), rng.size(2, 3)
    return rng.normal(size=(n, c, *image)), rng.normal(size=(k, c, *kernel)), rng.normal(size=k)


@check(hint="A filter's bias is added to each of its outputs, in every image.")
def gradient_for_the_biases(student, solution, rng):
    compare(student, solution, rng, random_layer(rng), ["db"])


@check(points=2, hint="Each output adds its patch, times its `dout`, to its filter's gradient.")
def gradient_for_the_weights(student, solution, rng):
    compare(student, solution, rng, random_layer(rng, tall=True), ["dw"])


@check(points=2, hint="Each output adds its filter, times its `dout`, to its patch's gradient.")
def gradient_for_the_input(student, solution, rng):
    compare(student, solution, rng, random_layer(rng), ["dx"])


@check(points=2, hint="Visit the same patches as the forward pass did. Take all from the cache.")
def stride_and_a_second_forward_call(student, solution, rng):
    layer = random_layer(rng, stride=2, tall=True)
    compare(student, solution, rng, layer, AXES, decoy=[2 * part for part in layer], stride=2)


@check(hint="Work out the gradient for the padded input, then cut the padding off all four sides.")
def padding(student, solution, rng):
    compare(student, solution, rng, random_layer(rng), AXES, padding=rng.size(2, 2))


@check(points=2, hint="Pad, move by the stride, and add up where windows overlap.")
def numerical_gradients_with_stride_and_padding(student, solution, rng):
    # Small, since each value takes two forward passes.
    layer = rng.normal(size=(1, 1, 2, 3)), rng.normal(size=(1, 1, 2, 3)), rng.normal(size=1)
    compare_numerically(student, solution, rng, layer, stride=2, padding=1)
