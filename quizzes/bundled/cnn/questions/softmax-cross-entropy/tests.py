import numpy as np

from grader.checks import assert_close, check, example


def compare_softmax(student, solution, logits):
    assert_close(
        student.softmax(logits),
        solution.softmax(logits),
        # Near 2000, float32 has only three decimal places.
        atol=1e-3,
        name="the array of probabilities",
        axes=("example", "class"),
    )


def compare_loss(student, solution, logits, labels):
    expected = solution.cross_entropy(logits, labels)
    assert_close(student.cross_entropy(logits, labels), expected, atol=1e-3, name="the loss")


@example(name="Probabilities for two examples")
def probabilities(student, solution):
    compare_softmax(student, solution, np.array([[1.0, 2.0, 3.0], [5.0, 5.0, 5.0]]))


@example(name="The loss for two examples")
def loss(student, solution):
    logits = np.array([[1.0, 2.0, 3.0], [5.0, 5.0, 5.0]])
    compare_loss(student, solution, logits, np.array([2, 0]))


@example(name="Sure, and wrong")
def sure_and_wrong(student, solution):
    compare_loss(student, solution, np.array([[0.0, 1000.0]]), np.array([0]))


def random_logits(rng):
    """More classes than examples. The logits of a row are all different, and none is extreme."""
    n = rng.size(2, 4)
    classes = n + rng.size(1, 3)
    quarters = [rng.choice(24, classes, replace=False) for _ in range(n)]
    return np.array(quarters) / 4 - 3


def far_apart(rng, logits):
    """Rows lie by turns far above and far below zero."""
    signs = (-1) ** np.arange(len(logits))
    return logits + (100 * rng.integers(10, 20) * signs)[:, None]


def compare_two_losses(student, solution, rng, logits):
    """Labels at random, but with the first example's least likely class and then its most."""
    labels = rng.integers(0, logits.shape[1], len(logits))
    for first in (logits[0].argmin(), logits[0].argmax()):
        compare_loss(student, solution, logits, np.array([first, *labels[1:]]))


@check(points=2, hint="Divide each exponential by the sum of its own row.")
def softmax(student, solution, rng):
    compare_softmax(student, solution, random_logits(rng))


@check(hint="Subtract each row's own largest logit before you take exponentials.")
def softmax_of_extreme_logits(student, solution, rng):
    logits = random_logits(rng)
    compare_softmax(student, solution, logits + 100 * rng.integers(10, 20))
    compare_softmax(student, solution, far_apart(rng, logits))


@check(
    name="Cross-entropy",
    points=2,
    hint="Take minus the log of each true class's probability, then the mean over the examples.",
)
def cross_entropy(student, solution, rng):
    compare_two_losses(student, solution, rng, random_logits(rng))


@check(
    name="Cross-entropy of extreme logits",
    hint="The loss needs the same shift of each row as the softmax does.",
)
def extreme_loss(student, solution, rng):
    compare_two_losses(student, solution, rng, far_apart(rng, random_logits(rng)))


@check(
    hint="ln p is the shifted logit minus the log of the row's sum, so p itself is never needed. "
    "Clipping p, or adding a small number to it, caps the loss far too low.",
)
def a_true_class_with_almost_no_probability(student, solution, rng):
    logits = random_logits(rng)
    logits[0, logits[0].argmin()] -= 100 * rng.integers(10, 20)
    compare_two_losses(student, solution, rng, logits)
