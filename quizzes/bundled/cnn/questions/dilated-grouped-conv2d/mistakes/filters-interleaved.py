"""Your filters take turns among the groups, as with `k % groups`. A group's filters are neighbours:
filter `k` is in group `k // (K // groups)`.
"""

import numpy as np
import solution


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    order = np.argsort(np.arange(len(w)) % groups, kind="stable")
    out = solution.conv2d(x, w[order], b[order], stride, padding, dilation, groups)
    return out[:, np.argsort(order)]
