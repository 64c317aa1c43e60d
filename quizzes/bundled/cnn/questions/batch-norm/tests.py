import numpy as np

from grader.checks import assert_close, check, example, fetch, place


def compare_output(student, solution, x, gamma, beta, state, **options):
    assert_close(
        student.batch_norm(x, gamma, beta, state, **options),
        solution.batch_norm(x, gamma, beta, state, **options),
    )


def compare_state(student, solution, batches, gamma, beta, state, **options):
    """One state goes through all the batches. In evaluation, the output is compared too."""
    yours, right = place(student, state), place(solution, state)
    for x in batches:
        out = student.batch_norm(x, gamma, beta, yours, **options)
        expected = solution.batch_norm(x, gamma, beta, right, **options)
        assert_close(fetch(yours), fetch(right), name="after the call, state", axes=("channel",))
        if not options["training"]:
            assert_close(out, expected)


def two_channels():
    x = np.array([[[[1.0, 1.0], [5.0, 5.0]], [[0.0, 20.0], [20.0, 0.0]]]])
    state = {"running_mean": np.array([1.0, 0.0]), "running_var": np.array([4.0, 25.0])}
    return x, np.array([3.0, 1.0]), np.array([10.0, 0.0]), state


@example(name="Training uses the batch's statistics")
def training(student, solution):
    compare_output(student, solution, *two_channels(), training=True)


@example(name="Training moves the running statistics")
def running(student, solution):
    x, *rest = two_channels()
    compare_state(student, solution, [x], *rest, training=True)


@example(name="Evaluation uses the running statistics")
def evaluation(student, solution):
    compare_output(student, solution, *two_channels(), training=False)


def random_layer(rng):
    """The batch is small, so that m and m − 1 differ, and far from the running statistics."""
    n, c, height = rng.size(2, 3), rng.size(2, 3), rng.size(2, 2)
    shape = (n, height, rng.size(4, 4, smallest=2))
    # Values of a channel are all different, so its variance is never near 0.
    channels = [rng.choice(30, shape, replace=False) + 10.0 * (k + 1) for k in range(c)]
    gamma, beta, mean, var = (rng.permutation(c) + rng.integers(2, 5, 1) * 1.0 for _ in range(4))
    return np.stack(channels, axis=1), gamma, beta, {"running_mean": mean, "running_var": var}


@check(points=2, hint="Take one mean and one variance per channel, over images, rows and columns.")
def output_in_training(student, solution, rng):
    compare_output(student, solution, *random_layer(rng), training=True)


@check(points=2, hint="Store the new values in `state`. The running variance uses m / (m − 1).")
def running_statistics(student, solution, rng):
    x, *rest = random_layer(rng)
    compare_state(student, solution, [x, 2 * x[:1]], *rest, training=True)


@check(hint="`momentum` is the weight of the new batch, and may differ from 0.1.")
def another_momentum(student, solution, rng):
    x, *rest = random_layer(rng)
    compare_state(student, solution, [x], *rest, training=True, momentum=rng.integers(2, 5) / 10)


@check(points=2, hint="In evaluation the statistics come from `state`, not from the batch.")
def output_in_evaluation(student, solution, rng):
    compare_output(student, solution, *random_layer(rng), training=False)


@check(hint="Evaluation reads the running statistics, and never changes them.")
def evaluation_leaves_the_state_alone(student, solution, rng):
    x, *rest = random_layer(rng)
    compare_state(student, solution, [x], *rest, training=False)


@check(
    name="Another eps",
    cases=[{"training": True}, {"training": False}],
    hint="Add `eps` to the variance, inside the square root, in both modes.",
)
def another_eps(student, solution, rng, training):
    compare_output(student, solution, *random_layer(rng), training=training, eps=rng.integers(2, 5))
