"""Your backward pass moves its window by one cell whatever the stride. Output (i, j) came from the
patch at row `i * stride` and column `j * stride`, and its gradient goes back there.
"""

import numpy as np
import solution

conv2d_forward = solution.conv2d_forward


def conv2d_backward(dout, cache):
    padded, w, _, padding = cache
    dense = np.zeros((*dout.shape[:2], *solution.windows_of(padded, w, 1).shape[2:4]))
    dense[:, :, : dout.shape[2], : dout.shape[3]] = dout
    return solution.conv2d_backward(dense, (padded, w, 1, padding))
