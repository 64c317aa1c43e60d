from grader.checks import assert_close, check, example

COUNT = "the number of parameters"


@example(name="A linear layer from 1,568 features to 10")
def linear(student):
    assert_close(student.linear_parameters(1568, 10), 15690, name=COUNT)


@example(name="32 filters of 3 × 3 on 16 channels")
def convolution(student):
    assert_close(student.conv_parameters(16, 32, (3, 3)), 4640, name=COUNT)


@example(name="Two groups, a 1 × 5 kernel and no bias")
def grouped(student):
    assert_close(student.conv_parameters(4, 6, (1, 5), groups=2, bias=False), 60, name=COUNT)


def compare(student, solution, rng, oblong=False, **options):
    """Two layers, the second with more filters. Both have more filters than input channels."""
    groups = options.get("groups", 1)
    inputs, side = groups * rng.integers(2, 17), rng.integers(2, 6)
    kernel = (side, side + rng.size(1, 3)) if oblong else (side, side)
    filters = inputs + groups * rng.size(1, 16)
    for layer in ((inputs, filters, kernel), (inputs, filters + groups, kernel[::-1])):
        expected = solution.conv_parameters(*layer, **options)
        assert_close(student.conv_parameters(*layer, **options), expected, name=COUNT)


@check(points=2, hint="One weight for each pair of an input and an output; one bias per output.")
def linear_layers(student, solution, rng):
    outputs = rng.integers(2, 100)
    inputs = outputs + rng.size(1, 900)
    for options in ({}, {"bias": False}):
        expected = solution.linear_parameters(inputs, outputs, **options)
        assert_close(student.linear_parameters(inputs, outputs, **options), expected, name=COUNT)


@check(hint="Each filter has a whole kernel for each input channel.")
def convolutions_without_a_bias(student, solution, rng):
    compare(student, solution, rng, bias=False)


@check(hint="Each filter has one bias, however many channels it reads.")
def convolutions_with_a_bias(student, solution, rng):
    compare(student, solution, rng)


@check(hint="A kernel has height × width weights.")
def kernels_that_are_not_square(student, solution, rng):
    compare(student, solution, rng, oblong=True)


@check(hint="Groups change how many channels a filter reads, not how many filters there are.")
def groups(student, solution, rng):
    compare(student, solution, rng, groups=rng.integers(2, 5))
