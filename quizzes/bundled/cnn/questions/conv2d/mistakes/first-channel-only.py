"""Only the first input channel is read. Each filter has a kernel for every channel, and the
products of all of them go into one sum.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x[:, :1], w[:, :1], b, stride, padding)
