"""Your output's size is the image's divided by the stride. That holds only when the window is as
large as the stride: in general it is `(H - size) // stride + 1`.
"""

import numpy as np
import solution


def max_pool2d(x, size, stride):
    padded = np.pad(x, [(0, 0), (0, 0), (0, size), (0, size)], constant_values=-np.inf)
    return solution.max_pool2d(padded, size, stride)[
        :, :, : x.shape[2] // stride, : x.shape[3] // stride
    ]
