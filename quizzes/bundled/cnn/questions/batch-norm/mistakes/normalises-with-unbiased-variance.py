"""In training you normalise with the variance that divides by `m - 1`. That one is for the running
variance only; the output uses the one that divides by `m`.
"""

import solution


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    out = solution.batch_norm(x, gamma, beta, state, training, momentum, eps)
    if not training:
        return out
    mean, var = x.mean(axis=(0, 2, 3)), x.var(axis=(0, 2, 3), ddof=1)
    return solution.normalise(x, gamma, beta, mean, var, eps)
