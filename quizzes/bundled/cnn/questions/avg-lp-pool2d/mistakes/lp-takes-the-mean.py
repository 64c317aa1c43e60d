"""Your Lp pooling takes the root of the mean of the powers. It should take the root of their sum:
nothing is divided by the window's size.
"""

import solution

avg_pool2d = solution.avg_pool2d


def lp_pool2d(x, p, size, stride):
    return solution.avg_pool2d(x**p, size, stride) ** (1 / p)
