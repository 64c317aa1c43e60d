"""Your code works the padding out from the kernel, as for an output of the same size. Use the
`padding` argument instead, which may also be 0.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b, stride, w.shape[2] // 2)
