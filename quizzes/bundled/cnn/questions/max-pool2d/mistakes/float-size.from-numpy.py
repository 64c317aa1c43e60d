"""A size is a float: `np.floor` returns one, and so does `/`. Use `//` on whole numbers."""

import numpy as np


def max_pool2d(x, size, stride):
    return np.zeros((*x.shape[:2], np.floor(x.shape[2] / stride)))
