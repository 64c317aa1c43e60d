"""Your Lp pooling divides the sum of the powers by `p`, where it should take a root. Python reads
`total ** 1 / p` as `(total ** 1) / p`; write `total ** (1 / p)`.
"""

import solution

avg_pool2d = solution.avg_pool2d


def lp_pool2d(x, p, size, stride):
    return solution.window_sums(x**p, size, stride) / p
