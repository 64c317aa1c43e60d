"""Your Lp pooling stops at the sum of the powers. Raise that sum to the power `1 / p`, which brings
it back to the scale of the input.
"""

import solution

avg_pool2d = solution.avg_pool2d


def lp_pool2d(x, p, size, stride):
    return solution.window_sums(x**p, size, stride)
