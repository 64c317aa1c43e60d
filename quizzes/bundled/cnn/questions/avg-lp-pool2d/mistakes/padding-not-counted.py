"""At the edges you divide by the number of the image's own cells in the window. Here the zeros of
the padding count too, so the divisor is always `size * size`.
"""

import numpy as np
import solution

lp_pool2d = solution.lp_pool2d


def avg_pool2d(x, size, stride, padding=0):
    share = solution.avg_pool2d(np.ones_like(x), size, stride, padding)
    return solution.avg_pool2d(x, size, stride, padding) / share
