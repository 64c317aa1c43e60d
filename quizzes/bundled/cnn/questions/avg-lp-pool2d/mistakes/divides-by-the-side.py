"""Your average divides each window's sum by `size`. The window has `size * size` cells."""

import solution

lp_pool2d = solution.lp_pool2d


def avg_pool2d(x, size, stride, padding=0):
    return solution.avg_pool2d(x, size, stride, padding) * size
