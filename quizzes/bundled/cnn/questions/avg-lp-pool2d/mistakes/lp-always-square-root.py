"""Your Lp pooling takes a square root whatever `p` is. The root must undo the power: raise the sum
to `1 / p`.
"""

import numpy as np
import solution

avg_pool2d = solution.avg_pool2d


def lp_pool2d(x, p, size, stride):
    return np.sqrt(solution.window_sums(x**p, size, stride))
