"""A size is a float. In Python `/` always gives a float, even for `4 / 2`; use `//`, which also
rounds down as the formula asks.
"""

import numpy as np


def max_pool2d(x, size, stride):
    return np.zeros((*x.shape[:2], (x.shape[2] - size) / stride + 1))
