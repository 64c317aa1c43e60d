"""The values that you keep are unchanged, so the next layer gets less in training than in
evaluation. Divide them by `1 - p` to make up for those that are dropped.
"""

import numpy as np


def dropout(x, p, training):
    if not training:
        return x
    return x * (np.random.random(x.shape) >= p)
