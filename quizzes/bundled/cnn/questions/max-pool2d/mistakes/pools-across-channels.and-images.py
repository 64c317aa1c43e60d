"""Your maximum runs over every image and channel at once. Take it over the window's rows and
columns only, with `axis=(2, 3)`.
"""

import numpy as np
import solution


def max_pool2d(x, size, stride):
    out = solution.max_pool2d(x, size, stride)
    return np.full_like(out, out.max(axis=(0, 1)))
