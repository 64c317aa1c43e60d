"""Your running variance takes in the batch's variance as it is. Multiply that by `m / (m - 1)`
first, where `m = N * H * W`: a batch spreads less around its own mean than around the true one.
"""

import solution


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    out = solution.batch_norm(x, gamma, beta, state, training, momentum, eps)
    if training:
        state["running_var"] -= momentum * x.var(axis=(0, 2, 3)) / (x[:, 0].size - 1)
    return out
