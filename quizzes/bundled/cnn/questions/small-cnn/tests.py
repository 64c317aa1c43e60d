import numpy as np
import torch

from grader.checks import assert_close, check, example
from grader.networks import gradients, load_weights

# Each parameter's shape, and a spread that keeps the activations near 1.
PARAMETERS = {
    "the first convolution's weights": ((16, 1, 3, 3), 0.5),
    "the first convolution's bias": ((16,), 0.5),
    "the second convolution's weights": ((32, 16, 3, 3), 0.1),
    "the second convolution's bias": ((32,), 0.5),
    "the linear layer's weights": ((10, 1568), 0.03),
    "the linear layer's bias": ((10,), 0.5),
}


def draw(rng, shape, spread=1.0):
    return torch.from_numpy(spread * (2 * rng.random(shape, dtype=np.float32) - 1))


def random_weights(rng):
    return [draw(rng, shape, spread) for shape, spread in PARAMETERS.values()]


def network(program, weights):
    model = program.SmallCNN()
    load_weights(model, weights, sample=torch.zeros(1, 1, 28, 28))
    return model


def compare_logits(student, solution, weights, images):
    assert_close(
        network(student, weights)(images),
        network(solution, weights)(images),
        name="the tensor of logits",
        axes=("batch", "class"),
    )


@example(name="Logits for two images")
def logits(student, solution, rng):
    compare_logits(student, solution, random_weights(rng), draw(rng, (2, 1, 28, 28)))


@check(hint="Follow the table: two convolutions with padding 1, max pooling, one linear layer.")
def layers_and_sizes(student, solution, rng):
    # Nothing is negative before the linear layer, so the ReLUs make no difference here.
    weights = random_weights(rng)
    weights[:4] = [weight.abs() for weight in weights[:4]]
    compare_logits(student, solution, weights, draw(rng, (1, 1, 28, 28)).abs())


@check(points=2, hint="A ReLU follows each convolution. Keep the batch axis when you flatten.")
def logits_for_a_batch(student, solution, rng):
    images = draw(rng, (rng.size(2, 4), 1, 28, 28))
    compare_logits(student, solution, random_weights(rng), images)


@check(hint="Every step of `forward` must be a torch operation that autograd can follow.")
def gradients_reach_every_layer(student, solution, rng):
    weights, images, upstream = random_weights(rng), draw(rng, (2, 1, 28, 28)), draw(rng, (2, 10))
    got = gradients(network(student, weights), images, upstream)
    expected = gradients(network(solution, weights), images, upstream)
    for name, yours, right in zip(["the images", *PARAMETERS], got, expected, strict=True):
        assert_close(yours, right, name=f"the gradient for {name}")
