"""The output has the right size, but your window moves by one cell whatever the stride. Output (i,
j) should start at row `i * stride` and column `j * stride`.
"""

import solution


def max_pool2d(x, size, stride):
    dense = solution.max_pool2d(x, size, 1)
    height, width = dense[:, :, ::stride, ::stride].shape[2:]
    return dense[:, :, :height, :width]
