"""Only the first channel is pooled, and the others stay zero. Pool each channel on its own."""

import solution


def max_pool2d(x, size, stride):
    out = solution.max_pool2d(x, size, stride)
    out[:, 1:] = 0
    return out
