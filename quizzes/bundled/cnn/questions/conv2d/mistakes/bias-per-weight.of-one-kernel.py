"""The bias is added once for every position in the kernel. Sum the products first, then add `b[k]`
once.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b * w[0, 0].size, stride, padding)
