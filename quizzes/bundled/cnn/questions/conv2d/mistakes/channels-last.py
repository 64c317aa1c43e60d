"""Your output has its channels on the last axis. It should be `(N, K, H', W')`: use
`out.transpose(0, 3, 1, 2)`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b, stride, padding).transpose(0, 2, 3, 1)
