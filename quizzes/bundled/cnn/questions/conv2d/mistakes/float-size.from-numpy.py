"""A size is a float: `np.floor` returns one, and so does `/`. Use `//` on whole numbers."""

import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    return np.zeros((len(x), len(w), np.floor(x.shape[2] / stride)))
