"""The bias is left out. Add `b[k]` once to every output of filter `k`."""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, 0 * b, stride, padding)
