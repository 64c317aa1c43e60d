"""Your code works the padding out from the kernel, as for an output of the same size. Use the
`padding` argument instead, which may also be 0.
"""

import numpy as np
import solution


def conv2d(x, w, b, stride=1, padding=0):
    rows, columns = [(side - 1) // 2 for side in w.shape[2:]]
    padded = np.pad(x, [(0, 0), (0, 0), (rows, rows), (columns, columns)])
    return solution.conv2d(padded, w, b, stride, 0)
