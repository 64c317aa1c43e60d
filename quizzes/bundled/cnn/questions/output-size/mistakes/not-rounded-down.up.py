"""When the stride does not divide the distance, you round up. That counts a window which hangs over
the edge: divide with `//`, which rounds down.
"""

import math

import solution


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    steps = solution.output_size(size, kernel, 1, padding, dilation) - 1
    return math.ceil(steps / stride) + 1
