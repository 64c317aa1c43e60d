"""The bias is missing from your output. Add `b[:, None, None]`, which lines each filter's bias up
with its channel.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, 0 * b, stride, padding)
