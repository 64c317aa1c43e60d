"""Your output is right, but the caller's `state` never changes. A new value in a local variable is
lost when the function returns: assign to `state["running_mean"]` and `state["running_var"]`.
"""

import solution


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    return solution.batch_norm(x, gamma, beta, dict(state), training, momentum, eps)
