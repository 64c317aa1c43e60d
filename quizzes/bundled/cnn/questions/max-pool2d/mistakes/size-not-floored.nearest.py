"""Your output's size is rounded to the nearest whole number, which can keep a last window that
hangs over the edge. Round down, with `//`.
"""

import numpy as np
import solution


def max_pool2d(x, size, stride):
    rows, columns = [round((side - size) / stride) + 1 for side in x.shape[2:]]
    padded = np.pad(x, [(0, 0), (0, 0), (0, stride), (0, stride)], constant_values=-np.inf)
    return solution.max_pool2d(padded, size, stride)[:, :, :rows, :columns]
