"""The output has the right size, but your window moves by its own size whatever the stride. Output
(i, j) should start at row `i * stride` and column `j * stride`.
"""

import numpy as np
import solution


def max_pool2d(x, size, stride):
    out = solution.max_pool2d(x, size, stride)
    for i, j in np.ndindex(out.shape[2:]):
        out[:, :, i, j] = x[:, :, i * size :, j * size :][..., :size, :size].max(axis=(2, 3))
    return out
