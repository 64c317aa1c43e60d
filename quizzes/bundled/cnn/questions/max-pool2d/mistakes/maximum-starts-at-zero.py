"""A window whose values are all negative gives 0 in your output, as when a running maximum starts
at 0. Start from the window's first value, or from `-np.inf`.
"""

import numpy as np
import solution


def max_pool2d(x, size, stride):
    return np.maximum(solution.max_pool2d(x, size, stride), 0)
