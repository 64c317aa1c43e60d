"""Your code fails when the padding is 0. The slice `[p:-p]` is then `[0:0]`, which is empty: write
`[p:p + H]`, or use `np.pad`.
"""

import numpy as np
import solution


def conv2d(x, w, b, stride=1, padding=0):
    n, c, height, width = x.shape
    padded = np.zeros((n, c, height + 2 * padding, width + 2 * padding))
    padded[:, :, padding:-padding, padding:-padding] = x
    return solution.conv2d(padded, w, b, stride, 0)
