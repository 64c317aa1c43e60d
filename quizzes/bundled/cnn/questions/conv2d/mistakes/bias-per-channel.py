"""The bias is added once for every input channel. Sum over the channels first, then add `b[k]`
once.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b * w.shape[1], stride, padding)
