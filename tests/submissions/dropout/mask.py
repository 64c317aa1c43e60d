import numpy as np


def dropout(x, p, training):
    if not training:
        return x
    mask = np.random.default_rng().uniform(size=x.shape) > p
    return x * mask / (1 - p)
