"""Each pixel of your `dx` holds the share of only the last output that read it. Windows overlap and
every filter reads them, so the shares add up: look for `=` where you mean `+=`.
"""

import numpy as np
import solution

conv2d_forward = solution.conv2d_forward


def conv2d_backward(dout, cache):
    padded, w, stride, padding = cache
    _, dw, db = solution.conv2d_backward(dout, cache)
    dpadded = np.zeros_like(padded)
    for i, j in np.ndindex(dout.shape[2:]):
        patch = dpadded[:, :, i * stride :, j * stride :][:, :, : w.shape[2], : w.shape[3]]
        patch[...] = dout[:, -1, i, j, None, None, None] * w[-1]
    return solution.without_padding(dpadded, padding), dw, db
