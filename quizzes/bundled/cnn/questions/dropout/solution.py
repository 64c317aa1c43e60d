import numpy as np


def dropout(x, p, training):
    if not training:
        return x
    kept = np.random.random(x.shape) >= p
    return x * kept / (1 - p)
