"""You drop exactly the share `p` of the values in every call, so whether one is dropped depends on
the others. Draw a random number for each value, and drop those whose number is below `p`.
"""

import numpy as np


def dropout(x, p, training):
    if not training:
        return x
    kept = np.random.permutation(x.size).reshape(x.shape) >= round(p * x.size)
    return x * kept / (1 - p)
