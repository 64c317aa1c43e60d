"""Only the first image of the batch is convolved. The output needs one entry on axis 0 for each
image.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x[:1], w, b, stride, padding)
