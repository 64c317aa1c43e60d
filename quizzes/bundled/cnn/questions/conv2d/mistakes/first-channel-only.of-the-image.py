"""Every kernel of a filter meets the image's first channel. Kernel `c` belongs with channel `c`:
look for `x[n, 0]` where you mean `x[n, c]`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x[:, :1].repeat(x.shape[1], axis=1), w, b, stride, padding)
