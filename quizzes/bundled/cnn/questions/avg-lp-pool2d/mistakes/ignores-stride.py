"""Your windows always lie side by side, whatever the stride. Output (i, j) should start at row
`i * stride` and column `j * stride`.
"""

import solution


def avg_pool2d(x, size, stride, padding=0):
    return solution.avg_pool2d(x, size, size, padding)


def lp_pool2d(x, p, size, stride):
    return solution.lp_pool2d(x, p, size, size)
