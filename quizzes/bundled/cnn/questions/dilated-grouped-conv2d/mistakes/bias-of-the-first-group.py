"""Every group gets the first group's biases. Index `b` by the filter's number in the whole layer,
not by its number within the group.
"""

import numpy as np
import solution


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    b = np.tile(b[: len(b) // groups], groups)
    return solution.conv2d(x, w, b, stride, padding, dilation, groups)
