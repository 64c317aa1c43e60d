"""Your output has the right values in the wrong places: they are in the order (K, N, H', W').
`reshape` never moves an axis, so reshape to that order first, and then `transpose(1, 0, 2, 3)`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    out = solution.conv2d(x, w, b, stride, padding)
    return out.transpose(1, 0, 2, 3).reshape(out.shape)
