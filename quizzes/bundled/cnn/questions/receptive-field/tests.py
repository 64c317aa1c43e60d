from grader.checks import assert_close, check, example

FIELD, STRIDE = "the receptive field", "the effective stride"


@example(name="Two convolutions with kernels of 3")
def two_convolutions(student):
    assert_close(student.receptive_field([(3, 1, 1), (3, 1, 1)]), 5, name=FIELD)


@example(name="Convolution and pooling, twice")
def small_cnn(student):
    layers = [(3, 1, 1), (2, 2, 1), (3, 1, 1), (2, 2, 1)]
    assert_close(student.effective_stride(layers), 4, name=STRIDE)
    assert_close(student.receptive_field(layers), 10, name=FIELD)


@example(name="Dilations of 1, 2 and 4")
def dilated(student):
    assert_close(student.receptive_field([(3, 1, 1), (3, 1, 2), (3, 1, 4)]), 15, name=FIELD)


def random_layers(rng, strided, dilated=False):
    """One layer for each flag in `strided`. Every layer widens the field."""
    return [
        (
            rng.integers(2, 6),
            rng.integers(2, 4) if flag else 1,
            rng.integers(2, 5) if dilated else 1,
        )
        for flag in strided
    ]


def compare(student, solution, layers):
    """The whole stack, and then the stack without its last layer."""
    for stack in (layers, layers[:-1]):
        assert_close(student.receptive_field(stack), solution.receptive_field(stack), name=FIELD)


@check(hint="Start from one pixel. At stride 1, each layer adds its kernel's size minus 1.")
def layers_with_stride_1(student, solution, rng):
    compare(student, solution, random_layers(rng, [False] * rng.size(3, 5, smallest=2)))


@check(
    cases=[{"strided": [True, False]}, {"strided": [False, True]}],
    hint="A layer's stride spreads out what the later layers read, but not what it reads itself.",
)
def one_strided_layer(student, solution, rng, strided):
    compare(student, solution, random_layers(rng, strided))


@check(points=2, hint="The cells that a layer reads lie apart by all the earlier strides together.")
def several_strided_layers(student, solution, rng):
    compare(student, solution, random_layers(rng, [True] * rng.size(3, 4, smallest=2)))


@check(hint="A kernel of k cells has k − 1 gaps, and the dilation stretches each gap.")
def dilation(student, solution, rng):
    compare(student, solution, random_layers(rng, [False, True, False], dilated=True))


@check(hint="Each stride multiplies the distance between outputs. Kernels play no part in it.")
def effective_stride(student, solution, rng):
    layers = random_layers(rng, [True, False, True, True], dilated=True)
    for stack in (layers, layers[:-1]):
        assert_close(student.effective_stride(stack), solution.effective_stride(stack), name=STRIDE)
