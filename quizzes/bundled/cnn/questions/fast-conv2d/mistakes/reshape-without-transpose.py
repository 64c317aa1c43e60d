"""Your output has the right values in the wrong places: they are in the order (N, H', W', K).
`reshape` never moves an axis, so reshape to that order first, and then `transpose(0, 3, 1, 2)`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    out = solution.conv2d(x, w, b, stride, padding)
    return out.transpose(0, 2, 3, 1).reshape(out.shape)
