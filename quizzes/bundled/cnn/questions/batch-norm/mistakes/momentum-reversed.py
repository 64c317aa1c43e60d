"""Your update gives the weight `momentum` to the old value, as some libraries do. Here, as in
torch, it is the weight of the new batch, and the old value gets `1 - momentum`.
"""

import solution


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    return solution.batch_norm(x, gamma, beta, state, training, 1 - momentum, eps)
