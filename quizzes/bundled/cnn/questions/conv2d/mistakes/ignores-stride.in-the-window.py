"""The output has the right size, but your window moves by one cell whatever the stride. Output (i,
j) should start at row `i * stride` and column `j * stride`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    dense = solution.conv2d(x, w, b, 1, padding)
    height, width = dense[:, :, ::stride, ::stride].shape[2:]
    return dense[:, :, :height, :width]
