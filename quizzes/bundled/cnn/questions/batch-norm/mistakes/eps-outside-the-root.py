"""You add `eps` to the standard deviation. Add it to the variance, inside the root:
`sqrt(var + eps)`.
"""

import numpy as np
import solution


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    solution.batch_norm(x, gamma, beta, state, training, momentum, eps)
    mean = x.mean(axis=(0, 2, 3)) if training else state["running_mean"]
    var = x.var(axis=(0, 2, 3)) if training else state["running_var"]
    return solution.normalise(x, gamma, beta, mean, (np.sqrt(var) + eps) ** 2, 0)
