"""You keep each value with probability `p`. That is the probability of dropping it: keep a value
when its uniform random number is at least `p`.
"""

import numpy as np


def dropout(x, p, training):
    if not training:
        return x
    return x * (np.random.random(x.shape) < p) / (1 - p)
