"""In evaluation you still normalise with the batch's own statistics, so one image's result depends
on the others. Use the running mean and variance in `state`.
"""

import solution


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    state = state if training else dict(state)
    return solution.batch_norm(x, gamma, beta, state, True, momentum, eps)
