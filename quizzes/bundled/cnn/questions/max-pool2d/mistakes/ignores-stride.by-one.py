"""The stride is not used: your window always moves by one cell. Output (i, j) should start at row
`i * stride` and column `j * stride`.
"""

import solution


def max_pool2d(x, size, stride):
    return solution.max_pool2d(x, size, 1)
