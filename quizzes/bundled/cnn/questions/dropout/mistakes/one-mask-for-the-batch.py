"""Neighbours along axis 0 are dropped together, so the examples of a batch share one mask. Draw a
mask with the whole shape of `x`.
"""

import numpy as np


def dropout(x, p, training):
    if not training:
        return x
    return x * (np.random.random(x.shape[1:] or x.shape) >= p) / (1 - p)
