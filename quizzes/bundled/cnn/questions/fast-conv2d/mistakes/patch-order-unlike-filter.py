"""Weights meet the wrong pixels, as they do when patches are flattened in the order (kh, kw, C) and
filters in the order (C, kh, kw). Flatten both in the same order.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    k, c, kh, kw = w.shape
    return solution.conv2d(x, w.reshape(k, kh, kw, c).transpose(0, 3, 1, 2), b, stride, padding)
