"""Only the last input channel counts. Each channel overwrites the one before it: add to the output
with `+=` instead of assigning to it.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x[:, -1:], w[:, -1:], b, stride, padding)
